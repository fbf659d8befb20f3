#include "app/compile/nvcc.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/base/files.h"
#include "app/base/text.h"

namespace gridlens {
namespace {

// A conda environment's nvcc works only with the g++ beside it; a system's nvcc finds its own.
std::vector<std::string> hostCompilerFlags(const Path& nvcc) {
  std::vector<std::string> flags{"-allow-unsupported-compiler"};
  std::error_code error;
  Path compiler;
  for (const char* name : {"x86_64-conda-linux-gnu-g++", "aarch64-conda-linux-gnu-g++"}) {
    if (compiler.empty()) compiler = programIn(nvcc.parent_path(), name);
  }
  const Path built = pathFromUtf8(GRIDLENS_BUILD_HOST_COMPILER);
  if (compiler.empty() && nvcc == pathFromUtf8(GRIDLENS_BUILD_NVCC) && exists(built, error)) compiler = built;
  if (!compiler.empty()) flags.insert(flags.end(), {"-ccbin", utf8(compiler)});
  return flags;
}

bool namesHostCompiler(const Nvcc::Words& arguments) {
  const auto names = [](const std::string& word) {
    return word.starts_with("-ccbin") || word.starts_with("--compiler-bindir");
  };
  return std::ranges::any_of(arguments, names) ||
         environmentVariable("NVCC_PREPEND_FLAGS").find("-ccbin") != std::string::npos;
}

}  // namespace

Path findNvcc() {
  std::error_code error;
  if (const Path chosen = pathFromUtf8(environmentVariable("GRIDLENS_NVCC")); !chosen.empty()) {
    return is_regular_file(chosen, error) ? absolute(chosen, error) : Path();
  }
  for (const Path& nvcc :
       {programOnPath("nvcc"), programIn(pathFromUtf8(environmentVariable("CUDA_PATH")) / "bin", "nvcc"),
        programIn(pathFromUtf8(GRIDLENS_BUILD_NVCC).parent_path(), "nvcc"), programIn("/usr/local/cuda/bin", "nvcc")}) {
    // nvcc looks for its parts beside the path that it was started by, so a link to it does not work.
    if (!nvcc.empty()) return exists(nvcc.parent_path() / "nvcc.profile", error) ? nvcc : canonical(nvcc, error);
  }
  return {};
}

Nvcc::Nvcc() : path_(findNvcc()) {
  if (path_.empty()) {
    throw Error(
        "A .cu file needs nvcc, which was not found on PATH or in CUDA_PATH. It needs no GPU: install the CUDA Toolkit, or run \"conda install -c conda-forge cuda-nvcc\". A .ptx file works without it."_t);
  }
}

std::string Nvcc::identity() const {
  std::error_code error;
  std::string text = fmt::format("{}\n{}\n{}\n", join(commandFor({}), " "),
                                 static_cast<std::int64_t>(last_write_time(path_, error).time_since_epoch().count()),
                                 file_size(path_, error));
  for (const char* name : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN", "CPATH", "CPLUS_INCLUDE_PATH"}) {
    text += environmentVariable(name) + "\n";
  }
  return text;
}

Nvcc::Words Nvcc::commandFor(const Words& arguments) const {
  Words words = namesHostCompiler(arguments) ? Words() : hostCompilerFlags(path_);
  words.insert(words.begin(), utf8(path_));
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

ProcessResult Nvcc::run(const Job& job, const WorkFolder& folder, const std::stop_token& stop) const {
  const Words words = commandFor(job.arguments);
  // cl.exe would read the sources in the system's code page, in which a Chinese comment can swallow the next line.
  ProcessResult result =
      runProcess(path_, {words.begin() + 1, words.end()}, folder, job.limit, stop, {"_CL_=/utf-8"}, job.directory);
  if (!result.succeeded && result.output.find("Cannot find compiler 'cl.exe'") != std::string::npos) {
    throw Error(
        "nvcc needs Microsoft's compiler, cl.exe, which is not on PATH. Install the Visual Studio Build Tools with \"Desktop development with C++\", and start gridlens from their \"x64 Native Tools Command Prompt\". A .ptx file works without it."_t);
  }
  result.output = replaceAll(result.output, "\r\n", "\n");
  return result;
}

void Nvcc::requireWorking(const std::stop_token& stop) const {
  const WorkFolder folder;
  writeFile(folder.path() / "empty.cu", "__global__ void empty() {}\n");
  const ProcessResult result = run({{"-ptx", "-w", "empty.cu"}}, folder, stop);
  if (result.succeeded) return;
  throw Error(
      "{0} cannot compile even an empty kernel, so it or its host compiler is missing or broken. It says: {1}"_t(
          excerpt(utf8(path_), 300), excerpt(replaceAll(trim(result.output), "\n", " "), 400)));
}

}  // namespace gridlens
