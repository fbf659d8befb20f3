#include "app/program/modules.h"

#include <algorithm>

#include "app/base/files.h"
#include "app/base/sandbox.h"
#include "app/base/text.h"
#include "app/compile/compiler.h"
#include "app/compile/loading.h"
#include "app/compile/sources.h"
#include "app/device/modules.h"
#include "app/ptx/program.h"
#include "app/ptx/symbols.h"

namespace gridlens {
namespace {

// The notes of the source file that has most of these kernels.
std::string_view notesFor(const ptx::Module& module, const std::vector<std::string>& notes) {
  const auto matches = [&](const std::string& note) {
    Count found = 0;
    for (const ptx::Entry& entry : module.entries) {
      found += 2 * contains(note, " " + entry.name + "(") + contains(note, entry.file);
    }
    return found;
  };
  if (notes.size() <= 1) return notes.empty() ? std::string_view() : notes.front();
  return *std::ranges::max_element(notes, {}, matches);
}

void addSource(KernelProgram& program, const Path& file, const Path& sandbox) {
  if (std::ranges::count(program.sources, file, &SourceFile::path) == 0)
    program.sources.push_back({file, textOfSource(file, sandbox)});
}

// A program that names no GPU is compiled for an old one, and may still hold a newer one's inline PTX.
void assembleFor(const std::shared_ptr<KernelProgram>& program, int target, const std::stop_token& stop) {
  try {
    countRegisters(program, target, stop);
  } catch (const KernelError& error) {
    if (!contains(error.diagnostics.front().message, "requires .target")) throw;
    const std::string newer = "sm_" + std::to_string(target);
    program->ptx.optimised =
        replaceAll(program->ptx.optimised, ".target " + program->module.target, ".target " + newer);
    countRegisters(program, target, stop);
  }
}

}  // namespace

std::string textOfSource(const Path& file, const Path& sandbox) {
  if (!mayReadFor(file, sandbox)) return {};
  try {
    return readTextFile(file);
  } catch (const BadInput&) {
    return {};  // the program may have been built elsewhere
  }
}

std::shared_ptr<const KernelProgram> readModule(const std::string& ptx, const std::vector<std::string>& notes,
                                                const Multiprocessor& sm, const std::stop_token& stop,
                                                const Path& sandbox) {
  const auto program = std::make_shared<KernelProgram>();
  program->module = ptx::parse(ptx);
  program->ptx.optimised = ptx;
  for (const ptx::Entry& entry : program->module.entries) addSource(*program, pathFromUtf8(entry.file), sandbox);
  if (program->sources.empty()) return program;
  for (const auto& [number, name] : program->module.syntax->files) {
    if (!isLibraryFile(pathFromUtf8(name))) addSource(*program, pathFromUtf8(name), sandbox);
  }
  program->ptx.debug = notesFor(program->module, notes);
  describeKernels(*program, program->ptx.debug);
  for (Signature& kernel : program->kernels) {
    const Path file = pathFromUtf8(program->module.entries[program->numberOf(kernel)].file);
    if (const std::string name = ptx::plainName(kernel.symbol); kernel.fromLibrary) {
      kernel.name = name.substr(0, name.find(':')) + name.substr(name.rfind("::"));  // the rest fills lines
    }
    kernel.place.file =
        static_cast<int>(std::ranges::find(program->sources, file, &SourceFile::path) - program->sources.begin());
  }
  assembleFor(program, installedCompiler().targetFor(sm.number(), stop).number, stop);
  // A library brings kernels that are never launched.
  for (const Signature* kernel : program->matching("")) requireRunnable(*program, *kernel);
  return program;
}

}  // namespace gridlens
