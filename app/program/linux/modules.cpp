#include "app/program/linux/modules.h"

#include <algorithm>
#include <cstring>

#include "app/base/files.h"
#include "app/base/text.h"
#include "app/compile/compiler.h"
#include "app/compile/loading.h"
#include "app/compile/nvcc_output.h"
#include "app/compile/sources.h"
#include "app/device/modules.h"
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

void addSource(KernelProgram& program, const Path& file) {
  if (std::ranges::count(program.sources, file, &SourceFile::path) == 0)
    program.sources.push_back({file, textOfSource(file)});
}

}  // namespace

// A wrapper points to a header, after which come entries: each a kind, its header's size and its contents' size.
std::string readPtx(HostProcess& host, Word fatBinary) {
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
      return withRegisterLimit(ptx, std::string_view(entries).substr(at, contents - at));
    }
    at = contents + text.size();
  }
  throw BadInput("A part of the program was compiled by nvcc itself. Build all of it again with gridlens nvcc."_t);
}

std::shared_ptr<const KernelProgram> readModule(const std::string& ptx, const std::vector<std::string>& notes,
                                                const Multiprocessor& sm, const std::stop_token& stop) {
  const auto program = std::make_shared<KernelProgram>();
  program->module = ptx::parse(ptx);
  program->ptx.optimised = ptx;
  for (const ptx::Entry& entry : program->module.entries) addSource(*program, pathFromUtf8(entry.file));
  if (program->sources.empty()) return program;
  for (const auto& [number, name] : program->module.syntax->files) {
    if (!isLibraryFile(pathFromUtf8(name))) addSource(*program, pathFromUtf8(name));
  }
  describeKernels(*program, notesFor(program->module, notes));
  for (Signature& kernel : program->kernels) {
    const Path file = pathFromUtf8(program->module.entries[program->numberOf(kernel)].file);
    if (const std::string name = ptx::plainName(kernel.symbol); kernel.fromLibrary) {
      kernel.name = name.substr(0, name.find(':')) + name.substr(name.rfind("::"));  // the rest fills lines
    }
    kernel.place.file =
        static_cast<int>(std::ranges::find(program->sources, file, &SourceFile::path) - program->sources.begin());
  }
  countRegisters(program, installedCompiler().targetFor(sm.number(), stop).number, stop);
  // A library brings kernels that are never launched.
  for (const Signature* kernel : program->matching("")) requireRunnable(*program, *kernel);
  return program;
}

}  // namespace gridlens
