#include "app/program/linux/toolchain.h"

#include <fmt/format.h>

#include <set>

#include "app/base/assets.h"
#include "app/base/encoding.h"
#include "app/base/files.h"
#include "app/base/text.h"
#include "app/compile/cache.h"
#include "app/compile/compiler.h"
#include "app/compile/pasted.h"
#include "app/compile/sources.h"

namespace gridlens {
namespace {

constexpr std::chrono::minutes kLongestCompile{20};
constexpr std::size_t kMostErrorLines = 60;
constexpr const char* kObjectSizes = "object_sizes.cuh";

// One file that includes all of the runtime, and knows where gridlens is.
std::string runtimeSource(const Path& starter) {
  std::string text = "#define GRIDLENS_PROGRAM \"";
  for (const unsigned char byte : utf8(starter)) text += fmt::format("\\{:03o}", byte);
  text += "\"\n";
  for (const Asset& file : assetsIn("runtime/")) {
    if (file.name.ends_with(".cpp")) text += fmt::format("#include \"{}\"\n", file.name);
  }
  return text;
}

// Reads the linker's "a.cu:12: undefined reference to `cublasCreate'" and "a.cu:3:10: fatal error: cublas.h: No such".
Phrase refusalsIn(std::string_view output) {
  Phrase refusals;
  std::set<std::string_view> named;
  for (const std::string_view line : split(output, '\n')) {
    for (const std::string_view sign : {": undefined reference to `", ": fatal error: "}) {
      const std::size_t at = line.find(sign);
      if (at == std::string_view::npos) continue;
      std::string_view name = line.substr(at + sign.size());
      name = name.substr(0, name.find_first_of("':"));
      if (name.ends_with("_v2")) name.remove_suffix(3);
      const bool isToolkitHeader = name.starts_with("cuda") && name.ends_with(".h");
      if (!belongsToNvidia(name) || isToolkitHeader || !named.insert(name).second) continue;
      const std::vector<std::string_view> place = split(line.substr(line.rfind('/', at) + 1), ':');
      const std::string where = excerpt(place[0]) + (parseInteger(place[1]) ? ":" + std::string(place[1]) : "");
      refusals = refusals.then("{0}: gridlens cannot run {1}."_t(where, excerpt(name)));
    }
  }
  return refusals;
}

// In the first of the files with errors that has one. They read "a.cu(12): error" or "a.cu:12:3: error".
Phrase strayCharacterIn(std::string_view output) {
  std::set<std::string_view> read;
  for (const std::string_view line : split(output, '\n')) {
    const std::size_t label = line.find(": error");
    if (label == std::string_view::npos || label == 0) continue;
    const std::string_view name = line.substr(0, line[label - 1] == ')' ? line.rfind('(', label) : line.find(':'));
    const Path file = pathFromUtf8(name);
    std::error_code error;
    if (!read.insert(name).second || !is_regular_file(file, error) || isLibraryFile(file)) continue;
    const std::string text = readTextFile(file);
    const bool isTaken = output.find("%%") == std::string_view::npos;  // nvcc quotes the line if it saw one
    if (const auto stray = findStrayCharacter(isTaken ? withoutNotebookLine(text) : text))
      return "{0}: {1}"_t(fmt::format("{}:{}", excerpt(utf8(file.filename())), stray->line), stray->message);
  }
  return {};
}

BadInput compilerFailure(const std::string& output) {
  if (const Phrase refusals = refusalsIn(output); !refusals.empty()) {
    return BadInput(
        refusals.then("It has the everyday calls of the CUDA runtime, and no other library of NVIDIA's."_t));
  }
  if (output.find("requires separate compilation mode") != std::string::npos)
    return BadInput(
        "gridlens cannot run a kernel that launches another, or device code that is linked across files."_t);
  std::vector<std::string> lines;
  const std::string text = decodeText(output);
  for (const std::string_view line : split(trim(text), '\n')) {
    if (lines.size() < kMostErrorLines) lines.push_back(excerpt(replaceAll(line, "\t", " "), 400));
  }
  return BadInput(strayCharacterIn(output).then("The program does not compile.{0}"_t("\n" + join(lines, "\n"))));
}

}  // namespace

Toolchain::Toolchain(NvccArguments arguments, Path starter, std::stop_token stop)
    : arguments_(std::move(arguments)),
      stop_(std::move(stop)),
      starter_(std::move(starter)),
      identity_(nvcc_.identity() + runtimeSource(starter_)) {
  for (const Asset& file : assetsIn("runtime/")) identity_ += file.bytes;
  writeFile(temporary(kObjectSizes), asset(std::string("runtime/") + kObjectSizes));
}

ProcessResult Toolchain::runNvcc(std::initializer_list<Words> parts) const {
  Nvcc::Job job{{}, kLongestCompile, std::filesystem::current_path()};
  for (const Words& part : parts) job.arguments.insert(job.arguments.end(), part.begin(), part.end());
  ProcessResult result = nvcc_.run(job, work_, stop_);
  if (result.timedOut) throw Error("nvcc did not finish in {0} minutes."_t(kLongestCompile.count()));
  return result;
}

// As with nvcc itself, code for no GPU in particular is for an old one.
Toolchain::Words Toolchain::target() const {
  const int number = arguments_.arch.empty()
                         ? 75
                         : installedCompiler().targetFor(realArchitecture(arguments_.arch).number(), stop_).number;
  return {fmt::format("-gencode=arch=compute_{0},code=compute_{0}", number), "-Wno-deprecated-gpu-targets"};
}

std::string Toolchain::run(const Words& more) const {
  // The host's lines come from its stack. 20044 is an extern __device__ variable, which would silently be a second one.
  const Words ours{"-cudart=none",
                   "-cudadevrt=none",
                   "-nodlink",
                   "-no-compress",
                   "-lineinfo",
                   "-diag-error=20044",
                   "-Xcompiler=-g1,-fno-optimize-sibling-calls"};
  ProcessResult result = runNvcc({target(), ours, arguments_.flags, {"-include", temporary(kObjectSizes)}, more});
  // Its macros break on a comma between a template's arguments, and must not show in an error.
  if (!result.succeeded) result = runNvcc({target(), ours, arguments_.flags, more});
  if (result.succeeded) return result.output;
  runtime();  // if that fails too, the user is not to blame
  throw compilerFailure(result.output);
}

Toolchain::Words Toolchain::runtime() const {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  const std::string object = temporary("runtime.o");
  if (const std::optional<std::string> kept = findInCache(identity_)) {
    if (!exists(Path(object))) writeFile(object, *kept);
  } else {
    create_directory(folder() / "runtime");
    for (const Asset& file : assetsIn("runtime/")) writeFile(folder() / file.name, file.bytes);
    writeFile(temporary("runtime.cpp"), runtimeSource(starter_));
    const ProcessResult result =
        nvcc_.run({{"-c", "-w", "-std=c++17", "-Xcompiler=-fPIC", "runtime.cpp", "-o", object}}, work_, stop_);
    if (!result.succeeded) {
      throw Error("{0} cannot compile the runtime of gridlens, which needs CUDA 12 or 13 and g++. It says: {1}"_t(
          excerpt(utf8(nvcc_.path()), 300), excerpt(replaceAll(trim(result.output), "\n", " "), 400)));
    }
    keepInCache(identity_, readBuiltFile(object));
  }
  // runtime/host_heap.cpp has these.
  return {object, "-lpthread", "-ldl", "-Xlinker=--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free",
          "-Xlinker=--wrap=_Znwm,--wrap=_Znam,--wrap=_ZdlPv,--wrap=_ZdaPv,--wrap=_ZdlPvm,--wrap=_ZdaPvm"};
}

std::string Toolchain::notesOn(const Words& source, std::size_t number) const {
  const std::string file = temporary(fmt::format("debug-{}.ptx", number));
  if (!runNvcc({target(), arguments_.flags, source, {"-G", "-ptx", "-w", "-o", file}}).succeeded) return {};
  std::string ptx = readBuiltFile(file);
  // With a library such as Thrust the code is too large to keep, and only the names and types are.
  constexpr std::size_t kLargestKeptWhole = std::size_t{4} << 20;
  if (ptx.size() <= kLargestKeptWhole) return ptx;
  std::string notes;
  bool isWanted = false;
  for (const std::string_view line : split(ptx, '\n')) {
    const auto holds = [&](std::string_view text) { return line.find(text) != std::string_view::npos; };
    if (holds(".section")) isWanted = holds(".debug_info") || holds(".debug_abbrev");
    if (isWanted || holds(".entry ") || holds(".file")) notes.append(line).push_back('\n');
  }
  return notes;
}

// Each note is a C string, whose first line is the architecture that was asked for.
std::string Toolchain::notesFile(const std::vector<std::string>& notes) const {
  std::string bytes;
  for (const std::string& note : notes) bytes.append(arguments_.arch + "\n" + note).push_back('\0');
  writeFile(temporary("notes"), bytes);
  writeFile(temporary("notes.s"), fmt::format(".pushsection gridlens_notes,\"a\"\n.incbin \"{}\"\n.popsection\n"
                                              ".pushsection .note.GNU-stack,\"\",%progbits\n.popsection\n",
                                              temporary("notes")));
  return temporary("notes.s");
}

}  // namespace gridlens
