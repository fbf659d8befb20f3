#pragma once

// What comes before and after the GPU repeats a user's launch that the CPU has checked.

#include "app/engine/ptx_gpu.h"
#include "app/model/finding.h"

namespace gridlens {

// Empty if the launch may go on to the GPU.
Phrase whyKeptFromGpu(const Trace& checked, const std::stop_token& stop = {});

// The trace with the values that the GPU has left in `memory`, and with where they differ from its own.
Trace withGpuValues(Trace checked, const std::shared_ptr<const ptx::GpuResult>& result, Provenance gpu,
                    const std::stop_token& stop = {});

}  // namespace gridlens
