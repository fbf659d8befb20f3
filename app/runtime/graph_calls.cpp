// Whole graphs: their edges, their executable copies and their launches.

#include <algorithm>
#include <map>

#include "capture.h"

using namespace gridlens::runtime;
using std::size_t;

namespace {

cudaError_t instantiate(const char* function, cudaGraphExec_t* out, cudaGraph_t handle) {
  const Graph* graph = Live<Graph>::find(handle);
  std::unique_ptr<ReadyGraph> ready = graph && out ? ReadyGraph::of(*graph) : nullptr;
  return ready ? giveHandle(function, out, Live<ReadyGraph>::add(ready.release())) : fail(function);
}

// Without a place for them, it only counts.
cudaError_t listNodes(const char* function, cudaGraph_t handle, bool onlyRoots, cudaGraphNode_t* out, size_t* count) {
  const Graph* graph = Live<Graph>::find(handle);
  if (!graph || !count) return fail(function);
  if (out) std::fill_n(out, *count, nullptr);
  size_t found = 0;
  for (const auto& node : graph->nodes) {
    if ((onlyRoots && !node->after.empty()) || (out && found == *count)) continue;
    if (out) giveHandle(function, out + found, node.get());
    ++found;
  }
  return give(function, count, found);
}

cudaError_t changeEdges(const char* function, cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                        size_t count, bool adds) {
  if (!Live<Graph>::find(graph) || (count > 0 && (!from || !to))) return fail(function);
  for (size_t i = 0; i < count; ++i) {
    GraphNode* first = Live<GraphNode>::find(from[i]);
    GraphNode* second = Live<GraphNode>::find(to[i]);
    if (!first || !second || first == second || first->graph != Live<Graph>::find(graph) ||
        second->graph != first->graph)
      return fail(function);
    const auto edge = std::find(second->after.begin(), second->after.end(), first);
    if ((edge == second->after.end()) != adds) return fail(function);
    if (adds) {
      second->after.push_back(first);
    } else {
      second->after.erase(edge);
    }
  }
  return cudaSuccess;
}

cudaGraphExecUpdateResult compareGraphs(const ReadyGraph& old, const ReadyGraph& wanted) {
  if (old.steps.size() != wanted.steps.size()) return cudaGraphExecUpdateErrorTopologyChanged;
  for (size_t i = 0; i < old.steps.size(); ++i) {
    if (old.steps[i].after != wanted.steps[i].after) return cudaGraphExecUpdateErrorTopologyChanged;
    if (old.steps[i].work.type != wanted.steps[i].work.type) return cudaGraphExecUpdateErrorNodeTypeChanged;
  }
  return cudaGraphExecUpdateSuccess;
}

}  // namespace

// Data on an edge only lets a kernel start early.
#if CUDART_VERSION >= 13000
#define GRIDLENS_EDGES const cudaGraphNode_t *from, const cudaGraphNode_t *to, const cudaGraphEdgeData *, size_t count
#else
#define GRIDLENS_EDGES const cudaGraphNode_t *from, const cudaGraphNode_t *to, size_t count
#endif

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

cudaError_t cudaGraphCreate(cudaGraph_t* out, unsigned flags) {
  return out && flags == 0 ? giveHandle(__func__, out, new Graph) : fail(__func__);
}

cudaError_t cudaGraphDestroy(cudaGraph_t handle) {
  const std::unique_ptr<Graph> graph(Live<Graph>::find(handle));
  return graph ? cudaSuccess : fail(__func__);
}

cudaError_t cudaGraphClone(cudaGraph_t* out, cudaGraph_t handle) {
  const Graph* graph = Live<Graph>::find(handle);
  if (!out || !graph) return fail(__func__);
  auto clone = std::make_unique<Graph>();
  std::map<const GraphNode*, GraphNode*> copies;
  for (const auto& node : graph->nodes) copies[node.get()] = clone->add(node->work, node->after);
  for (const auto& node : clone->nodes) {
    for (GraphNode*& before : node->after) before = copies[before];
  }
  return giveHandle(__func__, out, clone.release());
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t handle) {
  GraphNode* node = Live<GraphNode>::find(handle);
  if (!node) return fail(__func__);
  node->graph->remove(node);
  return cudaSuccess;
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* out, size_t* count) {
  return listNodes(__func__, graph, false, out, count);
}
cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* out, size_t* count) {
  return listNodes(__func__, graph, true, out, count);
}
cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, GRIDLENS_EDGES) {
  return changeEdges(__func__, graph, from, to, count, true);
}
cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, GRIDLENS_EDGES) {
  return changeEdges(__func__, graph, from, to, count, false);
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* out, cudaGraph_t graph, unsigned long long /*flags*/) {
  return instantiate(__func__, out, graph);
}
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* out, cudaGraph_t graph, unsigned long long /*flags*/) {
  return instantiate(__func__, out, graph);
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t handle, cudaGraph_t newer, cudaGraphExecUpdateResultInfo* info) {
  ReadyGraph* ready = Live<ReadyGraph>::find(handle);
  const Graph* graph = Live<Graph>::find(newer);
  const std::unique_ptr<ReadyGraph> wanted = graph ? ReadyGraph::of(*graph) : nullptr;
  if (!ready || !wanted || !info) return fail(__func__);
  *info = {compareGraphs(*ready, *wanted), nullptr, nullptr};
  // No mistake: programs try this first, and then instantiate anew.
  if (info->result != cudaGraphExecUpdateSuccess) return lastError() = cudaErrorGraphExecUpdateFailure;
  for (size_t i = 0; i < ready->steps.size(); ++i) ready->steps[i].work = wanted->steps[i].work;
  return cudaSuccess;
}

cudaError_t cudaGraphUpload(cudaGraphExec_t ready, cudaStream_t /*stream*/) {
  return Live<ReadyGraph>::find(ready) ? accept(__func__) : fail(__func__);
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t handle, cudaStream_t stream) {
  if (isCapturing(stream)) return fail("cudaGraphLaunch in a capture", cudaErrorNotSupported);
  ReadyGraph* ready = Live<ReadyGraph>::find(handle);
  return ready ? ready->launch(stream) : fail(__func__);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t handle) {
  const std::unique_ptr<ReadyGraph> ready(Live<ReadyGraph>::find(handle));
  Live<ReadyGraph>::remove(ready.get());
  return ready ? cudaSuccess : fail(__func__);
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
