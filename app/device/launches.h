#pragma once

#include "app/device/launch_job.h"

namespace gridlens {

struct LaunchRequest {
  ptx::Extent grid, block;
  Word sharedBytes;
  ptx::Bytes parameters;
  bool isCooperative;
  bool isFromKernel = false;
};

// Writes a launch into the journal and finds its memory. If CUDA would refuse it, this reports that and throws
// CallFailed.
LaunchJob takeLaunch(DeviceState& device, LoadedKernel& kernel, const CallSite& site, Streams::Ticket ticket,
                     const LaunchRequest& request);

}  // namespace gridlens
