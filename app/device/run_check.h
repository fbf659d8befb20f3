#pragma once

// The checks that follow a host from call to call. Each has a file in app/device/checks and a row in the table.

#include "app/device/footprint.h"
#include "app/device/host.h"
#include "app/device/launch_input.h"
#include "app/device/streams.h"

namespace gridlens {

// A launch that has run, with the memory as it is now.
struct PastLaunch {
  LaunchInput input;  // with the regions that it was given or has touched
  Scene scene;
  CallSite site;
  std::optional<std::size_t> number;  // as Step::launch

  FileLine place() const { return site.place(); }
  const std::string& name() const { return input.kernel.signature->name; }
  // The position in `input.regions` of one that it has.
  int numberOf(const Region& region) const;
  // Says in the finding that it belongs to this launch.
  void sign(Finding& finding) const;
};

struct LaunchEvent {
  struct Used {
    LiveRegion* region;
    int allocation;  // in the trace
    const Footprint::Use* use;
  };

  std::shared_ptr<const PastLaunch> launch;
  Streams::Ticket ticket;
  const Trace& trace;
  const Footprint& footprint;
  std::vector<Used> used;  // as the launch's regions

  // The launch with the memory that it found.
  PastLaunch asItStarted() const;
  bool changed(const Used& memory, const ByteRanges& bytes) const;
};

// Whether any of these bytes of the region are not as in `before`, which holds those from `start` on.
bool differ(const std::uint8_t* before, Count start, const Region& region, const ByteRanges& bytes);

// One side of a race between two pieces of work.
struct OneUse {
  Phrase work;
  FileLine place;
  Footprint::Touch touch;
};
Phrase unorderedUses(Count element, const OneUse& earlier, const OneUse& later);

// A copy or a fill.
struct TransferEvent {
  struct End {
    LiveRegion* region = nullptr;  // null for the host's pageable memory
    ByteRanges bytes;
  };

  End to, from;
  std::optional<int> fillValue;
  Streams::Ticket ticket;
  bool hostWaits = false;
  // The destination's bytes from the first to the last, as they were. Only where streams can race.
  ptx::Bytes overwritten;
  bool isLibraryCall = false;  // what one reads of a region, or what it writes: the other end is empty

  bool reachesHost() const {
    return !isLibraryCall && from.region && !from.region->hostMayUse() && (!to.region || to.region->hostMayUse());
  }
};

class RunCheck {
 public:
  virtual ~RunCheck() = default;

  virtual void allocated(LiveRegion& /*region*/) {}
  virtual void released(LiveRegion& /*region*/) {}
  // Before the host has waited for it.
  virtual void transferred(const TransferEvent& /*transfer*/) {}
  // For each core of a launch whose allocations are these regions. It may give null.
  virtual std::unique_ptr<ptx::Observer> observer(const std::vector<LiveRegion*>& /*regions*/) { return nullptr; }
  // It may change the launch's own findings, which have not been reported yet.
  virtual void launched(const LaunchEvent& /*launch*/, std::vector<Finding>& /*findings*/) {}
  virtual void waited() {}
  virtual void hostAccessed(const runtime::HostAccess& /*access*/) {}
  virtual void leftHostFunction() {}
  // With no exit code if it did not end by itself.
  virtual void ended(std::optional<int> /*exitCode*/) {}
};

struct DeviceState;

namespace run_checks {
#define GRIDLENS_DECLARE(code, name, severity, ofLaunch, ofRun) std::unique_ptr<RunCheck> ofRun(DeviceState& device);
GRIDLENS_CHECKS(GRIDLENS_DECLARE)
#undef GRIDLENS_DECLARE
}  // namespace run_checks

}  // namespace gridlens
