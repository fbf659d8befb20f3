#pragma once

// What a launch would cost on a GPU. Every time here is an estimate, but for `measuredMs`.

#include <optional>

#include <array>
#include "app/model/cost/figure_source.h"
#include "app/model/finding.h"

namespace gridlens {

// What a launch can be held up by.
enum class Bottleneck : std::uint8_t {
  dram,
  l2,
  l1,
  shared,
  compute,
  atomics,
  latency,  // the warps wait, and too few others can run meanwhile
  blocks,   // starting them
  launch,   // what even an empty one takes
};
GRIDLENS_NAMES(Bottleneck, "dram", "l2", "l1", "shared", "compute", "atomics", "latency", "blocks", "launch")
inline constexpr std::size_t kBottlenecks = 9;

// The roofs of a roofline.
struct GpuRoofs {
  std::string name, title;
  FigureSource source = FigureSource::published;
  double floatGigaflops = 0, doubleGigaflops = 0, tensorGigaflops = 0;
  double dramGigabytesPerSecond = 0;
};

// Instructions and requests are those of warps.
struct CostCounts {
  Count flops = 0;        // of active lanes, an FMA as two
  Count doubleFlops = 0;  // of those
  Count tensorFlops = 0;  // likewise
  Count dramBytes = 0;
  Count l2Bytes = 0;
  Count instructions = 0;
  Count activeLanes = 0;  // summed over the instructions
  Count globalRequests = 0, globalSectors = 0;
  Count sharedRequests = 0, sharedPasses = 0;
  Count atomicRequests = 0;  // to either memory, and not among the above
  Count barriers = 0;
  Count divergentBranches = 0;
  Count blocks = 0;
  Count warpsPerSm = 0;  // at once, on an SM that has any
};

struct LineShare {
  FileLine place;
  double share = 0;  // all add up to 1
  Bottleneck mostly = Bottleneck::compute;
};

struct LaunchCost {
  GpuRoofs gpu;
  CostCounts counts;
  double estimateMs = 0;
  std::optional<double> measuredMs;  // on the GPU at hand, which need not be `gpu`
  Bottleneck bottleneck = Bottleneck::launch;
  std::array<double, kBottlenecks> milliseconds{};  // that each would take if it were the only one
  double waves = 0;                                 // how many times the blocks fill the GPU
  double busyMs = 0;                                // for which it leaves no room for a kernel of another stream
  std::vector<LineShare> lines;                     // the dearest first

  double millisecondsOf(Bottleneck which) const { return milliseconds.at(static_cast<std::size_t>(which)); }
  // Operations for each byte of DRAM. None if it touches no global memory.
  std::optional<double> intensity() const {
    if (counts.dramBytes == 0) return std::nullopt;
    return static_cast<double>(counts.flops) / static_cast<double>(counts.dramBytes);
  }
};

}  // namespace gridlens
