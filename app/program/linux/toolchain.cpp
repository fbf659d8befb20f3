#include "app/program/linux/toolchain.h"

#include <fmt/format.h>

#include "app/base/assets.h"
#include "app/base/files.h"
#include "app/base/parallel.h"
#include "app/base/text.h"
#include "app/compile/cache.h"
#include "app/compile/pasted.h"
#include "app/program/linux/build_errors.h"
#include "app/program/linux/nvcc_passes.h"

namespace gridlens {
namespace {

constexpr std::chrono::minutes kLongestCompile{20};
constexpr const char* kLibraryHeaders = "libraries";
constexpr const char* kLinkedHeaders = "linked";
constexpr const char* kObjectSizes = "object_sizes.cuh";

// Every byte is escaped, since a path may hold any.
std::string stringLiteralOf(const Path& path) {
  std::string literal = "\"";
  for (const unsigned char byte : utf8(path)) literal += fmt::format("\\{:03o}", byte);
  return literal + "\"";
}

// One file that includes all of the runtime, and knows where gridlens and the toolkit are.
std::string runtimeSource(const Path& starter, const Nvcc& nvcc) {
  std::error_code error;
  const Path toolkit = weakly_canonical(nvcc.path(), error).parent_path().parent_path();
  std::string text;
  for (const auto& [name, path] : {std::pair("PROGRAM", starter), {"TOOLKIT", toolkit}})
    text += fmt::format("#define GRIDLENS_{} {}\n", name, stringLiteralOf(path));
  text += fmt::format("extern \"C\" void {}() {{}}\n", Toolchain::kRuntimeSymbol);
  for (const Asset& file : assetsIn("runtime/")) {
    if (file.name.ends_with(".cpp")) text += fmt::format("#include \"{}\"\n", file.name);
  }
  return text;
}

}  // namespace

Path keepLibraryHeaders(const Path& folder) {
  for (const Asset& file : assetsIn("runtime/include/"))
    keepFile(folder / kLibraryHeaders / Path(file.name).filename(), file.bytes);
  return folder / kLibraryHeaders;
}

std::string flagForHeaders(const Path& headers) { return "-Xcompiler=-idirafter," + shellQuoted(headers); }

Toolchain::Words operator+(Toolchain::Words first, const Toolchain::Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

void runAtOnce(const std::vector<std::function<void()>>& jobs) {
  parallelFor(std::ssize(jobs), 1, [&](std::int64_t job, std::int64_t /*end*/) { jobs[job](); });
}

Toolchain::Toolchain(NvccArguments arguments, Path starter, std::stop_token stop, Path sandbox)
    : arguments_(std::move(arguments)),
      target_(arguments_.targets.choose()),
      stop_(std::move(stop)),
      starter_(std::move(starter)),
      sandbox_(std::move(sandbox)),
      identity_(nvcc_.identity() + runtimeSource(starter_, nvcc_)) {
  for (const Asset& file : assetsIn("runtime/")) identity_ += file.bytes;
  keepFile(objectSizes(), asset(std::string("runtime/") + kObjectSizes));
  keepLibraryHeaders(objectSizes().parent_path());
  if (arguments_.isRelocatable)
    keepFile(folder() / kLinkedHeaders / "crt" / "host_runtime.h", asset("runtime/linked_code.cuh"));
}

// The rules that -MD writes name it, so it must then last.
Path Toolchain::objectSizes() const {
  return (arguments_.listsDependencies ? cacheFolder() / "include" : folder()) / kObjectSizes;
}

// nvcc reads only UTF-8 and cannot take every name, so some files must be compiled as copies.
Toolchain::Words Toolchain::wordsFor(const std::string& source, std::size_t number) const {
  const Path file = absolute(pathFromUtf8(source));
  if (!mayReadFor(file, sandbox_)) throw fileError(source, "this is no file of the program's folder"_t);
  const std::string text = withoutNotebookLine(readTextFile(file));
  if (text.find('\0') != std::string::npos) throw fileError(source, "this is not a text file"_t);
  const bool isPlain = nvccCanQuote(utf8(file));
  if (isPlain && file.extension() != ".CU" && replaceAll(readBuiltFile(file), "\r\n", "\n") == text) return {source};
  const std::string beside = temporary(fmt::format("beside-{}", number));
  const std::string copy =
      temporary(fmt::format("source-{}/{}{}", number, isPlain ? utf8(file.stem()) : "source", extensionOf(file)));
  if (!is_symlink(Path(beside))) create_directory_symlink(file.parent_path(), beside);
  keepFile(copy, fmt::format("#line 1 {}\n{}", stringLiteralOf(file), text));
  return {"-Xcompiler=-iquote," + beside, copy};
}

ProcessResult Toolchain::runNvcc(std::initializer_list<Words> parts, const Path& rule) const {
  Nvcc::Job job{{}, kLongestCompile, std::filesystem::current_path()};
  if (!sandbox_.empty()) job.sandbox = sandboxWithToolchain({sandbox_});
  job.arguments.push_back(flagForHeaders(objectSizes().parent_path() / kLibraryHeaders));
  if (arguments_.isRelocatable)
    job.arguments.insert(job.arguments.end(),
                         {"-rdc=true", "-Xcompiler=-iquote," + shellQuoted(folder() / kLinkedHeaders)});
  for (const Words& part : parts) job.arguments.insert(job.arguments.end(), part.begin(), part.end());
  const auto start = [&] {
    return rule.empty() ? nvcc_.run(job, work_, stop_) : compileBothSidesAtOnce(nvcc_, job, rule, work_, stop_);
  };
  ProcessResult result = start();
  if (target_.code < 70 && missesOldWarpCalls(result.output)) {
    job.arguments.insert(job.arguments.end(), {"-include", "gridlens_old_warp_calls.h"});
    result = start();
  }
  if (result.timedOut) throw Error("nvcc did not finish in {0} minutes."_t(kLongestCompile.count()));
  return result;
}

// As with nvcc itself, code for no GPU in particular is for an old one.
CompilerTarget Toolchain::codeTarget() const {
  return target_.code == 0 ? CompilerTarget{75} : installedCompiler().targetFor(target_.code, stop_);
}

Toolchain::Words Toolchain::target(bool withPtxas) const {
  const int code = codeTarget().number;
  Words words{fmt::format("-gencode=arch=compute_{0},code=compute_{0}", code), "-Wno-deprecated-gpu-targets"};
  if (!withPtxas) return words;
  const int gpu = installedCompiler().targetFor(realArchitecture(target_.arch).number(), stop_).number;
  return words + Words{fmt::format("-gencode=arch=compute_{},code=sm_{}", code, std::max(code, gpu))};
}

std::string Toolchain::notes() const {
  const Phrase note = arguments_.hasCuda() ? target_.note.then(codeTarget().note) : Phrase();
  return note.empty() ? "" : "gridlens: " + note.english() + "\n";
}

std::string Toolchain::run(const Words& more, const Path& rule) const {
  // The host's lines come from its stack.
  const Words ours = target(arguments_.needsPtxas) +
                     Words{"-cudart=none", "-cudadevrt=none", "-nodlink",
                           "-no-compress", "-lineinfo",       "-Xcompiler=-g1,-fno-optimize-sibling-calls"};
  const Words sizes{"-include", objectSizes()};
  // An extern __device__ variable would silently be a second one.
  Words strict{"-diag-error=20044"};
  ProcessResult result = runNvcc({ours, strict, arguments_.flags, sizes, more}, rule);
  if (!result.succeeded && refusesOnlySharedExterns(result.output, sandbox_)) {
    strict.clear();
    result = runNvcc({ours, arguments_.flags, sizes, more}, rule);
  }
  // The macros for sizes break on a comma between a template's arguments, and must not show in an error.
  if (!result.succeeded) result = runNvcc({ours, strict, arguments_.flags, more}, rule);
  if (result.succeeded) return result.output;
  runtime();  // if that fails too, the user is not to blame
  throwCompilerFailure(result.output, arguments_.sources, sandbox_);
}

std::string Toolchain::runAlone(const Words& words) const {
  const ProcessResult result = nvcc_.run({words}, work_, stop_);
  if (result.succeeded) return result.output;
  throw Error("{0} cannot compile the runtime of gridlens, which needs CUDA 12 or 13 and g++. It says: {1}"_t(
      excerpt(utf8(nvcc_.path()), 300), excerpt(replaceAll(trim(result.output), "\n", " "), 400)));
}

std::string Toolchain::compiledRuntime(std::string_view ending, const Words& goal) const {
  const std::string key = identity_ + std::string(ending);
  if (std::optional<std::string> kept = findInCache(key)) return *kept;
  for (const Asset& file : assetsIn("runtime/")) keepFile(folder() / file.name, file.bytes);
  writeFile(temporary("runtime.cpp"), runtimeSource(starter_, nvcc_).append(ending));
  // With lines, its calls would pass for the program's. The compilers of gridlens env add them.
  runAlone(goal + Words{"-w", "-std=c++17", "-Xcompiler=-fPIC,-g0", "runtime.cpp", "-o", "compiled"});
  std::string bytes = readBuiltFile(temporary("compiled"));
  std::filesystem::remove(temporary("compiled"));
  keepInCache(key, bytes);
  return bytes;
}

std::string Toolchain::runtimeLibrary() const {
  const Path archiver = nvcc_.hostTool("ar");
  return compiledRuntime(asset("toolkit/heap.cpp"),
                         archiver.empty() ? Words{"-lib"} : Words{"-lib", "-arbin", archiver});
}

Toolchain::Words Toolchain::deviceCodeInArchives() const {
  std::set<std::string> symbols;
  for (const Path& file : arguments_.namedFiles()) {
    if (file.extension() != ".a") continue;
    // The index of symbols comes before the first member that is an object.
    const std::string bytes = readBuiltFile(file);
    for (const std::string_view name : split(std::string_view(bytes).substr(0, bytes.find("\177ELF")), '\0')) {
      if (const std::size_t at = name.find("__fatbinwrap_"); at != std::string_view::npos)
        symbols.emplace(name.substr(at));
    }
  }
  return {symbols.begin(), symbols.end()};
}

Toolchain::Words Toolchain::linkedFiles() const {
  Words words;
  for (const std::string& symbol : deviceCodeInArchives()) words.push_back("-Xlinker=--undefined=" + symbol);
  return words + arguments_.linked;
}

Toolchain::Words Toolchain::runtime() const {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  const std::string object = temporary("runtime.o");
  keepFile(object, compiledRuntime({}, {"-c"}));
  // runtime/host_heap.cpp has these.
  return {object, "-lpthread", "-ldl", "-Xlinker=--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free",
          "-Xlinker=--wrap=_Znwm,--wrap=_Znam,--wrap=_ZdlPv,--wrap=_ZdaPv,--wrap=_ZdlPvm,--wrap=_ZdaPvm"};
}

std::string Toolchain::notesOn(const Words& source, std::size_t number) const {
  const std::string file = temporary(fmt::format("debug-{}.ptx", number));
  if (!runNvcc({target(false), arguments_.flags, source, {"-G", "-ptx", "-w", "-o", file}}).succeeded) return {};
  std::string ptx = readBuiltFile(file);
  // With a library such as Thrust the code is too large to keep, and only the names and types are.
  constexpr std::size_t kLargestKeptWhole = std::size_t{4} << 20;
  if (ptx.size() <= kLargestKeptWhole) return ptx;
  std::string notes;
  bool isWanted = false;
  for (const std::string_view line : split(ptx, '\n')) {
    if (contains(line, ".section")) isWanted = contains(line, ".debug_info") || contains(line, ".debug_abbrev");
    if (isWanted || contains(line, ".entry ") || contains(line, ".file")) notes.append(line).push_back('\n');
  }
  return notes;
}

// Each note is a C string, whose first line is the architecture that was asked for.
std::string Toolchain::notesFile(const std::vector<std::string>& notes) const {
  std::string bytes;
  for (const std::string& note : notes) bytes.append(target_.arch + "\n" + note).push_back('\0');
  writeFile(temporary("notes"), bytes);
  writeFile(temporary("notes.s"), fmt::format(".pushsection gridlens_notes,\"a\"\n.incbin \"{}\"\n.popsection\n"
                                              ".pushsection .init_array,\"aw\"\n.balign 8\n.quad {}\n.popsection\n"
                                              ".pushsection .note.GNU-stack,\"\",%progbits\n.popsection\n",
                                              temporary("notes"), kRuntimeSymbol));
  return temporary("notes.s");
}

}  // namespace gridlens
