#include "app/program/linux/stand_in_toolkit.h"

#include <fmt/format.h>

#include "app/base/assets.h"
#include "app/base/files.h"
#include "app/base/text.h"
#include "app/compile/cache.h"

namespace gridlens {
namespace {

namespace fs = std::filesystem;

// Reads "#$ NAME=value" from nvcc -v.
std::string settingIn(std::string_view output, const std::string& name) {
  const std::string start = "#$ " + name + "=";
  std::string value;
  for (const std::string_view line : split(output, '\n')) {
    if (line.starts_with(start)) value = trim(line.substr(start.size()));
  }
  return value;
}

std::string settingsOf(const Toolchain& tools) {
  const std::string key = tools.nvcc().identity() + "settings";
  if (std::optional<std::string> kept = findInCache(key)) return *kept;
  std::string output = tools.runAlone({"--dryrun", "-E", "empty.cu"});
  keepInCache(key, output);
  return output;
}

void keepLink(const Path& link, const Path& target) {
  std::error_code error;
  create_directories(link.parent_path(), error);
  if (read_symlink(link, error) == target) return;
  remove(link, error);
  create_symlink(target, link, error);  // another gridlens may have been quicker
}

void linkToRealParts(const Path& root, const Toolchain& tools) {
  const std::string settings = settingsOf(tools);
  const std::string includes = settingIn(settings, "INCLUDES");
  const std::vector<std::string_view> quoted = split(includes, '"');
  // Debian's nvcc names no folder.
  keepLink(root / "include", quoted.size() > 1 ? Path(quoted[1].substr(2)) : "/usr/include");
  keepLink(root / "nvvm", Path(settingIn(settings, "NVVMIR_LIBRARY_DIR")).parent_path());
  for (const char* name : {"ptxas", "nvlink", "fatbinary", "cuobjdump", "nvdisasm", "bin2c", "cu++filt", "crt"}) {
    const Path tool = tools.nvcc().path().parent_path() / name;
    if (std::error_code error; exists(tool, error)) keepLink(root / "bin" / name, tool);
  }
}

void keepLibraries(const Path& root, const Toolchain& tools) {
  const Path archive = root / "lib64" / "libgridlens_runtime.a";
  keepFile(archive, tools.runtimeLibrary());
  // The linker takes a script for a library. This one works at any place of its line, and with a C compiler.
  const std::string script =
      fmt::format("EXTERN({})\nGROUP(\"{}\" -lstdc++ -lpthread -ldl)\n", Toolchain::kRuntimeSymbol, utf8(archive));
  for (const char* name : {"libcudart.so", "libcudart.a", "libcudart_static.a", "libcublas.so", "libcublas_static.a",
                           "libcublasLt.so", "libcublasLt_static.a", "libcurand.so", "libcurand_static.a"})
    keepFile(root / "lib64" / name, script);
  // Builds name more of these than they use. A call of one that the runtime lacks does not link.
  constexpr std::string_view kEmptyArchive = "!<arch>\n";
  for (const char* name :
       {"cuda.so", "cudadevrt.a", "culibos.a", "cufft.so", "cusparse.so", "cusolver.so", "nvToolsExt.so"})
    keepFile(root / "lib64" / (std::string("lib") + name), kEmptyArchive);
  keepLink(root / "lib", "lib64");
}

std::string refusingDriver(const Toolchain& tools) {
  const std::string_view source = asset("toolkit/driver.cpp");
  const std::string key = utf8(tools.nvcc().path()) + std::string(source);
  if (std::optional<std::string> kept = findInCache(key)) return *kept;
  writeFile(tools.temporary("driver.cpp"), source);
  tools.runAlone(
      {"-shared", "-cudart=none", "-cudadevrt=none", "-nodlink", "-Xcompiler=-fPIC", "driver.cpp", "-o", "driver"});
  std::string library = readBuiltFile(tools.temporary("driver"));
  keepInCache(key, library);
  return library;
}

}  // namespace

Path standInFolder(const Nvcc& nvcc) {
  return cacheFolder() / ("toolkit-" + digestOf(utf8(nvcc.path()) + "\n" + utf8(ownProgram())).substr(0, 8));
}

void keepStandInToolkit(const Toolchain& tools) {
  const Path root = standInFolder(tools.nvcc());
  keepLibraries(root, tools);
  linkToRealParts(root, tools);
  keepFile(root / "guards" / "libcuda.so.1", refusingDriver(tools));
  keepFile(root / "guards" / kNvccGuard, asset(std::string("toolkit/") + kNvccGuard));
  keepScript(root / "bin" / "nvcc",
             fmt::format("GRIDLENS_NVCC={} exec {} nvcc \"$@\"", shellQuoted(utf8(tools.nvcc().path())),
                         shellQuoted(utf8(ownProgram()))));
}

std::string withStandInPaths(std::string output, const Toolchain& tools) {
  const std::string root = utf8(standInFolder(tools.nvcc()));
  const std::string libraries = settingIn(output, "LIBRARIES");
  if (!libraries.empty()) output = replaceAll(output, libraries, fmt::format("\"-L{}/lib64\"", root));
  output = replaceAll(output, fmt::format("\"{}\"", tools.temporary("runtime.o")), "-lcudart_static");
  for (const auto& [name, value] : {std::pair("TOP", root), {"INCLUDES", fmt::format("\"-I{}/include\"", root)}})
    output = replaceAll(output, fmt::format("#$ {}={}", name, settingIn(output, name)),
                        fmt::format("#$ {}={}", name, value));
  return output;
}

void keepScript(const Path& file, const std::string& commands) {
  keepFile(file, "#!/bin/sh\n" + commands + "\n");
  permissions(file, fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec, fs::perm_options::add);
}

}  // namespace gridlens
