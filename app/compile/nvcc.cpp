#include "app/compile/nvcc.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "app/base/files.h"
#include "app/base/text.h"

namespace gridlens {
namespace {

// A conda environment's nvcc works only with the g++ beside it; a system's nvcc finds its own.
Nvcc::Words hostCompilerFlags(const Nvcc& nvcc) {
  Nvcc::Words flags{"-allow-unsupported-compiler"};
  std::error_code error;
  Path compiler = nvcc.hostTool("g++");
  const Path built = pathFromUtf8(GRIDLENS_BUILD_HOST_COMPILER);
  if (compiler.empty() && nvcc.path() == pathFromUtf8(GRIDLENS_BUILD_NVCC) && exists(built, error)) compiler = built;
  if (!compiler.empty()) flags.insert(flags.end(), {"-ccbin", utf8(compiler)});
  return flags;
}

bool callsGridlens(const Path& program) {
  const std::string start = replaceAll(replaceAll(startOfFile(program, 4096), "\"", ""), "'", "");
  return start.starts_with("#!") && contains(start, "gridlens nvcc");
}

bool namesHostCompiler(const Nvcc::Words& arguments) {
  const auto names = [](const std::string& word) {
    return word.starts_with("-ccbin") || word.starts_with("--compiler-bindir");
  };
  return std::ranges::any_of(arguments, names) || contains(environmentVariable("NVCC_PREPEND_FLAGS"), "-ccbin");
}

}  // namespace

Path findNvcc() {
  std::error_code error;
  if (const Path chosen = pathFromUtf8(environmentVariable("GRIDLENS_NVCC")); !chosen.empty()) {
    return is_regular_file(chosen, error) ? absolute(chosen, error) : Path();
  }
  std::vector<Path> all = programsOnPath("nvcc");
  for (const Path& folder : {pathFromUtf8(environmentVariable("CUDA_PATH")) / "bin",
                             pathFromUtf8(GRIDLENS_BUILD_NVCC).parent_path(), Path("/usr/local/cuda/bin")})
    all.push_back(programIn(folder, "nvcc"));
  for (const Path& nvcc : all) {
    if (nvcc.empty() || callsGridlens(nvcc)) continue;
    // nvcc looks for its parts beside the path that it was started by, so a link to it does not work.
    return exists(nvcc.parent_path() / "nvcc.profile", error) ? nvcc : canonical(nvcc, error);
  }
  return {};
}

std::string workingStandard(const std::string& standard) { return standard == "c++11" ? "c++14" : standard; }

Sandbox sandboxWithToolchain(std::vector<Path> readable) {
  requireSandbox();
  std::set<Path> prefixes{"/", "/usr"};
  for (const Path& tool : {findNvcc(), pathFromUtf8(GRIDLENS_BUILD_HOST_COMPILER), programOnPath("gcc")}) {
    std::error_code error;
    if (const Path real = canonical(tool, error); !error)
      prefixes.insert({tool.parent_path().parent_path(), real.parent_path().parent_path()});
  }
  readable.insert(readable.end(), {findNvcc(), "/etc/ld.so.cache", "/etc/alternatives", "/etc/nvcc.profile"});
  // Not all of a prefix, which may be a home folder.
  for (const Path& prefix : prefixes) {
    for (const char* part : {"bin", "lib", "lib64", "libexec", "include", "nvvm", "targets", "x86_64-conda-linux-gnu",
                             "aarch64-conda-linux-gnu"})
      readable.push_back(prefix / part);
  }
  return {std::move(readable)};
}

Nvcc::Nvcc() : path_(findNvcc()) {
  if (path_.empty()) {
    throw Error(
        "A .cu file needs nvcc, which was not found on PATH or in CUDA_PATH. It needs no GPU: install the CUDA Toolkit, or run \"conda install -c conda-forge cuda-nvcc\". A .ptx file works without it."_t);
  }
}

Path Nvcc::hostTool(const std::string& name) const {
  const Path tool = programIn(path_.parent_path(), "x86_64-conda-linux-gnu-" + name);
  return tool.empty() ? programIn(path_.parent_path(), "aarch64-conda-linux-gnu-" + name) : tool;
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
  Words words = namesHostCompiler(arguments) ? Words() : hostCompilerFlags(*this);
  if (contains(environmentVariable("NVCC_APPEND_FLAGS"), kNvccGuard)) words.push_back(std::string("-D") + kStartedNvcc);
  words.insert(words.begin(), utf8(path_));
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

ProcessResult Nvcc::run(const Job& job, const WorkFolder& folder, const std::stop_token& stop) const {
  const Words words = commandFor(job.arguments);
  // cl.exe would read the sources in the system's code page, in which a Chinese comment can swallow the next line.
  ProcessResult result =
      runProcess(path_, {words.begin() + 1, words.end()}, folder, job.limit, stop,
                 {"_CL_=/utf-8", fmt::format("{}={}", kStartedNvcc, utf8(path_))}, job.directory, job.sandbox);
  if (!result.succeeded && contains(result.output, "Cannot find compiler 'cl.exe'")) {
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
