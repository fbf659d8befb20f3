#include "app/program/linux/modules.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <sstream>

#include "app/base/files.h"
#include "app/base/text.h"
#include "app/engine/kernel/compiler.h"
#include "app/engine/kernel/nvcc.h"
#include "app/engine/kernel/toolkit.h"
#include "app/program/linux/cache.h"
#include "app/program/linux/call_sites.h"
#include "app/ptx/program.h"
#include "app/ptx/symbols.h"

namespace gridlens {
namespace {

template <class Value>
Value fieldAt(std::string_view bytes, std::size_t offset) {
  Value value{};
  if (offset + sizeof value <= bytes.size()) std::memcpy(&value, &bytes[offset], sizeof value);
  return value;
}

// PTX has the bytes that are not ASCII in octal.
Path fileOf(const ptx::Entry& entry) {
  std::string name;
  for (std::string_view rest = entry.file; !rest.empty();) {
    unsigned char byte = rest[0];
    const bool isEscape =
        byte == '\\' && rest.size() >= 4 && std::from_chars(&rest[1], rest.data() + 4, byte, 8).ptr == rest.data() + 4;
    name += static_cast<char>(byte);
    rest.remove_prefix(isEscape ? 4 : 1);
  }
  return pathFromUtf8(name);
}

// The notes of the source file that has most of these kernels.
std::string_view notesFor(const ptx::Module& module, const std::vector<std::string>& notes) {
  const auto matches = [&](const std::string& note) {
    Count found = 0;
    for (const ptx::Entry& entry : module.entries) {
      found +=
          2 * (note.find(" " + entry.name + "(") != std::string::npos) + (note.find(entry.file) != std::string::npos);
    }
    return found;
  };
  if (notes.size() <= 1) return notes.empty() ? std::string_view() : notes.front();
  return *std::ranges::max_element(notes, {}, matches);
}

// ptxas can take seconds, so what it says of an unchanged program is kept.
PtxasVerdict verdictOn(const std::string& ptx, const std::string& target, const std::stop_token& stop) {
  const Path cached = cachedFile(utf8(findNvcc()) + target + ptx);
  PtxasVerdict verdict;
  if (isCached(cached)) {
    std::istringstream lines(readBuiltFile(cached));
    KernelNeeds needs;
    for (std::string symbol; lines >> symbol >> needs.registers >> needs.sharedBytes;) verdict.kernels[symbol] = needs;
    return verdict;
  }
  verdict = askPtxas(ptx, target, stop);
  std::string lines;
  for (const auto& [symbol, needs] : verdict.kernels) {
    lines += fmt::format("{} {} {}\n", symbol, needs.registers, needs.sharedBytes);
  }
  if (verdict.errors.empty() && verdict.note.empty()) keepInCache(cached, lines);
  return verdict;
}

void countRegisters(KernelProgram& program, const std::string& ptx, const Multiprocessor& sm,
                    const std::stop_token& stop) {
  const Count compiledFor = parseInteger(replaceAll(program.module.target, "sm_", "")).value_or(0);
  // The commonest targets need no question to nvcc.
  const bool isCommon = sm.number() >= 75 && sm.number() <= 90;
  const Count target = std::max<Count>(compiledFor, isCommon ? sm.number() : targetFor(findNvcc(), sm.number()).number);
  const PtxasVerdict verdict = verdictOn(ptx, fmt::format("sm_{}", target), stop);
  if (!verdict.errors.empty()) {
    const std::string& message = verdict.errors.front().message;
    const BadInput error(
        "{0} does not compile.{1}"_t(program.sources.front().name(), "\n" + excerpt(message, 400) + "."));
    if (!message.starts_with("Unresolved extern")) throw BadInput(error);
    throw BadInput(error.message().then("gridlens cannot link device code across files or launch from a kernel."_t));
  }
  if (!verdict.note.empty()) program.notes.push_back(verdict.note);
  for (Signature& kernel : program.kernels) {
    const auto found = verdict.kernels.find(kernel.symbol);
    if (found == verdict.kernels.end()) continue;
    kernel.registers = found->second.registers;
    kernel.sharedBytes = found->second.sharedBytes;
  }
}

}  // namespace

// A wrapper points to a header, after which come entries: each a kind, its header's size and its contents' size.
std::string readPtx(Host& host, Word fatBinary) {
  constexpr std::uint16_t kPtxEntry = 1;
  constexpr Word kLargest = Word{1} << 30;
  const Word start = fieldAt<Word>(host.readBytes(fatBinary, 16), 8);
  const std::string header = host.readBytes(start, 16);
  const std::string entries =
      host.readBytes(start + fieldAt<std::uint16_t>(header, 6), std::min(kLargest, fieldAt<Word>(header, 8)));
  for (std::size_t at = 0; at < entries.size();) {
    const std::size_t contents = std::min(entries.size(), at + std::max(16U, fieldAt<std::uint32_t>(entries, at + 4)));
    const std::string_view text = std::string_view(entries).substr(contents, fieldAt<Word>(entries, at + 8));
    const std::string_view ptx = text.substr(0, text.find('\0'));
    if (fieldAt<std::uint16_t>(entries, at) == kPtxEntry &&
        ptx.find("\n.address_size 64\n") != std::string_view::npos) {
      return std::string(ptx);
    }
    at = contents + text.size();
  }
  throw BadInput("A part of the program was compiled by nvcc itself. Build all of it again with gridlens nvcc."_t);
}

std::shared_ptr<const KernelProgram> readModule(const std::string& ptx, const std::vector<std::string>& notes,
                                                const Multiprocessor& sm, const std::stop_token& stop) {
  const auto program = std::make_shared<KernelProgram>();
  program->module = ptx::parse(ptx);
  for (const ptx::Entry& entry : program->module.entries) {
    const Path file = fileOf(entry);
    if (std::ranges::count(program->sources, file, &SourceFile::path) == 0) {
      program->sources.push_back({file, sourceText(file)});
    }
  }
  if (program->sources.empty()) return program;
  describeKernels(*program, notesFor(program->module, notes));
  for (Signature& kernel : program->kernels) {
    const Path file = fileOf(program->module.entries[program->numberOf(kernel)]);
    if (const std::string name = ptx::plainName(kernel.symbol); kernel.fromLibrary) {
      kernel.name = name.substr(0, name.find(':')) + name.substr(name.rfind("::"));  // the rest fills lines
    }
    kernel.place.file =
        static_cast<int>(std::ranges::find(program->sources, file, &SourceFile::path) - program->sources.begin());
  }
  countRegisters(*program, ptx, sm, stop);
  // A library brings kernels that are never launched.
  for (const Signature* kernel : program->matching("")) requireRunnable(*program, *kernel);
  return program;
}

void requireRunnable(const KernelProgram& program, const Signature& kernel) {
  try {
    const ptx::Resident resident{std::vector<Word>(program.module.variables.size())};
    ptx::link(program.module, program.numberOf(kernel), 0, &resident);
  } catch (const BadInput& error) {
    throw fileError(program.sources[kernel.place.file].path.filename(), error.message());
  }
}

}  // namespace gridlens
