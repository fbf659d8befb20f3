#include "app/device/family.h"

#include "app/base/text.h"
#include "app/device/launches.h"
#include "app/device/parent_record.h"
#include "app/device/stream_claims.h"
#include "app/ptx/narrow_pointers.h"

namespace gridlens {
namespace {

using Child = ParentRecord::Child;
using Touch = Footprint::Touch;

// A launch that has run, and whose children have not all ended.
struct Parent {
  const Child& running() const { return record.children[started - 1]; }
  bool isDone() const { return started == record.children.size(); }

  ParentRecord record;
  KernelLaunch kernel;
  std::size_t started = 0;
  StreamClaims claims;
};

std::array<Word, 3> streamOf(const Child& child) {
  const Word within = child.stream == ptx::kStreamOfThread ? child.thread
                      : child.stream == ptx::kOwnStream    ? child.time
                                                           : 0;
  return {child.stream, static_cast<Word>(child.ofBlock), within};
}

// Hands out the launches of a family, and finds the races among them.
class Family final : public RunCheck {
 public:
  Family(DeviceState& device, const LaunchJob& first)
      : device_(device), module_(*first.kernel->module), ticket_(first.ticket) {}

  void prepare(LaunchJob& job) {
    job.family = this;
    isParent_ = job.kernel->launchesKernels;
    record_ = {};
  }

  std::unique_ptr<ptx::Observer> observer(const std::vector<LiveRegion*>& regions) override {
    if (!isParent_) return nullptr;
    std::vector<Word> addresses;
    if (device_.checksAll()) std::ranges::transform(regions, std::back_inserter(addresses), &LiveRegion::address);
    return record_.observer(addresses);
  }

  void launched(const LaunchEvent& event, std::vector<Finding>& /*findings*/) override {
    for (const LaunchEvent::Used& used : event.used) {
      // Two launches may get the same bytes from malloc, one after the other.
      if (!device_.checksAll() || used.region->address == device_.kernelHeap.address) continue;
      for (const Touch touch : Footprint::kWritesFirst) {
        const ByteRanges bytes = event.footprint.bytesOf(used.allocation, touch);
        for (Parent& parent : parents_) {
          if (parent.running().stream == ptx::kTailStream) continue;
          compareWithParent(event, used, bytes, touch, parent);
          compareWithSiblings(event, used, bytes, touch, parent);
        }
      }
    }
    if (!record_.children.empty()) adopt(event);
  }

  // Nothing once all have run.
  std::optional<LaunchJob> next() {
    while (!parents_.empty()) {
      Parent& parent = parents_.back();
      if (parent.isDone()) {
        parents_.pop_back();
        continue;
      }
      ++parent.started;
      std::optional<LaunchJob> job = take(parent);
      // Nothing can race with the last tail launch, so a long chain of them takes no room.
      if (parent.isDone() && parent.running().stream == ptx::kTailStream) parents_.pop_back();
      if (job) return job;
    }
    return std::nullopt;
  }

 private:
  // A parent is pending until its children have ended.
  bool reportTooDeep(const std::vector<FileLine>& places) const {
    if (std::ssize(parents_) < mostPending()) return false;
    device_.journal.report({FindingCode::launchRefused, "Kernels launch each other too deeply"_t,
                            "At {0}, the launches are nested {1} deep, which is as many as may be pending."_t(
                                places.front().text(), grouped(mostPending())),
                            "Stop at some depth, or launch into cudaStreamTailLaunch."_t},
                           places);
    return true;
  }

  // On an H100, one thread's loop goes no faster than its children end. Of more threads than that, the rest fail.
  void reportTooMany(const std::vector<FileLine>& places) const {
    if (std::ssize(record_.children) <= mostPending()) return;
    std::set<std::pair<Count, std::uint32_t>> threads;
    for (const Child& child : record_.children) threads.emplace(child.ofBlock, child.thread);
    if (threads.size() == 1) return;
    const Finding finding{FindingCode::launchRefused, "On a GPU, some of these launches may fail"_t,
                          "At {0}, one grid makes {1} launches, and {2} may be pending."_t(
                              places.front().text(), grouped(std::ssize(record_.children)), grouped(mostPending())),
                          "Raise cudaLimitDevRuntimePendingLaunchCount, or launch fewer and larger grids."_t};
    device_.journal.report(std::ssize(threads) > mostPending() ? finding : asWarning(finding), places);
  }

  Count mostPending() const {
    return static_cast<Count>(
        std::clamp<Word>(device_.limits.pendingLaunches, runtime::kUsualPendingLaunches, INT32_MAX));
  }

  void adopt(const LaunchEvent& event) {
    record_.sort();
    const std::vector<FileLine> places = event.trace.kernel->placesOf(record_.children.front().site);
    if (reportTooDeep(places)) return parents_.clear();
    reportTooMany(places);
    if (record_.isCut) {
      device_.journal.note("Only the first {0} accesses of {1} were compared with those of its children."_t(
          grouped(ParentRecord::kMostAccesses), excerpt(event.launch->name())));
    }
    parents_.push_back({std::exchange(record_, {}), event.launch->input.kernel});
  }

  std::optional<LaunchJob> take(const Parent& parent) {
    const Child& child = parent.running();
    const CallSite site{parent.kernel.placesOf(child.site)};
    if (!child.entry)
      throw BadInput("{0}: no linked file defines the kernel that is launched here."_t(site.place().text()));
    try {
      LaunchJob job = takeLaunch(device_, module_.kernels[*child.entry], site, ticket_,
                                 {child.grid, child.block, child.dynamicSharedBytes, child.parameters, false, true});
      if (!reportPrivatePointer(job)) return job;
    } catch (const CallFailed&) {  // NOLINT(bugprone-empty-catch): it has been reported, and the thread had its error
    }
    return std::nullopt;
  }

  bool reportPrivatePointer(const LaunchJob& job) {
    for (const Parameter& parameter : job.kernel->signature->parameters) {
      if (!parameter.isPointer) continue;
      const Word pointer = job.input.pointerOf(parameter);
      const auto window = static_cast<ptx::Window>(
          (device_.options.pointerBytes == 8 ? pointer : ptx::widenPointer(pointer)) >> ptx::kWindowShift);
      if (window != ptx::Window::shared && window != ptx::Window::local) continue;
      device_.journal.report(
          {FindingCode::invalidPointer, "A child kernel gets a pointer to its parent's own memory"_t,
           "At {0}, {1} points to a local or __shared__ variable."_t(job.site.place().text(), parameter.name),
           "A child can use only global memory. Pass the value, or store it there first."_t},
          job.site.lines);
      device_.unseen.push_back({ticket_, job.site.place(), {}, {}, runtime::kIllegalAddress});
      return true;
    }
    return false;
  }

  void compareWithParent(const LaunchEvent& event, const LaunchEvent::Used& used, const ByteRanges& bytes, Touch touch,
                         const Parent& parent) {
    const Word start = used.region->address;
    for (const ByteRange& range : bytes) {
      const auto access = parent.record.firstRaceWith(parent.running(), start + range.begin, start + range.end, touch);
      if (!access) continue;
      report(
          event, used, touch, bytes,
          {access->address, &parent.kernel.signature->name, parent.kernel.placesOf(access->site).front(),
           access->touch},
          "A child sees only what its thread did before the launch, or its block before a __syncthreads(). Its parent never waits for it: use its results in a launch into cudaStreamTailLaunch."_t);
    }
  }

  // With what the ancestor's other streams have done.
  void compareWithSiblings(const LaunchEvent& event, const LaunchEvent::Used& used, const ByteRanges& bytes,
                           Touch touch, Parent& parent) {
    const Word start = used.region->address;
    const StreamClaims::Claim claim{streamOf(parent.running()), touch, &event.launch->name(),
                                    &*places_.insert(event.launch->place()).first};
    std::vector<std::pair<StreamClaims::Rival, ByteRanges>> overlaps;  // by the rival's line and touch
    for (const ByteRange& range : bytes) {
      for (const StreamClaims::Rival& rival : parent.claims.rivalsOf(start + range.begin, start + range.end, claim)) {
        auto same = std::ranges::find_if(overlaps, [&](const auto& known) {
          return known.first.claim.touch == rival.claim.touch && known.first.claim.place == rival.claim.place;
        });
        if (same == overlaps.end()) same = overlaps.insert(same, {rival, {}});
        same->second.push_back({static_cast<Count>(rival.begin - start), static_cast<Count>(rival.end - start)});
      }
      parent.claims.add(start + range.begin, start + range.end, claim);
    }
    for (const auto& [first, overlap] : overlaps) {
      report(event, used, touch, overlap, {first.begin, first.claim.kernel, *first.claim.place, first.claim.touch},
             "Children run in order only if one block launches them into one stream."_t);
    }
  }

  struct OtherUse {
    Word address;
    const std::string* kernel;
    FileLine place;
    Touch touch;
  };

  void report(const LaunchEvent& event, const LaunchEvent::Used& used, Touch touch, const ByteRanges& overlap,
              const OtherUse& other, const Phrase& why) {
    const Region& region = *used.region;
    const FileLine place = event.launch->place();
    Finding finding{FindingCode::streamRace, "A child kernel races for {0}"_t(region.title())};
    finding.addPlaces({place, other.place});
    if (!device_.journal.isNew(finding)) return;
    finding.where = unorderedUses(static_cast<Count>(other.address - region.address) / region.type.bytes,
                                  {excerpt(*other.kernel), other.place, other.touch},
                                  {excerpt(event.launch->name()), place, touch});
    finding.why = why;
    if (touch == other.touch && !event.changed(used, overlap)) {
      finding.severity = Severity::warning;
      finding.why = "Both write the same values, so nothing is lost this time."_t.then(why);
    }
    finding.launch = event.launch->number;
    device_.journal.report(finding);
  }

  DeviceState& device_;
  LoadedModule& module_;
  Streams::Ticket ticket_;
  std::deque<Parent> parents_;  // the host's launch first
  std::set<FileLine> places_;   // which claims point to
  // Of the launch that runs.
  bool isParent_ = false;
  ParentRecord record_;
};

}  // namespace

Task<Done> runFamily(DeviceState& device, LaunchJob job, std::shared_ptr<LaunchControl> control) {
  Family family(device, job);
  for (std::optional<LaunchJob> next = std::move(job); next; next = family.next()) {
    family.prepare(*next);
    co_await runLaunch(device, std::move(*next), control);
    if (Device::Clock::now() >= device.deadline) break;
    co_yield TaskProgress{"Running the kernel…"_t};
  }
  co_return Done();
}

}  // namespace gridlens
