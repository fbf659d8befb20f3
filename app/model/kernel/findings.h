#pragma once

#include "app/model/fix.h"
#include "app/model/kernel/run.h"
#include "app/model/thread_trace.h"
#include "app/model/warps.h"

// What the model's functions of the like names do when a Trace is that of a user's kernel.
namespace gridlens {

Analysis analyseKernel(const Trace& trace);
std::string kernelHeadline(const Trace& trace);
std::optional<Fix> findKernelFix(const Scene& scene, const Analysis& analysis, const Launcher& launch,
                                 const std::stop_token& stop);
WarpAnalysis analyseKernelWarps(const Trace& trace, const std::stop_token& stop);
std::vector<ThreadTrace> fetchKernelThreads(const Trace& trace, Count first, Count count);

}  // namespace gridlens
