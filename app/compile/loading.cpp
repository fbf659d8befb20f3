#include "app/compile/loading.h"

#include <algorithm>
#include <bit>
#include <tuple>
#include <variant>

#include "app/base/assets.h"
#include "app/base/files.h"
#include "app/base/recent.h"
#include "app/base/text.h"
#include "app/compile/assembler_places.h"
#include "app/compile/compiler.h"
#include "app/compile/declarations.h"
#include "app/compile/pasted.h"
#include "app/compile/sources.h"
#include "app/compile/usage.h"
#include "app/model/code/variants.h"
#include "app/ptx/symbols.h"
#include "app/ptx/syntax.h"

namespace gridlens {
namespace {

using Program = std::shared_ptr<const KernelProgram>;

constexpr std::size_t kProgramsKept = 16;
constexpr std::size_t kMostDiagnostics = 10;

// All that PTX says: parameters by position, and a struct as its 4-byte words.
void nameByPosition(const ptx::Entry& entry, Signature& signature) {
  for (int slot = 0; slot < std::ssize(entry.parameters); ++slot) {
    const ptx::Parameter& declared = entry.parameters[slot];
    const bool whole = ptxType(declared.type).bytes == declared.bytes;
    const DataType type = ptxType(whole ? declared.type : declared.bytes % 4 == 0 ? "b32" : "b8");
    for (Count offset = 0; offset < declared.bytes; offset += type.bytes) {
      const std::string name = std::to_string(slot) + (whole ? "" : "+" + std::to_string(offset));
      signature.parameters.push_back({name, type.name, type, false, false, {}, slot, offset});
    }
  }
}

// A cooperative group's rank reads all three axes, whatever launch the kernel is written for.
int intendedAxes(const Signature& kernel, std::string_view source) {
  if (kernel.axes < 3 || !contains(source, "cooperative_groups")) return kernel.axes;
  if (const int blockAxes = std::bit_width(kernel.reads.blockIdx | 1U); blockAxes < 3) return blockAxes;
  return contains(source, "Idx.y") || contains(source, "Idx.z") || contains(source, "_index()") ? 3 : 1;
}

std::string textOf(const KernelProgram& program, const Diagnostic& diagnostic) {
  return program.placeText(diagnostic.place) + ": " + diagnostic.message;
}

// It lists the first few.
KernelError compileError(const Program& program, std::vector<Diagnostic> diagnostics) {
  diagnostics.resize(std::min(diagnostics.size(), kMostDiagnostics));
  std::string list;
  for (const Diagnostic& diagnostic : diagnostics) list += "\n" + textOf(*program, diagnostic);
  const Diagnostic& first = diagnostics.front();
  const Phrase advice = encodingAdvice(program->sources[first.place.file].path, first.message);
  return {"{0} does not compile.{1}"_t(program->sources.front().name(), list).then(advice), program, diagnostics};
}

// A stray character comes first: what a compiler says of one is seldom of use.
KernelError sourceError(const Program& program, const std::vector<Diagnostic>& errors) {
  for (int file = 0; file < std::ssize(program->sources); ++file) {
    const std::optional<StrayCharacter> stray = findStrayCharacter(program->sources[file].text);
    if (!stray) continue;
    const SourcePlace place{file, stray->line};
    KernelError error = compileError(program, errors);
    std::erase_if(error.diagnostics, [&](const Diagnostic& other) { return other.place == place; });
    error.diagnostics.insert(error.diagnostics.begin(), {place, stray->message.english()});
    const Phrase cause = "{0}: {1}"_t(program->placeText(place), stray->message);
    return {cause.then(error.message()), program, error.diagnostics};
  }
  return compileError(program, errors);
}

CompiledPtx ptxOf(const std::shared_ptr<KernelProgram>& program, const std::string& instance, int target,
                  const std::stop_token& stop) {
  const SourceFile& source = program->sources.front();
  if (!program->hasTypes) return {source.text, {}};
  std::string carried(carriedFor(source.path, program->options, ".ptx"));
  if (carried.empty() && utf8(source.path).starts_with(kExampleFolder) && program->options == CompileOptions())
    carried = asset("generated/examples/" + utf8(source.path.stem()) + ".ptx");
  if (!carried.empty()) return {carried, carried};
  Compiled compiled = installedCompiler().compile({program->sources, program->options, target, instance}, stop);
  if (!compiled.errors.empty()) throw sourceError(program, compiled.errors);
  compiled.warnings.resize(std::min(compiled.warnings.size(), kMostDiagnostics));
  for (const Diagnostic& warning : compiled.warnings) program->notes.emplace_back(textOf(*program, warning));
  return compiled.ptx;
}

// PTX that an example carries has the -G build's code in comments.
std::string debugCodeIn(std::string_view text) {
  constexpr std::string_view kCarried = "//G ";
  std::string code;
  for (const std::string_view line : split(text, '\n')) {
    if (line.starts_with(kCarried)) code.append(line.substr(kCarried.size())).push_back('\n');
    if (line.starts_with(".target") && contains(line, "debug")) return std::string(text);
  }
  return code;
}

// PTX that was not compiled here may be for a newer GPU than was asked for, or for just one, as sm_90a is.
std::string ptxasTarget(KernelProgram& program, int target) {
  const std::string& own = program.module.target;
  std::string asked = "sm_" + std::to_string(target);
  if (!own.starts_with("sm_") || parseInteger(own.substr(3)).value_or(INT32_MAX) <= target) return asked;
  if (!own.starts_with(asked))
    program.notes.push_back("The PTX is for {0}, so its registers were counted for that GPU."_t(own));
  return own;
}

KernelError assemblyError(const Program& program, const std::vector<AssemblerError>& errors) {
  std::vector<Diagnostic> diagnostics;
  for (const AssemblerError& error : errors) {
    SourcePlace place = program->hasTypes ? placeOfError(*program, error) : SourcePlace{0, error.line};
    std::string message = error.message;
    for (const Signature& kernel : program->kernels) {
      if (!contains(message, "'" + kernel.symbol + "'")) continue;
      message = replaceAll(message, kernel.symbol, kernel.name);
      place = kernel.place;
    }
    diagnostics.push_back({place, "ptxas error: " + excerpt(message, 400)});
  }
  const KernelError error = compileError(program, diagnostics);
  const bool isUnlinked = errors.front().message.starts_with("Unresolved extern");
  const Phrase why = isUnlinked ? needsLinkedCode() : Phrase();
  return {error.message().then(why), program, error.diagnostics};
}

void readPtx(const std::shared_ptr<KernelProgram>& program) {
  try {
    program->module = ptx::parse(program->ptx.optimised, program->hasTypes ? ptx::Lines::source : ptx::Lines::ptx);
  } catch (const BadInput& error) {
    throw KernelError(fileError(program->sources.front().path, error.message()).message(), program);
  }
  describeKernels(*program, program->ptx.debug);
}

// `request` has only its sources, options and capability, and from a published file its PTX.
Program build(const KernelProgram& request, const std::string& instance, const std::stop_token& stop) {
  const auto program = std::make_shared<KernelProgram>(request);
  const Path& file = request.sources.front().path;
  program->hasTypes = extensionOf(file) != ".ptx";
  if (isPacked(file)) return unpack(packedVariant(file, request.options), request.capability, request.options);
  const CompilerTarget target = installedCompiler().targetFor(request.capability, stop);
  if (!target.note.empty()) program->notes.push_back(target.note);
  program->ptx = ptxOf(program, instance, target.number, stop);
  readPtx(program);
  countRegisters(program, target.number, stop);
  return program;
}

// Parsing takes too long for each move of a slider, and a launch is known by the program that it ran.
Program buildOrReuse(const KernelProgram& request, const std::string& instance, const std::stop_token& stop) {
  using Key = std::tuple<std::string, int, CompileOptions, std::vector<SourceFile>, CompiledPtx>;
  using Outcome = std::variant<Program, KernelError>;
  static Recent<Key, Outcome> recent(kProgramsKept);
  const auto key = std::tie(instance, request.capability, request.options, request.sources, request.ptx);
  const Outcome outcome = recent.get(key, [&]() -> Outcome {
    try {
      return build(request, instance, stop);
    } catch (const KernelError& error) {
      return error;
    }
  });
  if (const auto* failure = std::get_if<KernelError>(&outcome)) throw KernelError(*failure);
  return std::get<Program>(outcome);
}

}  // namespace

void countRegisters(const std::shared_ptr<KernelProgram>& program, int target, const std::stop_token& stop) {
  const std::vector<std::string_view> files = ptx::linkedFilesOf(program->ptx.optimised);
  const bool isLinked = files.size() > 1;
  for (const std::string_view file : files) {
    if (isLinked && !contains(file, ".entry")) continue;
    const Assembled assembled =
        installedCompiler().assemble({std::string(file), ptxasTarget(*program, target), isLinked}, stop);
    if (!assembled.errors.empty()) throw assemblyError(program, assembled.errors);
    if (!assembled.note.empty()) program->notes.push_back(assembled.note);
    for (Signature& kernel : program->kernels) {
      const auto found = assembled.kernels.find(kernel.symbol);
      if (found == assembled.kernels.end()) continue;
      kernel.registers = found->second.registers;
      if (!isLinked) kernel.sharedBytes = found->second.sharedBytes;  // or else only the device link lays it out
    }
  }
}

Phrase needsLinkedCode() {
  return "Launches in a kernel, and device code from another file, need a whole program and -rdc=true."_t;
}

void describeKernels(KernelProgram& program, std::string_view debug) {
  dwarf::Entries declarations = dwarf::readEntries(debug);
  for (auto& [offset, declared] : declarations) declared.name = program.asInSource(declared.name);
  program.variableTypes = readVariableTypes(declarations);
  const auto info = std::make_shared<DebugInfo>(readDebugInfo(declarations));
  info->code = debugCodeIn(debug);
  program.debug = info;
  for (const auto& [number, name] : program.module.syntax->files) {
    const std::optional<int> source = program.hasTypes ? sourceNamed(program.sources, name) : std::nullopt;
    if (source) program.sourceOfFile[number] = *source;
  }
  for (const ptx::Entry& entry : program.module.entries) {
    Signature& signature = program.kernels.emplace_back();
    signature.symbol = entry.name;
    signature.name = ptx::plainName(entry.name);
    signature.fromLibrary = signature.name.starts_with("cub::") || signature.name.starts_with("thrust::");
    signature.place = {sourceNamed(program.sources, entry.file).value_or(0), static_cast<int>(entry.line)};
    for (const ptx::Parameter& parameter : entry.parameters) signature.slotBytes.push_back(parameter.bytes);
    const bool declared = readDeclaration(declarations, program.module.pointerBytes, signature);
    if (!declared) nameByPosition(entry, signature);
    readUsage(program.module, program.numberOf(signature), declared, signature);
    signature.axes = intendedAxes(signature, program.sources[signature.place.file].text);
    signature.sharedBytes = entry.sharedBytes;
  }
}

Program unpack(const PackedKernel& packed, int capability, const CompileOptions& picks) {
  const auto program = std::make_shared<KernelProgram>();
  program->sources = packed.sources;
  program->hasTypes = extensionOf(packed.sources.front().path) != ".ptx";
  program->options = picks;
  program->capability = capability;
  program->ptx = packed.ptx;
  readPtx(program);
  for (Signature& kernel : program->kernels) {
    const auto known = packed.entries.find(kernel.symbol);
    if (known == packed.entries.end()) continue;
    kernel.name = known->second.name;
    kernel.registers = known->second.registers;
    kernel.sharedBytes = known->second.sharedBytes;
    kernel.axes = known->second.axes.value_or(kernel.axes);
  }
  if (packed.capability != capability) {
    program->notes.push_back(
        "The PTX is for {0}, so its registers were counted for that GPU."_t("sm_" + std::to_string(packed.capability)));
  }
  return program;
}

Program loadProgram(const KernelChoice& choice, int capability, const std::stop_token& stop) {
  if (isPacked(choice.file)) {
    if (withoutPicks(choicesOf(readSource(choice.file)), choice.compile) != CompileOptions())
      throw BadInput("A published kernel is compiled already, so -I, -D, -std and --constexpr cannot change it."_t);
    const PackedKernel packed = packedVariant(choice.file, choice.compile);
    return buildOrReuse(
        {.sources = packed.sources, .options = choice.compile, .capability = capability, .ptx = packed.ptx}, "", stop);
  }
  const KernelProgram request{
      .sources = readSources(choice.file, choice.compile), .options = choice.compile, .capability = capability};
  Program program = buildOrReuse(request, "", stop);
  const bool needsInstance =
      program->hasTypes && choice.entry.find('<') != std::string::npos && program->matching(choice.entry).empty();
  if (!needsInstance) return program;
  // The compiler may spell the instance differently ("unsigned int" for "unsigned"), so the new kernel is renamed.
  const auto extended = std::make_shared<KernelProgram>(*buildOrReuse(request, choice.entry, stop));
  const auto isOld = [&](const Signature& kernel) {
    return std::ranges::find(program->kernels, kernel.name, &Signature::name) != program->kernels.end();
  };
  const auto added = std::ranges::find_if_not(extended->kernels, isOld);
  if (added != extended->kernels.end()) added->name = choice.entry;
  return extended;
}

}  // namespace gridlens
