#include "app/device/modules.h"

#include <algorithm>

#include "app/base/files.h"
#include "app/base/text.h"
#include "app/base/zeroed.h"
#include "app/device/commands.h"
#include "app/ptx/child_launch.h"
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

void moveVariable(DeviceState& device, LoadedModule& module, Word& address, Word to) {
  Region moved = *device.heap.find(address);
  device.heap.remove(address, {});
  std::ranges::replace(module.variables, address, to);
  moved.address = address = to;
  device.heap.add(moved);
}

LoadedModule& moduleNamed(DeviceState& device, Word handle) {
  const auto found = device.modules.find(handle);
  if (found == device.modules.end()) throw CallFailed(runtime::kInvalidResourceHandle);
  return found->second;
}

}  // namespace

void requireRunnable(const KernelProgram& program, const Signature& kernel) {
  try {
    const ptx::Resident resident{std::vector<Word>(program.module.variables.size())};
    ptx::link(program.module, program.numberOf(kernel), 0, &resident);
  } catch (const BadInput& error) {
    throw fileError(program.sources[kernel.place.file].path.filename(), error.message());
  }
}

void initialiseVariables(DeviceState& device, const LoadedModule& module) {
  for (const auto& [symbol, bytes] : ptx::initialValues(module.program->module, {module.variables})) {
    if (!module.symbols.contains(symbol)) continue;
    LiveRegion& region = *device.heap.find(module.symbols.at(symbol));
    std::fill(std::ranges::copy(bytes, region.data.get()).out, region.data.get() + region.size, 0);
    region.unchangedCopy.reset();
    if (region.written) region.written->add(0, region.size);
    if (region.filled) region.filled->remove(0, region.size);
  }
}

LoadedKernel& kernelAt(DeviceState& device, Word handle) {
  const auto found = device.kernels.find(handle);
  if (found == device.kernels.end()) throw CallFailed(runtime::kInvalidResourceHandle);
  return *found->second;
}

Count blocksPerSm(const DeviceState& device, const LoadedKernel& kernel, Count threads, Count sharedBytes) {
  if (threads > kMostThreadsPerBlock || sharedBytes > kernel.mostDynamicShared) return 0;
  const Count registers = kernel.signature->registers.value_or(KernelNeeds().registers);
  return occupancyOf(device.options.sm, threads, {registers, kernel.signature->sharedBytes + sharedBytes}).blocks;
}

void carryOut(DeviceState& device, const runtime::LoadModule& command) {
  // A library may be loaded where another was. Kernels and launches still point into that one, so it moves aside.
  if (auto earlier = device.modules.extract(command.module)) {
    do ++earlier.key();
    while (device.modules.contains(earlier.key()));
    device.modules.insert(std::move(earlier));
  }
  const Device::Clock::time_point start = Device::Clock::now();
  LoadedModule& module = device.modules[command.module] = {device.host.moduleAt(command)};
  const KernelProgram& program = *module.program;
  for (const Phrase& note : program.notes) device.journal.note(note);
  for (const ptx::Variable& variable : program.module.variables) {
    LiveRegion& region = addVariableTo(device.heap, program, variable.name, variable.bytes, MemoryKind::variable);
    if (device.checksAll()) region.written = std::make_shared<ptx::ByteSet>(region.size);
    module.variables.push_back(module.symbols[variable.name] = region.address);
  }
  for (const ptx::Declaration& declared : program.module.syntax->declarations) {
    if (declared.space != ptx::Space::constant || declared.external) continue;
    LiveRegion& region = addVariableTo(device.heap, program, declared.name, declared.bytes, MemoryKind::constant);
    region.filled = std::make_shared<ptx::ByteSet>(region.size);
    region.isVisible = false;
    module.symbols[declared.name] = region.address;
  }
  for (const Signature& kernel : program.kernels) {
    const auto calls = [&](std::string_view name) {
      return ptx::callsRuntime(program.module, program.numberOf(kernel), name);
    };
    module.kernels.push_back({&module, &kernel, kSharedBytesWithoutOptIn - kernel.sharedBytes,
                              calls("malloc") || calls("free"), calls(ptx::kLaunchFunction)});
  }
  initialiseVariables(device, module);
  if (device.options.scene.checks.timeLimit)
    device.deadline += Device::Clock::now() - start;  // ptxas is not the program's work
}

void carryOut(DeviceState& device, const runtime::AddKernel& command) {
  std::vector<LoadedKernel>& kernels = moduleNamed(device, command.module).kernels;
  const auto found = std::ranges::find(kernels, device.host.readText(command.symbol), [](const LoadedKernel& each) {
    return std::string_view(each.signature->symbol);
  });
  if (found != kernels.end()) device.kernels[command.kernel] = &*found;
}

Word carryOut(DeviceState& device, const runtime::AddVariable& command) {
  LoadedModule& module = moduleNamed(device, command.module);
  const auto found = module.symbols.find(device.host.readText(command.symbol));
  if (found == module.symbols.end()) return 0;
  // In the page, the build has chosen where a managed variable lies.
  const bool isPlaced = device.options.pointerBytes == 4 && device.heap.isOurs(command.variable);
  if (isPlaced) moveVariable(device, module, found->second, command.variable);
  LiveRegion& region = *device.heap.find(found->second);
  if (command.isManaged || isPlaced) {
    region.kind = MemoryKind::managed;
    shareWithHost(device, region);
  }
  return device.symbols[command.isManaged ? region.address : command.variable] = region.address;
}

runtime::PointerFacts carryOut(DeviceState& device, const runtime::FindSymbol& command) {
  const auto found = device.symbols.find(command.variable);
  if (found == device.symbols.end()) throw CallFailed(runtime::kInvalidSymbol);
  device.heap.find(found->second)->isVisible |= command.givesAddress;
  return carryOut(device, runtime::DescribePointer{found->second});
}

runtime::KernelFacts carryOut(DeviceState& device, const runtime::DescribeKernel& command) {
  const LoadedKernel& kernel = kernelAt(device, command.kernel);
  const KernelProgram& program = *kernel.module->program;
  Count threads = kMostThreadsPerBlock;
  while (threads > kWarpSize && blocksPerSm(device, kernel, threads, 0) == 0) threads -= kWarpSize;
  const ptx::Entry& entry = program.module.entries[program.numberOf(*kernel.signature)];
  if (const auto& bound = entry.largestBlock ? entry.largestBlock : entry.requiredBlock) {
    threads = std::min(threads, volume({(*bound)[0], (*bound)[1], (*bound)[2]}));
  }
  const Count compiledFor = parseInteger(replaceAll(program.module.target, "sm_", "")).value_or(0);
  return {static_cast<int>(kernel.signature->registers.value_or(KernelNeeds().registers)),
          static_cast<int>(kernel.signature->sharedBytes),
          static_cast<int>(kernel.mostDynamicShared),
          static_cast<int>(threads),
          static_cast<int>(compiledFor),
          device.options.sm.number()};
}

Word carryOut(DeviceState& device, const runtime::MeasureParameter& command) {
  const std::vector<Count>& sizes = kernelAt(device, command.kernel).signature->slotBytes;
  return command.number < sizes.size() ? sizes[command.number] : 0;
}

void carryOut(DeviceState& device, const runtime::AllowShared& command) {
  LoadedKernel& kernel = kernelAt(device, command.kernel);
  if (command.bytes < 0 || command.bytes + kernel.signature->sharedBytes > device.options.sm.sharedBytesPerBlock())
    throw CallFailed(runtime::kInvalidValue);
  kernel.mostDynamicShared = command.bytes;
}

int carryOut(DeviceState& device, const runtime::CountResidentBlocks& command) {
  if (command.threads <= 0) throw CallFailed(runtime::kInvalidValue);
  const auto sharedBytes = static_cast<Count>(std::min<Word>(command.sharedBytes, INT32_MAX));
  return static_cast<int>(blocksPerSm(device, kernelAt(device, command.kernel), command.threads, sharedBytes));
}

}  // namespace gridlens
