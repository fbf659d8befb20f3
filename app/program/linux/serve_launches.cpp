#include <algorithm>
#include <cstring>

#include "app/base/text.h"
#include "app/base/zeroed.h"
#include "app/engine/kernel/perform.h"
#include "app/model/analysis.h"
#include "app/program/linux/modules.h"
#include "app/program/linux/server.h"

namespace gridlens {
namespace {

Dim3 shapeIn(const Word* words) {
  return {static_cast<std::uint32_t>(words[0]), static_cast<std::uint32_t>(words[1]),
          static_cast<std::uint32_t>(words[2])};
}

// PTX does not tell "= {0}" from no initialiser.
bool hasInitialiser(const KernelProgram& program, const std::string& name) {
  for (const SourceFile& source : program.sources) {
    for (const std::string_view line : source.lines()) {
      const std::size_t at = line.find(name, line.find("__constant__"));
      if (at != std::string_view::npos && line.find_first_of("={", at) < line.find(';', at)) return true;
    }
  }
  return false;
}

// Of the regions that a launch has written, the one with the most stores.
Word outputOf(const std::vector<LiveRegion*>& regions, const Footprint& footprint) {
  const auto weight = [](const Footprint::Use& use) { return use.storedBytes + (use.isChanged ? 1 : 0); };
  const auto most = std::ranges::max_element(footprint.uses, {}, weight);
  return most->isChanged ? regions[most - footprint.uses.begin()]->address : 0;
}

}  // namespace

LaunchInput Server::inputOf(const Kernel& kernel) {
  const Module& module = *kernel.module;
  LaunchInput input{{module.program, kernel.signature}};
  input.kernel.sm = sm_;
  input.kernel.isFromProgram = true;
  ptx::Launch& launch = input.launch = {module.program->module, module.program->numberOf(*kernel.signature)};
  const Dim3 block = shapeIn(&call_.arguments[4]);
  launch.block = {block.x, block.y, block.z};
  launch.limits.steps = ptx::kNoStepLimit;
  if (options_.scene.kernel.timeLimit) launch.limits.time = deadline_ - Host::Clock::now();
  launch.resident = {module.variables, textures_};
  for (const auto& [symbol, address] : module.symbols) {
    const Region& region = *heap_.find(address);
    if (region.kind == MemoryKind::constant)
      launch.constants[symbol].assign(region.bytes().begin(), region.bytes().end());
  }
  const ptx::Entry& entry = input.kernel.entry();
  if (argument(7) == 0 && !entry.parameters.empty()) throw CallFailed(runtime::kInvalidValue);
  std::vector<Word> places(entry.parameters.size());
  host_.read(argument(7), reinterpret_cast<std::uint8_t*>(places.data()), places.size() * sizeof(Word));
  launch.parameters.resize(entry.parameterBytes);
  for (std::size_t i = 0; i < places.size(); ++i) {
    const ptx::Parameter& parameter = entry.parameters[i];
    guard_.lifted(places[i], places[i] + parameter.bytes,
                  [&] { host_.read(places[i], &launch.parameters[parameter.offset], parameter.bytes); });
  }
  return input;
}

void Server::checkLaunch(const Kernel& kernel, const Step& step, const LaunchInput& input) {
  constexpr Word kFirstToBlameTheValue = 13000;
  const Scene& scene = step.scene;
  const bool isCooperative = argument(10) != 0;
  std::optional<Refusal> refusal;
  runtime::CudaError error = runtime::kInvalidValue;
  Scene shape;
  shape.block = scene.block;
  shape.setGrid(GridRule::byHand, scene.gridByHand);
  const bool hasBadShape = refusalOf(shape).has_value();
  const Count resident = hasBadShape ? 0 : kMultiprocessors * blocksPerSm(kernel, volume(scene.block), step.bytes);
  if (isCooperative && resident > 0 && volume(scene.gridByHand) > resident) {
    refusal = {"All blocks of a cooperative launch must run at once, and only {0} of these fit."_t(resident)};
    error = runtime::kCooperativeLaunchTooLarge;
  } else {
    try {
      refusal = refusalOf(scene, input.kernel);
    } catch (const BadInput& tooLarge) {
      throw BadInput("{0}: {1}"_t(place().text(), tooLarge.message()));
    }
    if (hasBadShape && toolkitVersion_ < kFirstToBlameTheValue) error = runtime::kInvalidConfiguration;
    if (!hasBadShape && blocksPerSm(kernel, volume(scene.block), 0) == 0) error = runtime::kLaunchOutOfResources;
  }
  if (!refusal && step.bytes > kernel.mostDynamicShared) {
    refusal = {
        "It asks for {0} bytes of dynamic shared memory, and may have {1}. Raise that with cudaFuncSetAttribute."_t(
            grouped(step.bytes), grouped(kernel.mostDynamicShared))};
  }
  if (!refusal) return;
  journal_.report({FindingCode::launchRefused, "CUDA refuses this launch"_t,
                   "At {0}, no thread of {1} runs, and the error is {2}."_t(place().text(), step.name,
                                                                            runtime::wordsFor(error).name),
                   refusal->why},
                  {place()});
  throw CallFailed(error, true);
}

void Server::checkConstants(const Kernel& kernel) {
  const KernelProgram& program = *kernel.module->program;
  const Path& file = program.sources[kernel.signature->place.file].path;
  for (const auto& [symbol, line] : program.module.entries[program.numberOf(*kernel.signature)].constantsUsed) {
    const LiveRegion& region = *heap_.find(kernel.module->symbols.at(symbol));
    const FileLine read{file, static_cast<int>(line)};
    if (journal_.hasReported(FindingCode::unfilledConstant, read)) continue;
    const auto where = [&] {
      return "{0} reads it at {1}, in the launch at {2}."_t(kernel.signature->name, read.text(), place().text());
    };
    const Count filled = region.produced->count(0, region.size);
    const auto type = program.variableTypes.find(symbol);
    if (type != program.variableTypes.end() && type->second.components.size() == 1 &&
        filled % type->second.bytes != 0) {
      journal_.report(
          {FindingCode::unfilledConstant, "Only {0} {0|byte|bytes} of {1} {0|was|were} filled"_t(filled, region.name),
           where(), "Multiply by sizeof({0})."_t(type->second.name)},
          {read, place()});
    }
    if (filled > 0 || hasInitialiser(program, region.name)) continue;
    journal_.report({FindingCode::unfilledConstant, "{0} was never filled, so it holds zeros"_t(region.name), where(),
                     "Fill it first, with cudaMemcpyToSymbol."_t},
                    {read, place()});
  }
}

// Any of them can be reached through a pointer in memory. This also makes them the input's regions.
std::vector<LiveRegion*> Server::visibleRegions(LaunchInput& input) {
  const Signature& kernel = *input.kernel.signature;
  for (const Parameter& parameter : kernel.parameters) {
    Word address = 0;
    if (parameter.isPointer) std::memcpy(&address, input.bytesOf(parameter), sizeof address);
    LiveRegion* region = heap_.find(address);
    if (!region) continue;
    region->isVisible = true;
    if (!region->isVariable) region->type = parameter.type;
    if (!region->isPitched()) region->rows = paddedRows(input, *region).value_or(region->rows);
    if (region->name.empty() && !kernel.fromLibrary && !parseInteger(parameter.name)) region->name = parameter.name;
  }
  std::vector<LiveRegion*> regions;
  for (auto& [address, region] : heap_.regions()) {
    if (!region.isVisible) continue;
    if (region.kind == MemoryKind::registered) {
      guard_.lifted(address, address + region.size,
                    [this, &each = region] { host_.read(each.address, each.data.get(), each.size); });
    }
    regions.push_back(&region);
    input.regions.push_back(std::make_shared<const Region>(region));
  }
  return regions;
}

// Launches share the copy of a region that has not changed between them. Null once the copies have grown too large.
std::shared_ptr<const Region> Server::snapshotOf(LiveRegion& region) {
  std::shared_ptr<const Region> copy = region.unchangedCopy.lock();
  if (copy && !region.hostMayUse() && copy->type == region.type) return copy;
  snapshotBytes_ += region.size;
  if (snapshotBytes_ > machineMemoryBytes() / 4) return nullptr;
  region.unchangedCopy = copy = std::make_shared<const Region>(region.copy());
  return copy;
}

void Server::noteWrites(const LaunchInput& input, const std::vector<LiveRegion*>& regions, const Footprint& footprint,
                        Streams::Ticket ticket, std::size_t step) {
  const Signature& kernel = *input.kernel.signature;
  std::map<int, PointerUse> outputs;  // even if a wrong guard lets no thread write them
  for (const Parameter& parameter : kernel.parameters) {
    if (parameter.use.stored && !parameter.isConst) outputs[input.regionOf(parameter)] = parameter.use;
  }
  const PastLaunch launch{std::make_shared<const LaunchInput>(input), place(), step};
  const Dim3 grid = shapeIn(&call_.arguments[1]);
  for (std::size_t i = 0; i < regions.size(); ++i) {
    LiveRegion& region = *regions[i];
    const Footprint::Use& use = footprint.uses[i];
    if (use.isChanged) region.unchangedCopy.reset();
    region.tookAtomics |= use.hasAtomics;
    if (use.isTouched && region.shortReader && region.shortReader->step != step) region.shortReader.reset();
    if (use.isTouched && !std::exchange(region.wasUsed, true) && !use.isChanged && checksAll() &&
        isRoundedDownFor(input, region, grid, shapeIn(&call_.arguments[4]))) {
      region.shortReader = launch;
    }
    const auto output = outputs.find(
        static_cast<int>(std::ranges::find(input.regions, region.address, &Region::address) - input.regions.begin()));
    region.wasOutput |= output != outputs.end();
    const bool isIdleOutput = !region.lastWriter && !kernel.usesAtomics && output != outputs.end();
    const bool isFollowed = region.produced || (region.isMappedByHost() && checksAll());
    if (isFollowed && !kernel.fromLibrary && (use.isChanged || isIdleOutput)) {
      const bool hadItsRest = region.lastWriter && region.lastWriter->begin >= use.stores.end;
      const bool hasMoreThanSums = use.storedBytes > volume(grid) * region.type.bytes;
      const bool mayBeShort = !hadItsRest && hasMoreThanSums && use.stores.begin == 0 && use.stores.end < region.size;
      region.lastWriter = {launch, use.stores.begin, use.stores.empty() ? use.stores.begin : use.stores.end,
                           mayBeShort && use.storedBytes < region.payload(),
                           output == outputs.end() ? PointerUse() : output->second};
    }
    if (region.kind == MemoryKind::registered && use.isChanged) {
      const Footprint::Range range =
          use.hasAtomics || use.stores.empty() ? Footprint::Range{0, region.size} : use.stores;
      guard_.lifted(region.address + range.begin, region.address + range.end, [&] {
        host_.write(region.address + range.begin, region.data.get() + range.begin, range.end - range.begin);
      });
    }
    if (region.hostMayUse() && !use.plainStores.empty()) {
      guard_.add(
          {ticket, region.address + use.plainStores.begin, region.address + use.plainStores.end, kernel.name, place()},
          region.isMappedByHost());
    }
  }
}

Task<int> Server::launch() {
  const Kernel& kernel = kernelAt(0);
  const KernelProgram& program = *kernel.module->program;
  Step step{Step::Kind::launch, place(), kernel.signature->name,
            static_cast<Count>(std::min<Word>(argument(8), INT32_MAX))};
  Scene& scene = step.scene = options_.scene;
  scene.kernel.file = program.sources[kernel.signature->place.file].path;
  scene.kernel.entry = program.entryOf(*kernel.signature);
  scene.block = shapeIn(&call_.arguments[4]);
  scene.setGrid(GridRule::byHand, shapeIn(&call_.arguments[1]));
  scene.sharedBytes = step.bytes;
  const Streams::Ticket ticket = streams_.submit(argument(9));
  const auto [position, isFirst] = journal_.add(step, site());
  if (isFirst && kernel.signature->fromLibrary) requireRunnable(program, *kernel.signature);

  LaunchInput input = inputOf(kernel);
  std::vector<LiveRegion*> regions = visibleRegions(input);
  // The driver's own memory, in which the blocks of a cooperative launch meet. It also keeps the list from being empty.
  LiveRegion workspace{
      {{kWorkspaceAddress, kWorkspaceBytes, zeroedArray<std::uint8_t>(kWorkspaceBytes)}, MemoryKind::variable, "grid"}};
  if (argument(10) != 0) input.launch.resident->gridWorkspace = workspace.address;
  if (argument(10) != 0 || regions.empty()) {
    const auto at = std::ranges::upper_bound(regions, workspace.address, {}, &LiveRegion::address) - regions.begin();
    regions.insert(regions.begin() + at, &workspace);
    input.regions.insert(input.regions.begin() + at, std::make_shared<const Region>(workspace));
  }
  input.kernel.binding = input.bind(scene.gridByHand, scene.block, step.bytes);

  const bool keepsInput = isFirst && (options_.keepsInputs || options_.keepsInputOf == journal_.launchCount());
  std::vector<std::shared_ptr<const Region>> snapshots(regions.size());
  Footprint footprint(regions, checksAll(), [&](int number) {
    if (keepsInput) snapshots[number] = snapshotOf(*regions[number]);
  });
  // Of all regions, those that it was given or has touched.
  const auto usedPart = [&](bool asBefore) {
    LaunchInput part{input.kernel, input.launch, {}, outputOf(regions, footprint)};
    part.kernel.binding = {};
    for (int i = 0; i < std::ssize(regions); ++i) {
      const bool isGiven = std::ranges::count(input.kernel.binding.parameters, i, &BoundParameter::buffer) > 0;
      const bool isLastChance = part.regions.empty() && i + 1 == std::ssize(regions);
      if (!isGiven && !footprint.uses[i].isTouched && !isLastChance) continue;
      part.regions.push_back(!asBefore                     ? input.regions[i]
                             : footprint.uses[i].isTouched ? snapshots[i]
                                                           : snapshotOf(*regions[i]));
    }
    for (const Parameter& parameter : kernel.signature->parameters) {
      const int number = input.regionOf(parameter);
      if (part.output == 0 && parameter.use.stored && number >= 0) part.output = regions[number]->address;
    }
    return part;
  };
  const auto keepInput = [&] {
    if (!keepsInput) return;
    const auto before = std::make_shared<const LaunchInput>(usedPart(true));
    if (std::ranges::count(before->regions, nullptr) == 0) journal_.stepAt(position)->input = before;
  };
  try {
    checkLaunch(kernel, step, input);
  } catch (const CallFailed&) {
    keepInput();
    throw;
  }
  // A GPU runs nothing after a fault, though the host does not know of it yet.
  if (std::ranges::any_of(unseen_, [](const Unseen& each) { return each.error != runtime::kSuccess; })) {
    keepInput();
    co_return runtime::kSuccess;
  }
  if (checksAll()) checkConstants(kernel);
  if (checksAll() && input.launch.isCooperative()) journal_.note("Cooperative launches are not checked for races."_t);

  ptx::Device device = input.device();
  const Watching watching{.checksAll = checksAll(), .first = [&] { return footprint.observer(); }};
  const KernelLaunch performed = co_await perform(input.kernel, input.launch, device, watching, stop_);
  const Trace trace = traceOf(scene, performed, device, programProvenance());
  const LaunchVerdict verdict = judgeLaunch(trace, input, heap_, place(), stop_);
  for (const Finding& finding : verdict.findings) {
    journal_.report(finding, kernel.signature->fromLibrary ? place().file : scene.kernel.file);
  }
  const LaunchInput used = usedPart(false);
  if (isFirst) {
    Step& first = *journal_.stepAt(position);
    first.figures = analyseWarps(trace, stop_);
    first.costs = verdict.costs;
    first.figures.kinds = std::vector<WarpKind>();
    // A launch need not write all of a buffer. Whether that was a mistake shows when the buffer is copied back.
    for (std::size_t i = 0; i < regions.size(); ++i) {
      const bool isPart = footprint.uses[i].storedBytes < regions[i]->payload();
      if (regions[i]->address == used.output && isPart) first.scene.kernel.allowed.insert(FindingCode::missed);
    }
  }
  keepInput();
  noteWrites(used, regions, footprint, ticket, position);
  const ptx::Result& result = performed.result;
  if (result.printedIsCut) journal_.note("A launch printed more than its buffer holds, so the rest is lost."_t);
  if (!result.printed.empty() || verdict.error != runtime::kSuccess) {
    unseen_.push_back({ticket, place(), result.printed, verdict.complaint, verdict.error});
  }
  // The driver too hands over what was printed when its buffer fills up.
  constexpr std::size_t kMostUnseen = 64;
  if (unseen_.size() > kMostUnseen && unseen_.front().error == runtime::kSuccess) {
    host_.print(runtime::Order::print, unseen_.front().printed);
    unseen_.pop_front();
  }
  co_return runtime::kSuccess;
}

}  // namespace gridlens
