#include <algorithm>

#include "app/base/text.h"
#include "app/base/zeroed.h"
#include "app/program/linux/modules.h"
#include "app/program/linux/server.h"
#include "app/ptx/setup.h"
#include "app/ptx/symbols.h"

namespace gridlens {
namespace {

LiveRegion& addVariableTo(Heap& heap, const KernelProgram& program, const std::string& symbol, Word bytes,
                          MemoryKind kind) {
  const auto size = static_cast<Count>(std::max<Word>(bytes, 1));
  Region region{
      {.size = size, .data = zeroedArray<std::uint8_t>(size)}, kind, program.asInSource(ptx::plainName(symbol))};
  if (program.variableTypes.contains(symbol)) region.type = program.variableTypes.at(symbol);
  LiveRegion& added = heap.add(region);
  added.isVariable = true;
  return added;
}

}  // namespace

void Server::loadModule() {
  const Host::Clock::time_point start = Host::Clock::now();
  Module& module = modules_[argument(0)] = {readModule(readPtx(host_, argument(0)), buildNotes_, sm_, stop_)};
  const KernelProgram& program = *module.program;
  for (const Phrase& note : program.notes) journal_.note(note);
  for (const ptx::Variable& variable : program.module.variables) {
    module.variables.push_back(
        addVariableTo(heap_, program, variable.name, variable.bytes, MemoryKind::variable).address);
    module.symbols[variable.name] = module.variables.back();
  }
  for (const ptx::Declaration& declared : program.module.syntax->declarations) {
    if (declared.space != ptx::Space::constant || declared.external) continue;
    LiveRegion& region = addVariableTo(heap_, program, declared.name, declared.bytes, MemoryKind::constant);
    region.produced = std::make_shared<ptx::ByteSet>(region.size);
    module.symbols[declared.name] = region.address;
  }
  initialiseVariables(module);
  if (options_.scene.kernel.timeLimit) deadline_ += Host::Clock::now() - start;  // ptxas is not the program's work
}

void Server::initialiseVariables(const Module& module) {
  for (const auto& [symbol, bytes] : ptx::initialValues(module.program->module, {module.variables})) {
    if (!module.symbols.contains(symbol)) continue;
    LiveRegion& region = *heap_.find(module.symbols.at(symbol));
    std::fill(std::ranges::copy(bytes, region.data.get()).out, region.data.get() + region.size, 0);
    region.unchangedCopy.reset();
  }
}

void Server::addKernel() {
  const Module& module = modules_.at(argument(0));
  const std::vector<Signature>& kernels = module.program->kernels;
  const auto found = std::ranges::find(kernels, host_.readText(argument(2)), &Signature::symbol);
  if (found != kernels.end()) kernels_[argument(1)] = {&module, &*found, kSharedBytesWithoutOptIn - found->sharedBytes};
}

void Server::addVariable() {
  const Module& module = modules_.at(argument(0));
  const auto found = module.symbols.find(host_.readText(argument(2)));
  if (found == module.symbols.end()) return;
  if (argument(3) == 0) {
    symbols_[argument(1)] = found->second;
    return;
  }
  LiveRegion& region = *heap_.find(found->second);
  region.kind = MemoryKind::managed;
  mapForHost(region);
  symbols_[region.address] = region.address;
  put(region.address, argument(1));
}

Server::Kernel& Server::kernelAt(std::size_t position) {
  const auto found = kernels_.find(argument(position));
  if (found == kernels_.end()) throw CallFailed(runtime::kInvalidResourceHandle);
  return found->second;
}

Count Server::blocksPerSm(const Kernel& kernel, Count threads, Count sharedBytes) const {
  if (threads > kMostThreadsPerBlock || sharedBytes > kernel.mostDynamicShared) return 0;
  const Count registers = kernel.signature->registers.value_or(KernelNeeds().registers);
  return occupancyOf(sm_, threads, {registers, kernel.signature->sharedBytes + sharedBytes}).blocks;
}

void Server::describeKernel() {
  const Kernel& kernel = kernelAt(1);
  const KernelProgram& program = *kernel.module->program;
  Count threads = kMostThreadsPerBlock;
  while (threads > kWarpSize && blocksPerSm(kernel, threads, 0) == 0) threads -= kWarpSize;
  const ptx::Entry& entry = program.module.entries[program.numberOf(*kernel.signature)];
  if (const auto& bound = entry.largestBlock ? entry.largestBlock : entry.requiredBlock) {
    threads = std::min(threads, volume({(*bound)[0], (*bound)[1], (*bound)[2]}));
  }
  const Count compiledFor = parseInteger(replaceAll(program.module.target, "sm_", "")).value_or(0);
  put(runtime::KernelFacts{static_cast<int>(kernel.signature->registers.value_or(KernelNeeds().registers)),
                           static_cast<int>(kernel.signature->sharedBytes), static_cast<int>(kernel.mostDynamicShared),
                           static_cast<int>(threads), static_cast<int>(compiledFor), sm_.number()});
}

void Server::allowShared() {
  Kernel& kernel = kernelAt(0);
  const Count bytes = static_cast<int>(argument(1));
  if (bytes < 0 || bytes + kernel.signature->sharedBytes > sm_.sharedBytesPerBlock())
    throw CallFailed(runtime::kInvalidValue);
  kernel.mostDynamicShared = bytes;
}

void Server::describeDevice() {
  const auto narrow = [](Count value) { return static_cast<int>(value); };
  put(runtime::DeviceFacts{sm_.number() / 10, sm_.number() % 10, narrow(kMultiprocessors), narrow(sm_.threads),
                           narrow(sm_.blocks), narrow(sm_.registers), narrow(sm_.registersPerBlock()),
                           narrow(sm_.sharedBytes), narrow(sm_.sharedBytesPerBlock()), narrow(sm_.reservedSharedBytes),
                           static_cast<Word>(machineMemoryBytes()),
                           static_cast<Word>(std::max<Count>(0, machineMemoryBytes() - heap_.usedBytes()))});
}

}  // namespace gridlens
