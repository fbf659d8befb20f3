#pragma once

#include "app/device/heap.h"
#include "app/device/program_run.h"
#include "app/model/kernel/launch.h"
#include "app/ptx/events.h"

namespace gridlens {

struct LaunchInput {
  KernelLaunch kernel;  // its program, signature and SM
  ptx::Launch launch;
  std::vector<std::shared_ptr<const Region>> regions;  // in order of address
  Word output = 0;                                     // the address of the one whose writes are judged
  bool followsAll = true;  // or else a picture has the coverage of only the output and the arguments

  // Into which the parameter points, if it is a pointer.
  int regionOf(const Parameter& parameter) const;
  const std::uint8_t* bytesOf(const Parameter& parameter) const;
  Word pointerOf(const Parameter& parameter) const;
  // By parameter, with 0 for any that is no whole number.
  std::vector<Count> wholeNumbers() const;
  // With a buffer for each region, in one row unless it is pitched, and nothing shown.
  Binding bind(Dim3 grid, Dim3 block, Count sharedBytes) const;
  ptx::Device device() const;
};

Provenance programProvenance();

}  // namespace gridlens
