#include "app/program/build.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "app/base/files.h"
#include "app/base/text.h"
#include "app/compile/cache.h"
#include "app/compile/ir/host_checks.h"
#include "app/compile/pasted.h"
#include "app/compile/sources.h"
#include "app/compile/web/clang.h"
#include "app/compile/web/dialect.h"
#include "app/program/device_runtime.h"
#include "app/program/nvcc_arguments.h"
#include "app/program/web/wasm_program.h"
#include "app/ptx/symbols.h"
#include "app/runtime/wasm/layout.h"

namespace gridlens {
namespace {

using Words = std::vector<std::string>;
using Sources = std::vector<SourceFile>;  // a file and its headers

// Of nvcc's flags, those that change what a program does.
struct Flags {
  explicit Flags(const Words& words) {
    for (std::size_t i = 0; i < words.size(); ++i) {
      std::string value;
      const auto takes = [&](std::string_view brief, std::string_view whole) {
        const std::string_view name = words[i].starts_with(whole) ? whole : brief;
        if (!words[i].starts_with(name)) return false;
        value = words[i] == name && i + 1 < words.size()
                    ? words[++i]
                    : words[i].substr(name.size() + (words[i][name.size()] == '=' ? 1 : 0));
        return true;
      };
      if (takes("-I", "--include-path") || takes("-isystem", "--system-include")) {
        for (const std::string_view folder : split(value, ',')) options.includePaths.push_back(pathFromUtf8(folder));
      } else if (takes("-D", "--define-macro")) {
        options.macros.push_back(value);
      } else if (takes("-std", "--std")) {
        options.standard = value;
      } else if (takes("-default-stream", "--default-stream")) {
        defaultsToPerThread = value == "per-thread";
      }
    }
  }

  CompileOptions options;
  bool defaultsToPerThread = false;
};

std::vector<CompilerMessage> messagesOf(const std::vector<Diagnostic>& diagnostics,
                                        const std::vector<SourceFile>& sources) {
  std::vector<CompilerMessage> messages;
  messages.reserve(diagnostics.size());
  for (const Diagnostic& each : diagnostics)
    messages.push_back({{sources.at(each.place.file).path, each.place.line}, each.message});
  return messages;
}

std::string textOf(const std::vector<CompilerMessage>& messages) {
  std::string text;
  for (const auto& [place, words] : messages)
    text += (place.line > 0 ? place.text().english() + ": " : "") + words + "\n";
  return text;
}

// A header or a function of NVIDIA's, or of the system, is no mistake of the program.
BuildError failureOf(std::vector<CompilerMessage> errors, const std::vector<SourceFile>& sources = {}) {
  for (const SourceFile& source : sources) {
    const std::optional<StrayCharacter> stray = findStrayCharacter(source.text);
    const FileLine place{source.path, stray ? stray->line : 0};
    if (stray) return {"{0}: {1}"_t(place.text(), stray->message), {{place, stray->message.english()}}};
  }
  for (const CompilerMessage& error : errors) {
    const std::vector<std::string_view> parts = split(error.text, '\'');
    const std::string_view name = parts.size() > 2 ? parts[1] : "";
    const auto startsName = [&](std::string_view start) { return name.starts_with(start); };
    const bool isLibrary =
        belongsToNvidia(name) ||
        std::ranges::any_of(split("thrust/ cub/ nvtx nvTools omp.h mpi.h cooperative_groups/", ' '), startsName);
    const bool usesTensorCores = error.text.find("'nvcuda::wmma'") != std::string::npos;
    if (!usesTensorCores && (!isLibrary || !error.text.ends_with("file not found"))) continue;
    return {"{0}: the page cannot run {1}."_t(error.place.text(), usesTensorCores ? "wmma" : excerpt(name))
                .then("It has the CUDA runtime and the C++ library, and no other."_t),
            {error}};
  }
  return {"The program does not compile.{0}"_t("\n" + std::string(trim(textOf(errors)))), errors};
}

class Builder {
 public:
  explicit Builder(const NvccArguments& arguments)
      : arguments_(arguments), flags_(arguments.flags), target_(arguments.targets.choose()) {
    program_.arch = target_.arch;
    program_.defaultsToPerThread = flags_.defaultsToPerThread;
  }

  Executable build(const std::vector<Sources>& units) {
    for (std::size_t i = 0; i < units.size(); ++i) compile(arguments_.sources[i], units[i]);
    if (!facts_.hasMain) throw BadInput("The program has no main."_t);
    link();
    if (arguments_.isRelocatable) linkModules();
    program_.sites = std::move(facts_.sites);
    built_.name = utf8(pathFromUtf8(arguments_.sources.front()).replace_extension());
    built_.warnings = textOf(built_.placedWarnings);
    built_.wasm = std::make_shared<const WasmProgram>(std::move(program_));
    return built_;
  }

 private:
  void compile(const std::string& source, const Sources& sources) {
    using Language = ClangUnit::Language;
    const Path& file = sources.front().path;
    const Language language = arguments_.isCuda(source)   ? Language::cuda
                              : extensionOf(file) == ".c" ? Language::c
                                                          : Language::cxx;
    // As with nvcc itself, code for no GPU in particular is for an old one.
    const int target = target_.code == 0 ? 75 : clangTargetFor(target_.code);
    ClangUnit unit({sources, flags_.options, target, {}, arguments_.isRelocatable}, language);
    for (const SourceFile& each : unit.sources()) {
      built_.inputs.push_back(each.path);
      program_.mayCatch |= each.text.find("catch") != std::string::npos;
    }
    program_.modules.push_back(language == Language::cuda ? unit.deviceCode() : CompiledPtx());
    const std::string host =
        unit.errors.empty() ? unit.hostIr(arguments_.isRelocatable ? 0 : program_.modules.size() - 1) : "";
    if (!unit.errors.empty()) throw failureOf(messagesOf(unit.errors, unit.sources()), unit.sources());
    std::ranges::move(messagesOf(unit.warnings, unit.sources()), std::back_inserter(built_.placedWarnings));

    const Path checked = folder_.path() / "host.ll";
    writeFile(checked, ir::withHostChecks(host, [](const Path& each) { return !isLibraryFile(each); }, facts_));
    objects_.push_back(utf8(folder_.path() / fmt::format("{}.o", objects_.size())));
    const ToolResult result =
        runTool({"clang", "-cc1", "-triple", "wasm32-unknown-wasip1", "-emit-obj", "-fno-temp-file", "-disable-free",
                 "-disable-llvm-verifier", "-w", "-O1", utf8(checked), "-o", objects_.back()},
                folder_);
    if (!result.succeeded) throw failureOf({{{file}, excerpt(split(result.output, '\n').front(), 400)}});
  }

  void link() {
    const Path linked = folder_.path() / "program.wasm";
    const std::string libraries = std::string(kToolchainFolder) + "/lib/";
    Words words{"wasm-ld",
                libraries + "crt1-command.o",
                libraries + "runtime.o",
                "-L" + libraries,
                "-o",
                utf8(linked),
                "-z",
                fmt::format("stack-size={}", runtime::kStackTop)};
    words.insert(words.end(), objects_.begin(), objects_.end());
    for (const std::string_view word :
         split("--stack-first --strip-all --no-demangle --export=__stack_pointer -lc++ -lc++abi "
               "-lc-printscan-long-double -lc -lclang_rt.builtins -lwasi-emulated-process-clocks "
               "-lwasi-emulated-signal -lwasi-emulated-mman -lwasi-emulated-getpid",
               ' '))
      words.emplace_back(word);
    // app/runtime has these.
    for (const std::string_view name : split("malloc calloc realloc free _Znwm _Znam _ZdlPv _ZdaPv _ZdlPvm _ZdaPvm "
                                             "rand srand random srandom system abort pthread_create __wasi_poll_oneoff",
                                             ' '))
      words.push_back("--wrap=" + std::string(name));
    const ToolResult result = runTool(words, folder_);
    if (!result.succeeded) throw failureOf(linkErrors(result.output));
    program_.host = readBuiltFile(linked);
  }

  void linkModules() {
    const auto linked = [&](std::string CompiledPtx::* build) {
      Words files;
      for (const CompiledPtx& module : program_.modules) files.push_back(module.*build);
      std::erase(files, "");
      return linkDeviceCode(files, sizeof(void*));
    };
    program_.modules = {{linked(&CompiledPtx::optimised), linked(&CompiledPtx::debug)}};
  }

  std::vector<CompilerMessage> linkErrors(std::string_view output) const {
    constexpr std::string_view kUndefined = "undefined symbol: ";
    std::vector<CompilerMessage> errors;
    std::set<std::string_view> named;
    for (const std::string_view line : split(output, '\n')) {
      const std::size_t at = line.find(kUndefined);
      const std::string_view symbol = at == std::string_view::npos ? line : line.substr(at + kUndefined.size());
      if (!line.starts_with("wasm-ld: error") || !named.insert(symbol).second) continue;
      const auto call = facts_.firstCalls.find(symbol);
      errors.push_back({call == facts_.firstCalls.end() ? FileLine() : call->second,
                        at == std::string_view::npos
                            ? excerpt(line.substr(line.find("error")), 400)
                            : fmt::format("error: '{}' is defined neither by the program nor by the page's libraries",
                                          ptx::plainName(symbol))});
    }
    return errors;
  }

  const NvccArguments& arguments_;
  const Flags flags_;
  const BuildTarget target_;
  const WorkFolder folder_;
  ir::HostFacts facts_;
  Words objects_;
  WasmProgram program_;
  Executable built_;
};

Executable buildWithLongs(const NvccArguments& arguments, const std::vector<Sources>& units) {
  std::vector<Sources> widened;
  std::ranges::transform(units, std::back_inserter(widened), withWideLongs);
  try {
    return Builder(arguments).build(widened);
  } catch (const BuildError&) {
    if (widened == units) throw;
  }
  Executable built = Builder(arguments).build(units);
  built.placedWarnings.push_back(
      {{units[0][0].path}, "warning: this program compiles in the page only if a long has 32 bits, as on Windows"});
  built.warnings = textOf(built.placedWarnings);
  return built;
}

// The editor has no place for -rdc, so a program that may need it gets it.
Executable buildLinked(NvccArguments arguments, const std::vector<Sources>& units) {
  arguments.isRelocatable |=
      std::ranges::count_if(arguments.sources, [&](const std::string& each) { return arguments.isCuda(each); }) > 1;
  try {
    return buildWithLongs(arguments, units);
  } catch (const BuildError& failure) {
    const auto asksForIt = [](const CompilerMessage& error) {
      return error.text.find("relocatable") != std::string::npos;
    };
    if (std::exchange(arguments.isRelocatable, true) || std::ranges::none_of(failure.errors, asksForIt)) throw;
  }
  return buildWithLongs(arguments, units);
}

}  // namespace

Executable buildProgram(const Words& words, const std::string& arch, const std::stop_token& /*stop*/,
                        const Path& /*sandbox*/) {
  const NvccArguments arguments = argumentsOfRun(words, arch);
  std::vector<Sources> units;
  units.reserve(arguments.sources.size());
  for (const std::string& source : arguments.sources)
    units.push_back(readSources(absolute(pathFromUtf8(source)).lexically_normal(), Flags(arguments.flags).options));
  // A program is often run again with other arguments.
  static std::tuple<Words, std::string, std::vector<Sources>> lastRequest;
  static Executable last;
  if (lastRequest != std::tie(words, arch, units)) last = buildLinked(arguments, units);
  lastRequest = {words, arch, units};
  return last;
}

}  // namespace gridlens
