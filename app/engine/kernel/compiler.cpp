#include "app/engine/kernel/compiler.h"

#include <algorithm>
#include <bit>
#include <deque>
#include <mutex>

#include "app/base/assets.h"
#include "app/base/files.h"
#include "app/base/text.h"
#include "app/engine/kernel/declarations.h"
#include "app/engine/kernel/nvcc.h"
#include "app/engine/kernel/sources.h"
#include "app/engine/kernel/usage.h"

namespace gridlens {
namespace {

using Program = std::shared_ptr<const KernelProgram>;

constexpr std::size_t kProgramsKept = 16;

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
  const auto holds = [&](std::string_view text) { return source.find(text) != std::string_view::npos; };
  if (kernel.axes < 3 || !holds("cooperative_groups")) return kernel.axes;
  if (const int blockAxes = std::bit_width(kernel.reads.blockIdx | 1U); blockAxes < 3) return blockAxes;
  return holds("Idx.y") || holds("Idx.z") || holds("_index()") ? 3 : 1;
}

CompiledPtx ptxOf(const Program& program, const std::string& instance, const std::stop_token& stop) {
  const SourceFile& source = program->sources.front();
  if (!program->hasTypes) return {source.text, {}};
  const bool isExample = utf8(source.path).starts_with(kExampleFolder);
  const std::string carried(isExample ? asset("examples/" + utf8(source.path.stem()) + ".ptx") : "");
  return carried.empty() ? compileToPtx(program, instance, stop) : CompiledPtx{carried, carried};
}

Program build(const std::vector<SourceFile>& sources, const std::string& instance, const std::stop_token& stop) {
  const auto program = std::make_shared<KernelProgram>();
  const Path& file = sources.front().path;
  program->sources = sources;
  program->hasTypes = extensionOf(file) != ".ptx";
  const CompiledPtx text = ptxOf(program, instance, stop);
  try {
    program->module = ptx::parse(text.optimised, program->hasTypes ? ptx::Lines::source : ptx::Lines::ptx);
  } catch (const BadInput& error) {
    throw KernelError(fileError(file, error.message()).message(), program);
  }
  dwarf::Entries declarations = dwarf::readEntries(text.debug);
  for (auto& [offset, declared] : declarations) declared.name = program->asInSource(declared.name);
  program->variableTypes = readVariableTypes(declarations);
  for (const ptx::Entry& entry : program->module.entries) {
    Signature& signature = program->kernels.emplace_back();
    signature.symbol = entry.name;
    signature.name = plainName(entry.name);
    signature.fromLibrary = signature.name.starts_with("cub::") || signature.name.starts_with("thrust::");
    signature.place = {sourceNamed(sources, entry.file).value_or(0), static_cast<int>(entry.line)};
    for (const ptx::Parameter& parameter : entry.parameters) signature.slotBytes.push_back(parameter.bytes);
    const bool declared = readDeclaration(declarations, signature);
    if (!declared) nameByPosition(entry, signature);
    readUsage(text.optimised, entry, declared, signature);
    signature.axes = intendedAxes(signature, sources[signature.place.file].text);
  }
  return program;
}

Program cached(const std::vector<SourceFile>& sources, const std::string& instance, const std::stop_token& stop) {
  struct Result {
    std::string instance;
    Program program;
    std::optional<KernelError> failure;
  };
  static std::mutex mutex;
  static std::deque<Result> results;
  {
    const std::scoped_lock lock(mutex);
    for (const Result& result : results) {
      if (result.instance != instance || result.program->sources != sources) continue;
      if (result.failure) throw KernelError(*result.failure);
      return result.program;
    }
  }
  const auto keep = [&](const Result& result) {
    const std::scoped_lock lock(mutex);
    results.push_front(result);
    if (results.size() > kProgramsKept) results.pop_back();
    return result.program;
  };
  try {
    return keep({instance, build(sources, instance, stop), std::nullopt});
  } catch (const KernelError& error) {
    keep({instance, error.program, error});
    throw;
  }
}

}  // namespace

Program loadProgram(const KernelChoice& choice, const std::stop_token& stop) {
  const std::vector<SourceFile> sources = readSources(choice.file);
  Program program = cached(sources, "", stop);
  const bool needsInstance =
      program->hasTypes && choice.entry.find('<') != std::string::npos && program->matching(choice.entry).empty();
  if (!needsInstance) return program;
  // The compiler may spell the instance differently ("unsigned int" for "unsigned"), so the new kernel is renamed.
  const auto extended = std::make_shared<KernelProgram>(*cached(sources, choice.entry, stop));
  const auto isOld = [&](const Signature& kernel) {
    return std::ranges::find(program->kernels, kernel.name, &Signature::name) != program->kernels.end();
  };
  const auto added = std::ranges::find_if_not(extended->kernels, isOld);
  if (added != extended->kernels.end()) added->name = choice.entry;
  return extended;
}

}  // namespace gridlens
