#pragma once

// A GPU as the cost model sees it. docs/cost.md says how each figure is measured.

#include <array>

#include "app/model/cost/figure_source.h"
#include "app/model/hardware/multiprocessor.h"
#include "app/model/limits.h"
#include "app/ptx/work_kind.h"

namespace gridlens {

// Each member, and its name in the file. Cycles are those of one SM; other rates are of the whole GPU.
#define GRIDLENS_GPU_FIGURES(ROW)                                     \
  ROW(multiprocessors, "multiprocessors")                             \
  ROW(gigahertz, "clock_ghz")                                         \
  ROW(tensorTeraflops, "tensor_tflops")                               \
  ROW(dramRate, "dram_gb_per_s")                                      \
  ROW(dramPairRate, "dram_sector_pairs_per_ns")                       \
  ROW(dramLatency, "dram_latency_cycles")                             \
  ROW(l2Megabytes, "l2_usable_mb")                                    \
  ROW(l2LoadRate, "l2_load_gb_per_s")                                 \
  ROW(l2LoadLineRate, "l2_load_lines_per_ns")                         \
  ROW(l2StoreRate, "l2_store_gb_per_s")                               \
  ROW(l2StoreLineRate, "l2_store_lines_per_ns")                       \
  ROW(l2RateOfOneSm, "l2_load_gb_per_s_of_one_sm")                    \
  ROW(l2Latency, "l2_latency_cycles")                                 \
  ROW(l1Kilobytes, "l1_usable_kb")                                    \
  ROW(l1RequestCycles, "l1_request_cycles")                           \
  ROW(l1LineCycles, "l1_line_cycles")                                 \
  ROW(l1Latency, "l1_latency_cycles")                                 \
  ROW(sharedPassCycles, "shared_pass_cycles")                         \
  ROW(sharedVectorCycles, "shared_vector_cycles")                     \
  ROW(sharedLatency, "shared_latency_cycles")                         \
  ROW(sharedAtomicCycles, "shared_atomic_cycles")                     \
  ROW(sharedFloatAtomicCycles, "shared_float_atomic_cycles")          \
  ROW(sharedFloatAtomicLatency, "shared_float_atomic_latency_cycles") \
  ROW(atomicIntegerNs, "atomic_one_integer_ns")                       \
  ROW(atomicFloatNs, "atomic_one_float_ns")                           \
  ROW(atomicLineNs, "atomic_one_line_ns")                             \
  ROW(atomicLinesInTurn, "atomic_lines_in_turn")                      \
  ROW(atomicRate, "atomic_sectors_per_ns")                            \
  ROW(blockNs, "block_start_ns")                                      \
  ROW(blockLatency, "block_latency_cycles")                           \
  ROW(launchUs, "launch_us")                                          \
  ROW(callUs, "call_us")                                              \
  ROW(eventUs, "event_us")                                            \
  ROW(waitUs, "wait_us")                                              \
  ROW(copyUs, "copy_us")                                              \
  ROW(pinnedInRate, "pinned_in_gb_per_s")                             \
  ROW(pinnedOutRate, "pinned_out_gb_per_s")                           \
  ROW(pageableInRate, "pageable_in_gb_per_s")                         \
  ROW(pageableOutRate, "pageable_out_gb_per_s")

struct GpuModel {
  // Of one warp's instruction, in cycles.
  struct Timing {
    double cycles = 0;   // for which it keeps a full SM busy
    double latency = 0;  // until one that needs its result can start
  };

  std::string name;   // "h100"
  std::string title;  // "H100"
  FigureSource source = FigureSource::published;
  std::string origin;  // where its figures were measured or published, for whoever reads the file
  Multiprocessor sm;
#define GRIDLENS_MEMBER(member, key) double member = 0;
  GRIDLENS_GPU_FIGURES(GRIDLENS_MEMBER)
#undef GRIDLENS_MEMBER
  std::array<Timing, ptx::kTimedKinds> timings{};

  const Timing& timingOf(ptx::WorkKind kind) const { return timings.at(static_cast<std::size_t>(kind)); }
  // Operations in a nanosecond, if all are FMAs of this kind.
  double peakGigaflops(ptx::WorkKind kind) const {
    return 2.0 * kWarpSize * multiprocessors * gigahertz / timingOf(kind).cycles;
  }
};

}  // namespace gridlens
