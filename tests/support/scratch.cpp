#include "tests/support/scratch.h"

#include <sys/wait.h>

#include <random>

#include "app/base/files.h"

namespace gridlens::test {

Path sourceFolder() {
  const std::string moved = environmentVariable("GRIDLENS_SOURCE");
  return moved.empty() ? GRIDLENS_SOURCE_DIR : moved;
}

Scratch::Scratch()
    : path_(std::filesystem::temp_directory_path() / ("gridlens-test-" + std::to_string(std::random_device()()))) {
  create_directories(path_);
}

Scratch::~Scratch() {
  std::error_code ignored;
  remove_all(path_, ignored);
}

Path Scratch::write(std::string_view name, std::string_view bytes) const {
  Path file = *this / name;
  create_directories(file.parent_path());
  writeFile(file, bytes);
  return file;
}

Outcome runProgram(const std::vector<std::string>& command) {
  const Scratch streams;
  std::string line;
  for (const std::string& word : command) line += shellQuoted(word) + " ";
  line += "</dev/null >" + shellQuoted(streams / "out") + " 2>" + shellQuoted(streams / "err");
  const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor): every word is quoted
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, readFile(streams / "out", SIZE_MAX),
          readFile(streams / "err", SIZE_MAX)};
}

}  // namespace gridlens::test
