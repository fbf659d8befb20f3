#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "app/base/system_details.h"
#include "app/base/text.h"

namespace gridlens {

Path pathFromUtf8(std::string_view text) { return text; }
std::string utf8(const Path& path) { return path.string(); }

File openFile(const Path& path) { return File(std::fopen(path.c_str(), "rb")); }
File createFile(const Path& path) { return File(std::fopen(path.c_str(), "wbx")); }
bool flushToDisk(std::FILE* file) { return std::fflush(file) == 0 && fsync(fileno(file)) == 0; }

bool isWriteProtected(const Path& file) {
  using std::filesystem::perms;
  std::error_code error;
  const perms writers =
      status(file, error).permissions() & (perms::owner_write | perms::group_write | perms::others_write);
  return writers == perms::none || access(file.c_str(), W_OK) != 0;  // root has access to all
}

std::error_code replaceFile(const Path& draft, const Path& target) {
  std::error_code error;
  rename(draft, target, error);
  return error;
}

std::string shellQuoted(const std::string& argument) {
  return needsNoQuotes(argument) ? argument : "'" + replaceAll(argument, "'", "'\\''") + "'";
}

void endBySignal(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  std::_Exit(128 + signal);  // the first process of a container is not ended by a signal
}

}  // namespace gridlens
