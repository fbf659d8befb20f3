#include "app/device/launch_job.h"

#include <algorithm>

#include "app/base/slices.h"
#include "app/base/text.h"
#include "app/device/launch_verdict.h"
#include "app/device/perform.h"

namespace gridlens {
namespace {

// The driver too hands over what was printed when its buffer fills up.
constexpr std::size_t kMostUnseen = 64;
// Of one kernel, these are searched in full for undefined values: the first few launches, and the first of each step.
constexpr Count kLaunchesInFull = 2;
constexpr Count kShapesInFull = 64;

// Of the regions that a launch has written, the one with the most stores; or else one that it could have written.
Word outputOf(const LaunchJob& job, const std::vector<LaunchEvent::Used>& used) {
  const auto weight = [](const LaunchEvent::Used& each) {
    return each.use->storedBytes + (each.use->isChanged ? 1 : 0);
  };
  const auto most = std::ranges::max_element(used, {}, weight);
  if (most != used.end() && most->use->isChanged) return most->region->address;
  for (const Parameter& parameter : job.kernel->signature->parameters) {
    const int number = job.input.regionOf(parameter);
    if (parameter.use.stored && number >= 0) return job.regions[number]->address;
  }
  return 0;
}

// Of all regions, those that it was given or has touched, and at least one if there are any.
std::vector<LaunchEvent::Used> usedRegions(const LaunchJob& job, const Footprint& footprint) {
  std::vector<LaunchEvent::Used> used;
  for (int i = 0; i < std::ssize(job.regions); ++i) {
    const bool isGiven = std::ranges::count(job.input.kernel.binding.parameters, i, &BoundParameter::buffer) > 0;
    const bool isOnlyOne = used.empty() && i + 1 == std::ssize(job.regions);
    if (isGiven || footprint.useOf(i).isTouched() || isOnlyOne)
      used.push_back({job.regions[i], i, &footprint.useOf(i)});
  }
  return used;
}

PastLaunch pastOf(const LaunchJob& job, const std::vector<LaunchEvent::Used>& used) {
  PastLaunch past{{job.input.kernel, job.input.launch, {}, outputOf(job, used)}, job.scene, job.site, job.number};
  past.input.kernel.binding = {};
  for (const LaunchEvent::Used& each : used) past.input.regions.push_back(std::make_shared<const Region>(*each.region));
  return past;
}

// Launches share the copy of a region that has not changed between them. Null once the copies have grown too large.
std::shared_ptr<const Region> keptCopy(DeviceState& device, LiveRegion& live, const Region& before) {
  std::shared_ptr<const Region> copy = live.unchangedCopy.lock();
  if (copy && !live.hostMayUse() && copy->type == live.type) return copy;
  device.keptInputBytes += live.size;
  if (device.keptInputBytes > device.options.memoryBytes / 4) return nullptr;
  live.unchangedCopy = copy = std::make_shared<const Region>(before.copy());
  return copy;
}

bool keepsInput(const DeviceOptions& options, const LaunchJob& job) {
  return job.number && (options.keepsInputs || options.keepsInputOf == *job.number);
}

void keepInput(DeviceState& device, PastLaunch before, const std::vector<LaunchEvent::Used>& used) {
  for (std::size_t i = 0; i < used.size(); ++i) {
    before.input.regions[i] = keptCopy(device, *used[i].region, *before.input.regions[i]);
    if (!before.input.regions[i]) return;
  }
  before.input.launch.limits.time.reset();
  device.journal.launch(before.number)->input = std::make_shared<const LaunchInput>(std::move(before.input));
}

void noteFigures(Step& step, const LaunchEvent& event, const LaunchVerdict& verdict, const std::stop_token& stop) {
  step.figures = analyseWarps(event.trace, stop);
  step.figures.kinds = std::vector<WarpKind>();
  step.costs = verdict.costs;
  if (event.trace.kernel->cost) step.cost = *event.trace.kernel->cost;
  // A launch need not write all of a buffer. Whether that was a mistake shows when the buffer reaches the host.
  for (const LaunchEvent::Used& each : event.used) {
    const bool isPart = each.use->storedBytes < each.region->payload();
    if (each.region->address == event.launch->input.output && isPart)
      step.scene.checks.allowed.insert(FindingCode::missed);
  }
}

// The host keeps the pages of registered memory, so a kernel has worked on a copy.
void writeBack(Host& host, const LiveRegion& region, const Footprint::Use& use) {
  const ByteRange range = use.hasAtomics || use.stores.empty() ? ByteRange{0, region.size} : use.stores;
  host.write({region.address + range.begin, static_cast<Word>(range.size())}, region.data.get() + range.begin);
}

void leaveForHost(DeviceState& device, const LaunchJob& job, const ptx::Result& result, const LaunchVerdict& verdict) {
  if (result.printedIsCut) device.journal.note("A launch printed more than its buffer holds, so the rest is lost."_t);
  if (!result.printed.empty() || verdict.error != runtime::kSuccess) {
    device.unseen.push_back({job.ticket, job.site.place(), result.printed, verdict.complaint, verdict.error});
  }
  if (device.unseen.size() > kMostUnseen && device.unseen.front().error == runtime::kSuccess) {
    device.host.print(device.unseen.front().printed, {});
    device.unseen.pop_front();
  }
}

void advanceClock(DeviceState& device, const LaunchJob& job, const Trace& trace) {
  const LaunchCost* cost = trace.kernel->cost.get();
  device.clock.kernel(job.ticket,
                      device.spanOf(TimeSpan::Kind::launch, job.kernel->signature->name, job.site, job.position),
                      cost ? cost->estimateMs : device.gpu->launchUs / 1000, cost ? cost->busyMs : 0);
}

void tellChecks(DeviceState& device, const LaunchEvent& event, std::vector<Finding> findings) {
  for (const auto& check : device.checks) check->launched(event, findings);
  for (const Finding& finding : findings) device.journal.report(finding);
}

// `rerun` has the launch, its trace and its footprint. `before` is empty unless it may be remembered.
void conclude(DeviceState& device, const LaunchJob& job, Rerun rerun, const Repeats::Copies& before,
              const LaunchControl& control) {
  const std::shared_ptr<const Trace> trace = rerun.trace;
  const std::shared_ptr<const Footprint> footprint = rerun.footprint;
  const std::vector<LaunchEvent::Used> used = usedRegions(job, *footprint);
  const LaunchEvent event{std::make_shared<const PastLaunch>(pastOf(job, used)), job.ticket, *trace, *footprint, used};
  const LaunchVerdict verdict = judgeLaunch(device, job.input, event, control.blockedCall);
  Step* const step = device.journal.launch(job.number);
  if (job.isFirst) noteFigures(*step, event, verdict, device.stop);
  // Of a step's repeats, the window is to show the one that went wrong.
  const auto isNewFault = [&](const Finding& finding) { return finding.isFault() && device.journal.isNew(finding); };
  if (keepsInput(device.options, job) && (job.isFirst || std::ranges::any_of(verdict.findings, isNewFault))) {
    keepInput(device, event.asItStarted(), used);
  }
  tellChecks(device, event, verdict.findings);
  if (std::vector<Finding> none; job.family) job.family->launched(event, none);
  for (const auto& [region, allocation, use] : used) {
    if (!use->isChanged) continue;
    region->unchangedCopy.reset();
    if (region->kind == MemoryKind::registered) writeBack(device.host, *region, *use);
  }
  const ptx::Result& result = trace->kernel->result;
  leaveForHost(device, job, result, verdict);
  advanceClock(device, job, *trace);
  const bool isRepeatable = !control.hasWaited && device.running.isAlone() && !job.workspace && !job.family &&
                            result.complete && result.faults.empty() &&
                            std::ranges::none_of(verdict.findings, &Finding::isFault);
  rerun.findings = verdict.findings;
  device.repeats.remember(event, before, isRepeatable ? std::optional(std::move(rerun)) : std::nullopt);
}

// The memory already is as the launch would leave it.
void concludeAgain(DeviceState& device, const LaunchJob& job, const Rerun& rerun) {
  std::vector<LaunchEvent::Used> used;
  used.reserve(rerun.memory.size());
  for (const Rerun::Memory& each : rerun.memory)
    used.push_back({device.heap.find(each.before->address), each.allocation, &rerun.footprint->useOf(each.allocation)});
  tellChecks(device,
             {std::make_shared<const PastLaunch>(pastOf(job, used)), job.ticket, *rerun.trace, *rerun.footprint, used},
             rerun.findings);
  leaveForHost(device, job, rerun.trace->kernel->result, {});
  advanceClock(device, job, *rerun.trace);
}

}  // namespace

void skipLaunch(DeviceState& device, const LaunchJob& job) {
  if (device.options.drawing) device.drawn = {job.input.kernel, job.input.device()};
  if (!job.isFirst || !keepsInput(device.options, job)) return;
  const Footprint nothing(job.input.device(), Footprint::Detail::none);
  const std::vector<LaunchEvent::Used> given = usedRegions(job, nothing);
  keepInput(device, pastOf(job, given), given);
}

Task<Done> runLaunch(DeviceState& device, LaunchJob job, std::shared_ptr<LaunchControl> control) {
  using Detail = Footprint::Detail;
  // A GPU runs nothing after a fault, though the host does not know of it yet.
  if (std::ranges::any_of(device.unseen, [](const UnseenLaunch& each) { return each.error != runtime::kSuccess; })) {
    skipLaunch(device, job);
    co_return Done();
  }
  ptx::Device memory = job.input.device();
  ptx::Launch launch = job.input.launch;
  Watching watching{.checksAll = device.checksAll(), .keepsInput = keepsInput(device.options, job)};
  watching.isRepeat = job.kernel->launches > (job.isFirst ? kShapesInFull : kLaunchesInFull);
  if (device.options.drawing) {
    watching.followed = device.options.drawing->followed;
    KernelLaunch performed = co_await perform(job.input.kernel, launch, memory, watching, device.stop);
    device.drawn = {std::move(performed), memory};
    co_return Done();
  }
  const Detail detail = !device.checksAll()                      ? Detail::none
                        : device.streams.canRace() || job.family ? Detail::everyByte
                                                                 : Detail::outline;
  const bool mayReplay = !job.isFirst && !job.family && device.running.isAlone();
  if (const Rerun* known = mayReplay ? device.repeats.replay(launch, detail == Detail::everyByte) : nullptr) {
    concludeAgain(device, job, *known);
    co_return Done();
  }
  const Repeats::Copies before = job.family ? Repeats::Copies() : device.repeats.prepare(*job.kernel->signature);
  launch.goesOn = [control](ptx::Waiting waiting) {
    control->waiting = waiting;
    control->hasWaited |= waiting != ptx::Waiting::no;
    return !control->blockedCall;
  };
  const auto footprint = std::make_shared<Footprint>(memory, detail);
  watching.first = [&] {
    ptx::Observers observers;
    observers.push_back(footprint->observer());
    for (const auto& check : device.checks) {
      if (auto observer = check->observer(job.regions)) observers.push_back(std::move(observer));
    }
    if (auto observer = job.family ? job.family->observer(job.regions) : nullptr)
      observers.push_back(std::move(observer));
    return observers;
  };
  const KernelLaunch performed = co_await perform(job.input.kernel, launch, memory, watching, device.stop);
  const auto trace = std::make_shared<const Trace>(traceOf(job.scene, performed, memory, programProvenance()));
  conclude(device, job, {job.input.launch, trace, footprint}, before, *control);
  co_return Done();
}

}  // namespace gridlens
