// stream_race and missing_sync: work that nothing orders after earlier work, on the device or on the host.

#include <algorithm>

#include "app/base/text.h"
#include "app/device/state.h"
#include "app/device/stream_claims.h"
#include "app/device/trial.h"

namespace gridlens {
namespace {

using Touch = Footprint::Touch;

struct Work {
  Streams::Ticket ticket;
  FileLine place;
  Phrase name;
  std::shared_ptr<const PastLaunch> launch;  // null for a copy or a fill
};

// What a piece of work does to one region.
struct Access {
  std::shared_ptr<const Work> work;
  Touch touch;
  ByteRanges bytes;
  bool isExact = true;  // or else they are bytes that it may touch
};

// Whether the work changed any of these bytes of the region.
using Changes = std::function<bool(const ByteRanges&)>;

class OrderCheck final : public RunCheck {
 public:
  explicit OrderCheck(DeviceState& device) : device_(device) {}

  void transferred(const TransferEvent& transfer) override {
    const auto work = std::make_shared<const Work>(transfer.ticket, device_.place(),
                                                   transfer.isLibraryCall ? device_.function()
                                                   : transfer.fillValue   ? "the fill"_t
                                                                          : "the copy"_t);
    if (transfer.from.region) add(*transfer.from.region, {work, Footprint::read, transfer.from.bytes}, {});
    if (!transfer.to.region) return;
    add(*transfer.to.region, {work, Footprint::write, transfer.to.bytes}, [&](const ByteRanges& bytes) {
      return transfer.overwritten.empty() ||
             differ(transfer.overwritten.data(), transfer.to.bytes.front().begin, *transfer.to.region, bytes);
    });
  }

  void launched(const LaunchEvent& launch, std::vector<Finding>& /*findings*/) override {
    const auto work = std::make_shared<const Work>(launch.ticket, launch.launch->place(),
                                                   excerpt(launch.launch->name()), launch.launch);
    for (const LaunchEvent::Used& each : launch.used) {
      const Changes changes = [&](const ByteRanges& bytes) { return launch.changed(each, bytes); };
      for (const Touch touch : Footprint::kWritesFirst) {
        add(*each.region, {work, touch, launch.footprint.bytesOf(each.allocation, touch), launch.footprint.isExact()},
            changes);
      }
    }
  }

  void waited() override {
    const auto isOver = [&](const Access& access) { return device_.streams.isFinished(access.work->ticket); };
    for (auto next = unfinished_.begin(); next != unfinished_.end();) {
      auto& [address, accesses] = *next;
      if (std::erase_if(accesses, isOver) > 0) watchAgain(address);
      if (accesses.empty()) claims_.erase(address);
      next = accesses.empty() ? unfinished_.erase(next) : std::next(next);
    }
  }

  void released(LiveRegion& region) override {
    claims_.erase(region.address);
    if (unfinished_.erase(region.address) > 0 && region.hostMayUse()) {
      device_.host.unwatch(region.address, region.address + region.size);
    }
  }

  void hostAccessed(const runtime::HostAccess& access) override {
    const LiveRegion* region = device_.heap.find(access.address);
    if (!region || !unfinished_.contains(region->address)) return;
    const auto begin = static_cast<Count>(access.address - region->address);
    const ByteRanges bytes{{begin, begin + static_cast<Count>(std::min<Word>(access.bytes, region->size))}};
    std::vector<Access>& accesses = unfinished_[region->address];
    bool hasChanged = false;
    for (Access& earlier : accesses) {
      if (!mattersToHost(earlier) || (earlier.touch == Footprint::read && !access.writes)) continue;
      const bool isBeforeFunction = Streams::holds(device_.streams.pastOfFunctions(), earlier.work->ticket);
      if (isBeforeFunction && device_.streams.isInFunction()) {
        usedByFunction_.insert(region->address);
        continue;
      }
      if (overlapOf(earlier.bytes, bytes).empty()) continue;
      hasChanged |= !earlier.isExact;
      makeExact(earlier, *region);
      if (overlapOf(earlier.bytes, bytes).empty()) continue;
      reportHost(earlier, *region, isBeforeFunction);
      earlier.bytes.clear();
      hasChanged = true;
    }
    if (hasChanged) watchAgain(region->address);
  }

  void leftHostFunction() override {
    for (const Word address : std::exchange(usedByFunction_, {})) watchAgain(address);
  }

 private:
  // How many of a stream's last accesses a repeat is looked for among.
  static constexpr std::ptrdiff_t kRecent = 32;

  static bool mattersToHost(const Access& access) { return access.touch != Footprint::atomicUpdate; }

  // Thousands of streams that each have their own part of a buffer need not be compared with each other.
  bool mayHaveRival(const Region& region, ByteRange bytes, const StreamClaims::Claim& claim) const {
    const auto known = claims_.find(region.address);
    return known != claims_.end() && !known->second.rivalsOf(bytes.begin, bytes.end, claim, 1).empty();
  }

  void add(const LiveRegion& region, Access access, const Changes& changes) {
    const bool canRace = device_.streams.canRace();
    // Kernels in two streams may get the same bytes from malloc, one after the other.
    if (access.bytes.empty() || region.address == device_.kernelHeap.address) return;
    const ByteRange hull = hullOf(access.bytes);
    const StreamClaims::Claim claim{{access.work->ticket.stream}, access.touch};
    if (canRace && mayHaveRival(region, hull, claim)) {
      for (Access& earlier : unfinished_[region.address]) compare(earlier, access, region, changes);
    }
    if (device_.streams.isFinished(access.work->ticket)) return;
    claims_[region.address].add(hull.begin, hull.end, claim);
    watch(region, access);
    // What races with the first of two alike in a stream races with the second.
    std::vector<Access>& accesses = unfinished_[region.address];
    const auto isAlike = [&](const Access& other) {
      const bool isSameLaunch = access.isExact || (other.work->launch && other.work->place == access.work->place &&
                                                   other.work->launch->input.launch.parameters ==
                                                       access.work->launch->input.launch.parameters);
      return other.work->ticket.stream == access.work->ticket.stream && other.touch == access.touch &&
             other.bytes == access.bytes && (isSameLaunch || std::ssize(accesses) > kRecent);
    };
    const auto alike = std::find_if(accesses.end() - std::min(kRecent, std::ssize(accesses)), accesses.end(), isAlike);
    if (alike != accesses.end()) accesses.erase(alike);
    accesses.push_back(std::move(access));
  }

  void compare(Access& earlier, Access& later, const LiveRegion& region, const Changes& changes) {
    if (earlier.work == later.work || !Footprint::conflict(earlier.touch, later.touch)) return;
    const ByteRange hull = hullOf(earlier.bytes);
    if (hull.end <= later.bytes.front().begin || hull.begin >= later.bytes.back().end) return;
    // A launch that waited has ended after work that came later.
    const bool cameLater = earlier.work->ticket.number > later.work->ticket.number;
    if (cameLater || device_.streams.comesBefore(earlier.work->ticket, later.work->ticket.stream)) return;
    makeExact(earlier, region);
    const ByteRanges overlap = overlapOf(earlier.bytes, later.bytes);
    if (overlap.empty()) return;
    const bool isHarmless = earlier.touch == later.touch && !changes(overlap);
    reportRace(earlier, later, region, overlap.front().begin, isHarmless);
  }

  // A launch's loads are followed only once there are streams. Before that, it is run again when they matter.
  void makeExact(Access& access, const Region& region) const {
    if (std::exchange(access.isExact, true)) return;
    access.bytes = bytesTouched(*access.work->launch, region, access.touch, device_.stop);
  }

  void watch(const Region& region, const Access& access) const {
    constexpr std::size_t kMostPieces = 64;
    if (!region.hostMayUse() || !mattersToHost(access)) return;
    for (const ByteRange& range : access.bytes.size() > kMostPieces ? ByteRanges{hullOf(access.bytes)} : access.bytes) {
      device_.host.watch(region.address + range.begin, region.address + range.end, access.touch != Footprint::read);
    }
  }

  void watchAgain(Word address) {
    const LiveRegion* region = device_.heap.find(address);
    if (!region || !region->hostMayUse() || !unfinished_.contains(address)) return;
    device_.host.unwatch(address, address + region->size);
    for (const Access& access : unfinished_[address]) watch(*region, access);
  }

  void reportRace(const Access& earlier, const Access& later, const Region& region, Count offset,
                  bool isHarmless) const {
    const auto side = [](const Access& each) { return OneUse{each.work->name, each.work->place, each.touch}; };
    const bool hasLegacy =
        earlier.work->ticket.stream == runtime::kLegacyStream || later.work->ticket.stream == runtime::kLegacyStream;
    Finding finding{
        FindingCode::streamRace, "Two streams race for {0}"_t(region.title()),
        unorderedUses(offset / region.type.bytes, side(earlier), side(later)),
        (isHarmless ? "Both write the same values, so nothing is lost this time."_t : Phrase())
            .then(hasLegacy ? "A non-blocking stream and the default stream do not wait for each other."_t : Phrase())
            .then(
                "Put both in one stream, or record an event after the first and let the other stream wait for it with cudaStreamWaitEvent."_t)};
    if (isHarmless) finding.severity = Severity::warning;
    if (const auto& launch = later.work->launch ? later.work->launch : earlier.work->launch)
      finding.launch = launch->number;
    device_.journal.report(finding, {later.work->place, earlier.work->place});
  }

  void reportHost(const Access& earlier, const Region& region, bool mayHaveBeenTold) const {
    const Work& work = *earlier.work;
    const bool isRead = earlier.touch == Footprint::read;
    Finding finding{
        FindingCode::missingSync,
        (isRead ? "The host changes {0} too early"_t : "The host uses {0} too early"_t)(region.title()),
        (isRead
             ? "At {0}, {1} from {2} may still be reading it."_t
             : "At {0}, {1} from {2} may still be writing it."_t)(device_.place().text(), work.name, work.place.text()),
        "The call returns before the work is done. Wait first, with cudaDeviceSynchronize() or for its stream."_t};
    if (mayHaveBeenTold) {
      finding.severity = Severity::warning;
      finding.why = "A host function in that stream is no wait, unless this thread waits for word from it."_t;
    }
    if (work.launch) finding.launch = work.launch->number;
    device_.journal.report(finding, {device_.place(), work.place});
  }

  DeviceState& device_;
  std::map<Word, std::vector<Access>> unfinished_;  // by region, oldest first
  std::map<Word, StreamClaims> claims_;             // on their hulls, and of some that are over
  std::set<Word> usedByFunction_;
};

}  // namespace

std::unique_ptr<RunCheck> run_checks::order(DeviceState& device) { return std::make_unique<OrderCheck>(device); }

}  // namespace gridlens
