#pragma once

#include "app/device/state.h"

namespace gridlens {

// A launch that the device has taken. It outlives its call if the kernel waits for the host.
struct LaunchJob {
  LoadedKernel* kernel;
  CallSite site;
  Streams::Ticket ticket;
  LaunchInput input;  // with every region that the kernel can see
  Scene scene;
  std::vector<LiveRegion*> regions;  // those of the input
  std::unique_ptr<LiveRegion> workspace;
  std::optional<std::size_t> number;  // as Step::launch
  bool isFirst = false;               // of its step
  std::size_t position = 0;           // of that step, as in Journal::Entry
  RunCheck* family = nullptr;         // for a kernel that launches others, and for those
};

// Runs it, reports what is wrong with it, and tells the checks.
Task<Done> runLaunch(DeviceState& device, LaunchJob job, std::shared_ptr<LaunchControl> control);
// For one that does not run: it can still be drawn.
void skipLaunch(DeviceState& device, const LaunchJob& job);

}  // namespace gridlens
