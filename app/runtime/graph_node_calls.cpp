// Nodes that are made by hand, and changed in a graph or in its executable copy.

#include <algorithm>

#include "capture.h"

using namespace gridlens::runtime;
using std::size_t;

namespace {

// A node's work, or why it has none. That error has been reported.
struct MadeWork {
  cudaError_t error = cudaSuccess;
  NodeWork work;
};

MadeWork workOf(const char* function, const std::function<cudaError_t()>& call) {
  MadeWork made;
  made.error = takeWork(function, made.work, call);
  return made;
}

MadeWork badWork(const char* function, cudaError_t error = cudaErrorInvalidValue) {
  return {fail(function, error), {}};
}

MadeWork workOf(const char* function, const cudaKernelNodeParams* how) {
  if (!how) return badWork(function);
  if (how->extra) return badWork("cudaKernelNodeParams::extra", cudaErrorNotSupported);
  return workOf(function, [&] {
    return cudaLaunchKernel(how->func, how->gridDim, how->blockDim, how->kernelParams, how->sharedMemBytes, nullptr);
  });
}

MadeWork workOf(const char* function, const cudaMemcpy3DParms* how) {
  return workOf(function, [&] { return cudaMemcpy3DAsync(how, nullptr); });
}

MadeWork workOf(const char* function, void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return workOf(function, [&] { return cudaMemcpyAsync(to, from, bytes, kind, nullptr); });
}

// The device fills with bytes, so any other pattern is copied.
MadeWork workOf(const char* function, const cudaMemsetParams* how) {
  if (!how || (how->elementSize != 1 && how->elementSize != 2 && how->elementSize != 4)) return badWork(function);
  const size_t row = how->width * how->elementSize;
  const size_t pitch = how->height == 1 ? row : how->pitch;
  if (how->elementSize == 1 || how->value == 0) {
    return workOf(function, [&] {
      return cudaMemset2DAsync(how->dst, pitch, static_cast<int>(how->value), row, how->height, nullptr);
    });
  }
  const auto source = std::make_shared<std::vector<char>>(row * how->height);
  for (size_t at = 0; at < source->size(); at += how->elementSize)
    std::memcpy(&(*source)[at], &how->value, how->elementSize);
  MadeWork made = workOf(function, [&] {
    return cudaMemcpy2DAsync(how->dst, pitch, source->data(), row, row, how->height, cudaMemcpyDefault, nullptr);
  });
  made.work.type = cudaGraphNodeTypeMemset;
  made.work.source = source;
  return made;
}

MadeWork workOf(const char* function, cudaGraphNodeType type, const Command& command) {
  MadeWork made;
  made.work.type = type;
  made.work.function = function;
  made.work.stack = currentStack();
  made.work.command = command;
  return made;
}

MadeWork workOf(const char* function, const cudaHostNodeParams* how) {
  if (!how || !how->fn) return badWork(function);
  MadeWork made = workOf(function, cudaGraphNodeTypeHost, DoNothing());
  made.work.host = *how;
  return made;
}

MadeWork workOf(const char* function, cudaGraph_t child) {
  MadeWork made = workOf(function, cudaGraphNodeTypeGraph, DoNothing());
  if (const Graph* graph = Live<Graph>::find(child)) made.work.child = ReadyGraph::of(*graph);
  return made.work.child ? made : badWork(function);
}

cudaError_t addNode(const char* function, cudaGraphNode_t* out, cudaGraph_t handle, const cudaGraphNode_t* before,
                    size_t count, MadeWork made) {
  if (made.error) return made.error;
  Graph* graph = Live<Graph>::find(handle);
  if (!out || !graph || (count > 0 && !before)) return fail(function);
  std::vector<GraphNode*> after;
  for (size_t i = 0; i < count; ++i) {
    GraphNode* node = Live<GraphNode>::find(before[i]);
    if (!node || node->graph != graph || std::count(after.begin(), after.end(), node) > 0) return fail(function);
    after.push_back(node);
  }
  return giveHandle(function, out, graph->add(std::move(made.work), after));
}

cudaError_t replaceWork(const char* function, NodeWork* work, MadeWork made) {
  if (made.error) return made.error;
  if (!work || work->type != made.work.type) return fail(function);
  *work = std::move(made.work);
  return cudaSuccess;
}

NodeWork* workIn(cudaGraphNode_t handle) {
  GraphNode* node = Live<GraphNode>::find(handle);
  return node ? &node->work : nullptr;
}

ReadyGraph::Step* stepIn(cudaGraphExec_t handle, const void* node) {
  ReadyGraph* ready = Live<ReadyGraph>::find(handle);
  if (!ready) return nullptr;
  const auto isIts = [&](const ReadyGraph::Step& step) { return step.origin == node; };
  const auto found = std::find_if(ready->steps.begin(), ready->steps.end(), isIts);
  return found == ready->steps.end() ? nullptr : &*found;
}

NodeWork* workIn(cudaGraphExec_t handle, cudaGraphNode_t node) {
  ReadyGraph::Step* step = stepIn(handle, node);
  return step ? &step->work : nullptr;
}

}  // namespace

#define GRIDLENS_NEW_NODE cudaGraphNode_t *out, cudaGraph_t graph, const cudaGraphNode_t *before, size_t count
#define GRIDLENS_ADD(...) addNode(__func__, out, graph, before, count, workOf(__func__, __VA_ARGS__))
#define GRIDLENS_NODE_CALLS(Kind, Params)                                                                          \
  cudaError_t cudaGraphAdd##Kind##Node(GRIDLENS_NEW_NODE, const Params* how) { return GRIDLENS_ADD(how); }         \
  cudaError_t cudaGraph##Kind##NodeSetParams(cudaGraphNode_t node, const Params* how) {                            \
    return replaceWork(__func__, workIn(node), workOf(__func__, how));                                             \
  }                                                                                                                \
  cudaError_t cudaGraphExec##Kind##NodeSetParams(cudaGraphExec_t ready, cudaGraphNode_t node, const Params* how) { \
    return replaceWork(__func__, workIn(ready, node), workOf(__func__, how));                                      \
  }

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

GRIDLENS_NODE_CALLS(Kernel, cudaKernelNodeParams)
GRIDLENS_NODE_CALLS(Memcpy, cudaMemcpy3DParms)
GRIDLENS_NODE_CALLS(Memset, cudaMemsetParams)
GRIDLENS_NODE_CALLS(Host, cudaHostNodeParams)

cudaError_t cudaGraphAddMemcpyNode1D(GRIDLENS_NEW_NODE, void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return GRIDLENS_ADD(to, from, bytes, kind);
}
cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void* to, const void* from, size_t bytes,
                                           cudaMemcpyKind kind) {
  return replaceWork(__func__, workIn(node), workOf(__func__, to, from, bytes, kind));
}
cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t ready, cudaGraphNode_t node, void* to, const void* from,
                                               size_t bytes, cudaMemcpyKind kind) {
  return replaceWork(__func__, workIn(ready, node), workOf(__func__, to, from, bytes, kind));
}
cudaError_t cudaGraphAddMemcpyNodeToSymbol(GRIDLENS_NEW_NODE, const void* symbol, const void* from, size_t bytes,
                                           size_t offset, cudaMemcpyKind kind) {
  return GRIDLENS_ADD([&] { return cudaMemcpyToSymbolAsync(symbol, from, bytes, offset, kind, nullptr); });
}
cudaError_t cudaGraphAddMemcpyNodeFromSymbol(GRIDLENS_NEW_NODE, void* to, const void* symbol, size_t bytes,
                                             size_t offset, cudaMemcpyKind kind) {
  return GRIDLENS_ADD([&] { return cudaMemcpyFromSymbolAsync(to, symbol, bytes, offset, kind, nullptr); });
}
cudaError_t cudaGraphAddChildGraphNode(GRIDLENS_NEW_NODE, cudaGraph_t child) { return GRIDLENS_ADD(child); }
cudaError_t cudaGraphAddEmptyNode(GRIDLENS_NEW_NODE) { return GRIDLENS_ADD(cudaGraphNodeTypeEmpty, DoNothing()); }
cudaError_t cudaGraphAddEventRecordNode(GRIDLENS_NEW_NODE, cudaEvent_t event) {
  return GRIDLENS_ADD(cudaGraphNodeTypeEventRecord, RecordEvent{wordOf(event), 0});
}
cudaError_t cudaGraphAddEventWaitNode(GRIDLENS_NEW_NODE, cudaEvent_t event) {
  return GRIDLENS_ADD(cudaGraphNodeTypeWaitEvent, FollowEvent{0, wordOf(event)});
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t handle, cudaKernelNodeParams* out) {
  GraphNode* node = Live<GraphNode>::find(handle);
  const Launch* launch = node ? std::get_if<Launch>(&node->work.command) : nullptr;
  if (!launch || !out) return fail(__func__);
  node->givenPointers = node->work.argumentPointers();
  out->gridDim = dim3(launch->grid.x, launch->grid.y, launch->grid.z);
  out->blockDim = dim3(launch->block.x, launch->block.y, launch->block.z);
  out->sharedMemBytes = static_cast<unsigned>(launch->sharedBytes);
  out->kernelParams = node->givenPointers.data();
  out->extra = nullptr;
  return give(__func__, &out->func, launch->kernel);
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  const NodeWork* work = workIn(node);
  return work ? give(__func__, type, work->type) : fail(__func__);
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t ready, cudaGraphNode_t node, unsigned isEnabled) {
  ReadyGraph::Step* step = stepIn(ready, node);
  return step ? give(__func__, &step->isEnabled, isEnabled != 0) : fail(__func__);
}
cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t ready, cudaGraphNode_t node, unsigned* isEnabled) {
  const ReadyGraph::Step* step = stepIn(ready, node);
  return step ? give(__func__, isEnabled, step->isEnabled) : fail(__func__);
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
