#include "app/engine/kernel/nvcc.h"

#include <algorithm>
#include <cctype>
#include <future>

#include "app/base/files.h"
#include "app/base/parallel.h"
#include "app/base/process.h"
#include "app/base/text.h"
#include "app/engine/kernel/device_code.h"
#include "app/engine/kernel/sources.h"

namespace gridlens {
namespace {

constexpr std::chrono::seconds kTimeLimit{120};
constexpr std::size_t kLargestPtx = std::size_t{256} << 20;
constexpr std::size_t kMostErrors = 10;

std::string withUsersNames(const KernelProgram& program, std::string text) {
  for (std::size_t i = 0; i < program.sources.size(); ++i) {
    text = replaceAll(text, stagedName(i), program.sources[i].name());
  }
  return excerpt(text, 400);
}

// Reads "file(12): error: why" from nvcc and "file:12:3: fatal error: why" from the host's preprocessor.
std::optional<Diagnostic> diagnosticIn(const KernelProgram& program, std::string_view line) {
  std::size_t label = std::string_view::npos;
  for (const char* form : {": error", ": fatal error", ": catastrophic error"})
    label = std::min(label, line.find(form));
  if (label == std::string_view::npos || line.starts_with(' ')) return std::nullopt;
  const std::string_view place = line.substr(0, label);
  const std::size_t nameEnd = std::min(place.find_first_of(":(", place.find_last_of("/\\") + 1), place.size());
  const std::optional<int> source = sourceNamed(program.sources, place.substr(0, nameEnd));
  if (!source) return Diagnostic{{}, excerpt(line, 400)};
  const std::string_view digits = place.substr(std::min(place.size(), nameEnd + 1));
  const Count number = parseInteger(digits.substr(0, digits.find_first_of(":),"))).value_or(0);
  const Count lines = std::ranges::count(program.sources[*source].text, '\n') + 1;
  return Diagnostic{{*source, static_cast<int>(std::clamp<Count>(number, 0, lines))},
                    withUsersNames(program, std::string(line.substr(label + 2)))};
}

std::vector<Diagnostic> diagnosticsIn(const KernelProgram& program, const std::string& output) {
  std::vector<Diagnostic> diagnostics;
  for (const std::string_view line : split(output, '\n')) {
    const std::optional<Diagnostic> diagnostic = diagnosticIn(program, line);
    if (diagnostic) diagnostics.push_back(*diagnostic);
  }
  if (diagnostics.empty()) diagnostics.push_back({{}, withUsersNames(program, replaceAll(trim(output), "\n", " "))});
  return diagnostics;
}

// Taking a kernel's address instantiates it.
std::string instantiation(const std::string& instance) {
  const auto allowed = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("_<>,:* -").find(letter) != std::string_view::npos;
  };
  if (instance.empty() || !std::ranges::all_of(instance, allowed)) return {};
  return "\nvoid* gridlensInstance() { return (void*)&" + instance + "; }\n";
}

std::vector<std::string> flagsFor(const CompileOptions& options, int target) {
  std::vector<std::string> flags{"-arch=compute_" + std::to_string(target)};
  if (!options.standard.empty()) flags.push_back("-std=" + options.standard);
  if (options.relaxedConstexpr) flags.emplace_back("--expt-relaxed-constexpr");
  return flags;
}

ProcessResult runNvcc(const Path& nvcc, const std::vector<std::string>& arguments, const WorkFolder& folder,
                      const std::stop_token& stop) {
  std::vector<std::string> flags = hostCompilerFlags(nvcc);
  flags.insert(flags.end(), {"-ptx", "-w", "--extended-lambda"});
  flags.insert(flags.end(), arguments.begin(), arguments.end());
  // cl.exe would read the sources in the system's code page, in which a Chinese comment can swallow the next line.
  ProcessResult result = runProcess(nvcc, flags, folder, kTimeLimit, stop, {"_CL_=/utf-8"});
  if (!result.succeeded && result.output.find("Cannot find compiler 'cl.exe'") != std::string::npos) {
    throw Error(
        "nvcc needs Microsoft's compiler, cl.exe, which is not on PATH. Install the Visual Studio Build Tools with \"Desktop development with C++\", and start gridlens from their \"x64 Native Tools Command Prompt\". A .ptx file works without it."_t);
  }
  result.output = replaceAll(result.output, "\r\n", "\n");
  return result;
}

// Throws Error if not even an empty kernel compiles, which is the machine's fault and not the user's.
void requireWorkingNvcc(const Path& nvcc, const std::stop_token& stop) {
  const WorkFolder folder;
  writeFile(folder.path() / "empty.cu", "__global__ void empty() {}\n");
  const ProcessResult result = runNvcc(nvcc, {"empty.cu"}, folder, stop);
  if (result.succeeded) return;
  throw Error(
      "{0} cannot compile even an empty kernel, so it or its host compiler is missing or broken. It says: {1}"_t(
          excerpt(utf8(nvcc), 300), excerpt(replaceAll(trim(result.output), "\n", " "), 400)));
}

enum class HostCode : std::uint8_t { kept, dropped };

CompiledPtx compileWith(const Path& nvcc, const std::shared_ptr<const KernelProgram>& program,
                        const std::string& instance, int target, HostCode hostCode, const std::stop_token& stop) {
  std::vector<SourceFile> sources = program->sources;
  if (hostCode == HostCode::dropped) {
    for (SourceFile& source : sources) source.text = withoutHostCode(source.text);
  }
  sources.front().text += instantiation(instance);
  const WorkFolder folder;
  std::vector<std::string> inputs = stageSources(sources, program->options, folder.path());
  std::ranges::copy(flagsFor(program->options, target), std::back_inserter(inputs));
  const auto compile = [&](const std::string& mode, const std::string& output) {
    std::vector<std::string> flags = inputs;
    flags.insert(flags.end(), {mode, "-o", output});
    const ProcessResult result = runNvcc(nvcc, flags, folder, stop);
    if (result.timedOut) {
      throw fileError(program->sources.front().path, "nvcc did not finish in {0} seconds"_t(kTimeLimit.count()));
    }
    if (!result.succeeded && !trim(result.output).empty())
      throw compileError(program, diagnosticsIn(*program, result.output));
    if (std::error_code error; !result.succeeded || !exists(folder.path() / output, error)) {
      throw Error("nvcc failed without a message. Is there room for temporary files?"_t);
    }
    return readFile(folder.path() / output, kLargestPtx);
  };
  auto debug = std::async(coreCount() > 1 ? std::launch::async : std::launch::deferred, compile, "-G", "debug.ptx");
  std::string optimised = compile("-lineinfo", "optimised.ptx");
  return {std::move(optimised), debug.get()};
}

}  // namespace

KernelError compileError(const std::shared_ptr<const KernelProgram>& program, std::vector<Diagnostic> diagnostics) {
  diagnostics.resize(std::min(diagnostics.size(), kMostErrors));
  std::string list;
  for (const Diagnostic& diagnostic : diagnostics) {
    list += "\n" + program->placeText(diagnostic.place) + ": " + diagnostic.message.english();
  }
  return {"{0} does not compile.{1}"_t(program->sources.front().name(), list), program, diagnostics};
}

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

Path requireNvcc() {
  Path nvcc = findNvcc();
  if (nvcc.empty()) {
    throw Error(
        "A .cu file needs nvcc, which was not found on PATH or in CUDA_PATH. It needs no GPU: install the CUDA Toolkit, or run \"conda install -c conda-forge cuda-nvcc\". A .ptx file works without it."_t);
  }
  return nvcc;
}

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

CompiledPtx compileToPtx(const std::shared_ptr<const KernelProgram>& program, const std::string& instance, int target,
                         const std::stop_token& stop) {
  const Path nvcc = requireNvcc();
  try {
    return compileWith(nvcc, program, instance, target, HostCode::kept, stop);
  } catch (const KernelError& error) {
    if (error.diagnostics.front().place.line == 0) requireWorkingNvcc(nvcc, stop);
    const std::string first = error.diagnostics.front().message.english();
    if (!first.starts_with("fatal error") || !namesHostLibrary(first)) throw;
  }
  return compileWith(nvcc, program, instance, target, HostCode::dropped, stop);
}

}  // namespace gridlens
