#include "app/program/environment.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "app/base/text.h"
#include "app/compile/cache.h"
#include "app/program/linux/stand_in_toolkit.h"

namespace gridlens {
namespace {

// A -L of the build's own may lead to NVIDIA's runtime, and comes before LIBRARY_PATH. The headers are
// not in CPATH, where CMake would count on them in a later build. -g1 gives the lines of host code.
constexpr const char* kCompilerScript = R"(case " $* " in *" -lcu"* | *" -l cu"*)
  case " $* " in *" -static "*) echo "gridlens: its runtime needs the shared C library. Link without -static." >&2; exit 2 ;; esac
  set -- -L{} "$@" ;;
esac
exec {} -g1 -idirafter {} -idirafter {} "$@")";

// Many Makefiles name nvcc by a path, which may not even exist. make runs their commands with this in place of sh.
constexpr const char* kMakeShellScript = R"sh(case "$# $1 $2" in "2 -"*/nvcc*)
  GRIDLENS_STAND_IN={}; export GRIDLENS_STAND_IN
  set -- "$1" "$(printf %s "$2" | sed -E 's#(^|[;&|(`])(\s*)"?/[^[:space:];&|()`]*/nvcc"?(\s|$)#\1\2"$GRIDLENS_STAND_IN"\3#g')" ;;
esac
exec /bin/sh "$@")sh";

std::string withFirst(const std::string& first, const char* variable) {
  const std::string rest = environmentVariable(variable);
  return rest.empty() ? first : first + ":" + rest;
}

// Puts a script in front of each host compiler, and returns their folder. Objects link best with the compiler that
// made them, so g++ and its kin are those that nvcc uses.
Path wrapCompilers(const Path& root, const Nvcc& nvcc, Variables& variables) {
  std::map<std::string, Path> compilers;
  const auto add = [&](const std::string& name, const Path& compiler) {
    if (!compiler.empty()) compilers[name] = compiler;
    return !compiler.empty();
  };
  for (const char* name : {"gcc", "g++", "cc", "c++", "clang", "clang++"}) {
    if (!add(name, nvcc.hostTool(name))) add(name, programOnPath(name));
  }
  for (const char* variable : {"CC", "CXX"}) {
    const Path chosen = environmentVariable(variable);
    const std::string name = chosen.filename();
    if (chosen.has_parent_path() && add(name, programIn(chosen.parent_path(), name))) variables[variable] = name;
  }
  std::string all;
  for (const auto& [name, compiler] : compilers) all += utf8(compiler) + "\n";
  Path folder = root / ("compilers-" + digestOf(all).substr(0, 8));
  const Path ourHeaders = keepLibraryHeaders(root);
  for (const auto& [name, compiler] : compilers)
    keepScript(folder / name, fmt::format(kCompilerScript, shellQuoted(root / "lib64"), shellQuoted(compiler),
                                          shellQuoted(root / "include"), shellQuoted(ourHeaders)));
  return folder;
}

// make reads this file before a build's own, which may still choose another shell.
void redirectMake(const Path& root, Variables& variables) {
  if (utf8(root).find_first_of(" \t\n$#'\\") != std::string::npos) return;  // make has no quotes
  const Path shell = root / "guards" / "sh";
  keepScript(shell, fmt::format(kMakeShellScript, shellQuoted(root / "bin" / "nvcc")));
  const Path file = root / "guards" / "shell.mk";
  // Builds find their own folder from the first name in that list.
  keepFile(file, fmt::format("SHELL := {}\nMAKEFILE_LIST :=\n", utf8(shell)));
  variables["MAKEFILES"] = utf8(file) + " " + environmentVariable("MAKEFILES");
}

}  // namespace

Variables standInVariables(const std::stop_token& stop) {
  const Toolchain tools(NvccArguments({}), ownProgram(), stop);
  const std::string root = standInFolder(tools.nvcc());
  if (root.find_first_of(":\"") != std::string::npos) {
    throw Error("{0} cannot be put on PATH."_t(excerpt(root, 300))
                    .then("Set XDG_CACHE_HOME to a folder in which compiled programs can be kept."_t));
  }
  keepStandInToolkit(tools);
  if (environmentVariable("PATH").starts_with(root + "/bin:")) return {};
  const std::string guard = std::string(" -include ") + kNvccGuard;
  Variables variables{{"GRIDLENS_NVCC", tools.nvcc().path()},
                      {"LIBRARY_PATH", withFirst(root + "/lib64", "LIBRARY_PATH")},
                      {"CPATH", withFirst(root + "/guards", "CPATH")},
                      {"LD_LIBRARY_PATH", withFirst(root + "/guards", "LD_LIBRARY_PATH")},
                      {"NVCC_APPEND_FLAGS", environmentVariable("NVCC_APPEND_FLAGS") + guard}};
  for (const char* name : {"CUDA_PATH", "CUDA_HOME", "CUDA_ROOT", "CUDA_BIN_PATH", "CUDAToolkit_ROOT"})
    variables[name] = root;
  for (const char* name : {"CUDACXX", "NVCC"}) variables[name] = root + "/bin/nvcc";
  redirectMake(root, variables);
  const std::string compilers = wrapCompilers(root, tools.nvcc(), variables);
  variables["PATH"] = withFirst(root + "/bin:" + compilers, "PATH");
  return variables;
}

void becomeCommand(std::vector<std::string> words, const Variables& variables) {
  for (const auto& [name, value] : variables) setenv(name.c_str(), value.c_str(), 1);
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  std::signal(SIGXFSZ, SIG_DFL);  // main ignores it, which the command would inherit
  execvp(pointers.front(), pointers.data());
  const std::string why = std::strerror(errno);
  throw BadInput("{0} cannot be started ({1})."_t(excerpt(words.front(), 300), why));
}

}  // namespace gridlens
