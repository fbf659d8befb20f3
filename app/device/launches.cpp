// Takes a launch from the host, and checks that CUDA would.

#include "app/device/launches.h"

#include <algorithm>
#include <ranges>

#include "app/base/text.h"
#include "app/base/zeroed.h"
#include "app/device/commands.h"
#include "app/device/family.h"
#include "app/device/kernel_heap.h"
#include "app/device/modules.h"
#include "app/ptx/origins.h"

namespace gridlens {
namespace {

constexpr Count kWorkspaceBytes = 16;
constexpr Word kUsualPrintedBytes = Word{1} << 26;
constexpr Word kMostPrintedBytes = Word{1} << 28;

Dim3 dim3Of(const ptx::Extent& extent) { return {extent[0], extent[1], extent[2]}; }
ptx::Extent extentOf(runtime::Shape shape) { return {shape.x, shape.y, shape.z}; }

ptx::Bytes argumentsOf(DeviceState& device, const runtime::Launch& command, const ptx::Entry& entry) {
  if (entry.parameters.empty()) return {};
  if (command.arguments == 0) throw CallFailed(runtime::kInvalidValue);
  std::vector<Word> sizes(entry.parameters.size());
  std::ranges::transform(entry.parameters, sizes.begin(), &ptx::Parameter::bytes);
  const ptx::Bytes values = device.host.gather(command.arguments, sizes);
  ptx::Bytes bytes(entry.parameterBytes);
  const std::uint8_t* next = values.data();
  for (const ptx::Parameter& parameter : entry.parameters) {
    std::copy_n(std::exchange(next, next + parameter.bytes), parameter.bytes, bytes.begin() + parameter.offset);
  }
  return bytes;
}

LaunchInput inputOf(DeviceState& device, const LaunchRequest& request, const LoadedKernel& kernel) {
  const LoadedModule& module = *kernel.module;
  LaunchInput input{{module.program, kernel.signature}};
  input.kernel.sm = device.options.sm;
  input.kernel.gpu = device.gpu;
  ptx::Launch& launch = input.launch = {module.program->module, module.program->numberOf(*kernel.signature)};
  launch.grid = request.grid;
  launch.block = request.block;
  launch.dynamicSharedBytes = static_cast<std::uint32_t>(std::min<Word>(request.sharedBytes, INT32_MAX));
  launch.parameters = request.parameters;
  launch.limits.steps = device.options.stepLimit;
  if (!device.options.drawing)
    launch.limits.printedBytes = std::clamp(device.limits.printfBytes, kUsualPrintedBytes, kMostPrintedBytes);
  if (device.options.scene.checks.timeLimit) launch.limits.time = device.deadline - Device::Clock::now();
  launch.resident = {module.variables, device.textures, request.isCooperative ? device.heap.workspaceAddress() : 0,
                     device.limits.stackBytes, kernelHeapFor(device, kernel)};
  for (const auto& [symbol, address] : module.symbols) {
    const LiveRegion& region = *device.heap.find(address);
    if (region.kind != MemoryKind::constant) continue;
    launch.constants[symbol].assign(region.bytes().begin(), region.bytes().end());
    input.kernel.filledConstants[symbol] = region.filled->count(0, region.size);
  }
  return input;
}

// A kernel tells the type of what it is given, and may give it a name.
void learnFromParameters(Heap& heap, const LaunchInput& input) {
  const Signature& kernel = *input.kernel.signature;
  for (const Parameter& parameter : kernel.parameters) {
    LiveRegion* region = parameter.isPointer ? heap.find(input.pointerOf(parameter)) : nullptr;
    if (!region) continue;
    region->isVisible = true;
    if (!region->isVariable) region->type = parameter.type;
    if (region->name.empty() && !kernel.fromLibrary && !parseInteger(parameter.name)) region->name = parameter.name;
  }
}

bool followsPointers(LoadedKernel& kernel, const LaunchInput& input) {
  if (kernel.followsPointers) return *kernel.followsPointers;
  std::set<Word> parameters;
  for (const Parameter& parameter : kernel.signature->parameters) {
    if (parameter.isPointer) parameters.insert(input.kernel.offsetOf(parameter));
  }
  const ptx::Launch& launch = input.launch;
  const std::vector<Word>& variables = kernel.module->variables;
  return kernel.followsPointers.emplace(ptx::followsOtherPointers(
      ptx::link(launch.module, launch.entry, 0, &*launch.resident), parameters, {variables.begin(), variables.end()}));
}

// So that a launch costs no more beside thousands of other buffers. Empty if any may be reached through a pointer in
// memory.
std::set<Word> reachableRegions(DeviceState& device, const LaunchJob& job) {
  if (device.options.drawing || followsPointers(*job.kernel, job.input)) return {};
  const std::vector<Word>& variables = job.kernel->module->variables;
  std::set<Word> addresses(variables.begin(), variables.end());
  for (const Parameter& parameter : job.kernel->signature->parameters) {
    if (!parameter.isPointer || job.input.pointerOf(parameter) == 0) continue;
    const LiveRegion* region = device.heap.find(job.input.pointerOf(parameter));
    if (!region) return {};
    addresses.insert(region->address);
  }
  return addresses;
}

void addVisibleRegions(DeviceState& device, LaunchJob& job) {
  const auto add = [&](LiveRegion& region) {
    if (!region.isVisible) return;
    if (region.kind == MemoryKind::registered)
      device.host.read({region.address, static_cast<Word>(region.size)}, region.data.get());
    job.regions.push_back(&region);
  };
  const std::set<Word> reachable = reachableRegions(device, job);
  for (const Word address : reachable) add(*device.heap.find(address));
  if (reachable.empty()) std::ranges::for_each(std::views::values(device.heap.regions()), add);
  // The driver's own memory, in which the blocks of a cooperative launch meet. A stray pointer too needs some
  // allocation to be outside of.
  const bool takesPointers = std::ranges::any_of(job.input.kernel.signature->parameters, &Parameter::isPointer);
  if (job.input.launch.isCooperative() || (job.regions.empty() && takesPointers && !device.options.drawing)) {
    job.workspace = std::make_unique<LiveRegion>(
        LiveRegion{{{device.heap.workspaceAddress(), kWorkspaceBytes, zeroedArray<std::uint8_t>(kWorkspaceBytes)},
                    MemoryKind::variable,
                    "grid"}});
    job.regions.insert(std::ranges::upper_bound(job.regions, device.heap.workspaceAddress(), {}, &LiveRegion::address),
                       job.workspace.get());
  }
  for (const LiveRegion* region : job.regions) job.input.regions.push_back(std::make_shared<const Region>(*region));
}

struct RefusedLaunch {
  Phrase why;
  runtime::CudaError error;
};

std::optional<RefusedLaunch> whyRefused(const DeviceState& device, const LaunchJob& job, bool isFromKernel) {
  constexpr Word kFirstToBlameTheValue = 13000;
  const LoadedKernel& kernel = *job.kernel;
  const Binding& binding = job.input.kernel.binding;
  Scene shape;
  shape.block = binding.block;
  shape.setGrid(GridRule::byHand, binding.grid);
  const bool hasBadShape = refusalOf(shape).has_value();
  const Count threads = volume(binding.block);
  const Count resident =
      hasBadShape ? 0 : device.multiprocessors() * blocksPerSm(device, kernel, threads, binding.sharedBytes);
  if (job.input.launch.isCooperative() && resident > 0 && volume(binding.grid) > resident) {
    return {{"All blocks of a cooperative launch must run at once, and only {0} of these fit."_t(resident),
             runtime::kCooperativeLaunchTooLarge}};
  }
  if (const std::optional<Refusal> refusal = refusalOf(job.scene, job.input.kernel)) {
    if (!hasBadShape && blocksPerSm(device, kernel, threads, 0) == 0)
      return {{refusal->why, runtime::kLaunchOutOfResources}};
    const bool isOld = isFromKernel || device.connection.toolkitVersion < kFirstToBlameTheValue;
    return {{refusal->why, hasBadShape && isOld ? runtime::kInvalidConfiguration : runtime::kInvalidValue}};
  }
  if (binding.sharedBytes <= kernel.mostDynamicShared) return std::nullopt;
  return {{"It asks for {0} bytes of dynamic shared memory, and may have {1}. Raise that with cudaFuncSetAttribute."_t(
               grouped(binding.sharedBytes), grouped(kernel.mostDynamicShared)),
           runtime::kInvalidValue}};
}

void requireAccepted(DeviceState& device, const LaunchJob& job, bool isFromKernel) {
  const FileLine place = job.site.place();
  std::optional<RefusedLaunch> refused;
  try {
    refused = whyRefused(device, job, isFromKernel);
    const Binding& binding = job.input.kernel.binding;
    if (!refused && device.options.drawing) requireDrawableGrid(binding.grid, binding.block);
    if (!refused)
      ptx::requireRunnableGrid(static_cast<double>(volume(binding.grid)), static_cast<double>(volume(binding.block)));
  } catch (const BadInput& tooLarge) {
    if (place.line == 0) throw;
    throw BadInput("{0}: {1}"_t(place.text(), tooLarge.message()));
  }
  if (!refused) return;
  skipLaunch(device, job);
  Finding finding{FindingCode::launchRefused, "CUDA refuses this launch"_t,
                  "At {0}, no thread of {1} runs, and the error is {2}."_t(place.text(), job.kernel->signature->name,
                                                                           runtime::wordsFor(refused->error).name),
                  refused->why};
  finding.launch = job.number;
  device.journal.report(finding, {place});
  throw CallFailed(refused->error, true);
}

}  // namespace

LaunchJob takeLaunch(DeviceState& device, LoadedKernel& kernel, const CallSite& site, Streams::Ticket ticket,
                     const LaunchRequest& request) {
  const KernelProgram& program = *kernel.module->program;
  LaunchJob job{&kernel, site, ticket, inputOf(device, request, kernel), device.options.scene};
  const Count sharedBytes = job.input.launch.dynamicSharedBytes;
  if (!device.options.drawing) {
    job.scene.source = ProgramLaunch{job.input.kernel.source().path, program.entryOf(*kernel.signature)};
    job.scene.block = dim3Of(request.block);
    job.scene.setGrid(GridRule::byHand, dim3Of(request.grid));
    job.scene.sharedBytes = sharedBytes;
  }
  const Journal::Entry entry = device.journal.add({.kind = Step::Kind::launch,
                                                   .place = site.place(),
                                                   .name = kernel.signature->name,
                                                   .bytes = sharedBytes,
                                                   .scene = job.scene},
                                                  job.site);
  job.isFirst = entry.isFirst;
  job.position = entry.position;
  if (const Step* step = device.journal.stepAt(entry.position)) job.number = step->launch;
  if (kernel.launches++ == 0 && kernel.signature->fromLibrary) requireRunnable(program, *kernel.signature);

  learnFromParameters(device.heap, job.input);
  addVisibleRegions(device, job);
  job.input.kernel.binding = device.options.drawing
                                 ? device.options.drawing->binding
                                 : job.input.bind(dim3Of(request.grid), dim3Of(request.block), sharedBytes);
  requireAccepted(device, job, request.isFromKernel);
  return job;
}

void carryOut(DeviceState& device, const runtime::Launch& command) {
  LoadedKernel& kernel = kernelAt(device, command.kernel);
  const KernelProgram& program = *kernel.module->program;
  const Streams::Handle stream = device.streamOf(command.stream);
  const Streams::Ticket ticket = device.streams.submit(stream);
  const ptx::Entry& entry = program.module.entries[program.numberOf(*kernel.signature)];
  LaunchJob job = takeLaunch(device, kernel, device.call.site, ticket,
                             {extentOf(command.grid), extentOf(command.block), command.sharedBytes,
                              argumentsOf(device, command, entry), command.isCooperative});
  const auto control = std::make_shared<LaunchControl>();
  const auto follows = [&](Streams::Ticket other) { return device.streams.comesBefore(other, stream); };
  device.running.add(
      ticket, follows, control,
      (kernel.launchesKernels && !device.options.drawing ? runFamily : runLaunch)(device, std::move(job), control));
}

}  // namespace gridlens
