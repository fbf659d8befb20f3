#pragma once

// A GPU's figures as a JSON file. Those in assets/gpus are built in.

#include <memory>

#include "app/base/system.h"
#include "app/model/cost/gpu_model.h"

namespace gridlens {

std::vector<std::string> gpuNames();
bool isGpuFile(const std::string& choice);
// By name, or from a file; the default if `choice` is empty. Throws BadInput.
std::shared_ptr<const GpuModel> loadGpu(const std::string& choice);

// The file gives the GPU its name, and is named in errors. Throws BadInput.
GpuModel parseGpu(std::string_view text, const Path& file);
std::string gpuFileText(const GpuModel& gpu);

}  // namespace gridlens
