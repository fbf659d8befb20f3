#pragma once

#include "app/model/cost/launch_cost.h"

namespace gridlens {

// As the JSON has it: memory, compute, shared, atomics, latency or launch.
std::string boundOf(Bottleneck bottleneck);
// "12.3 µs", "4.56 ms"
std::string millisecondsText(double milliseconds);
// "H100", or "T4 (published figures, not measured)"
Phrase gpuText(const std::string& title, FigureSource source);

// The estimate, the operations and the bytes.
Phrase estimateSentence(const LaunchCost& cost);
// What bounds the launch, and which line costs most.
Phrase boundSentence(const LaunchCost& cost);

}  // namespace gridlens
