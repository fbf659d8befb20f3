#pragma once

#include "app/model/kernel/launch.h"
#include "app/program/heap.h"
#include "app/ptx/events.h"

namespace gridlens {

struct LaunchInput {
  KernelLaunch kernel;  // its program, signature and SM
  ptx::Launch launch;
  std::vector<std::shared_ptr<const Region>> regions;  // in order of address, and at least one
  Word output = 0;                                     // the address of the one whose writes are judged

  // Into which the parameter points, if it is a pointer.
  int regionOf(const Parameter& parameter) const;
  const std::uint8_t* bytesOf(const Parameter& parameter) const;
  // With a buffer for each region, in one row unless it is pitched, and nothing shown.
  Binding bind(Dim3 grid, Dim3 block, Count sharedBytes) const;
  ptx::Device device() const;
};

Provenance programProvenance();

// The rows, in bytes, of a region that the program has padded by hand, as the kernel's pitch, width and height tell.
std::optional<BufferShape> paddedRows(const LaunchInput& input, const Region& region);
// How to draw a buffer that is not pitched: by the sizes among the arguments, or by how far apart threads access it.
BufferShape shapeByArguments(const LaunchInput& input, const Buffer& buffer, int number);
std::optional<BufferShape> shapeByAccesses(const Trace& trace, int number);
BufferShape shapeOfRows(Count elements, Count rowLength, Count channels = 1);

}  // namespace gridlens
