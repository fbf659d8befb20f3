#pragma once

// What the host must know of cuda_benchmarks.cu.

namespace gridlens {

// Every turn of a benchmark's loop does its step this many times.
constexpr int kStepsPerTurn = 16;
// Independent chains of steps in each thread of a rate_ kernel. A latency_ kernel has one.
constexpr int kRateChains = 4;

}  // namespace gridlens
