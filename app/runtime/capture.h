#pragma once

#include <functional>
#include <optional>

#include "graph.h"

namespace gridlens::runtime {

// Sees each command first. Gives its result if it has become a node, or is not allowed during a capture.
std::optional<cudaError_t> tryToCapture(const char* function, const Command& original, const Stack& stack);
bool isCapturing(cudaStream_t stream);
// For work that is no command. The stream is capturing.
cudaError_t addToCapture(const char* function, cudaStream_t stream, NodeWork work);
// Keeps what `call` would put into a stream, and sends none of it.
cudaError_t takeWork(const char* function, NodeWork& work, const std::function<cudaError_t()>& call);

}  // namespace gridlens::runtime
