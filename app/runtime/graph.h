#pragma once

// Graphs live in the program. The device sees only the commands that a launch of one sends, in streams that are ordered
// as its nodes are, so it checks them as it does any other work.

#include <memory>
#include <vector>

#include "live.h"

namespace gridlens::runtime {

class ReadyGraph;

// Null for a command that neither goes into a stream nor waits for one.
Word* streamIn(Command& command);

// What a node does.
struct NodeWork {
  cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
  const char* function = "";
  Stack stack{};  // of the call that made it, which findings name
  Command command = DoNothing();
  std::vector<std::vector<char>> arguments{};         // of a kernel
  std::shared_ptr<const std::vector<char>> source{};  // of a copy that stands for a fill with wide elements
  cudaHostNodeParams host{};
  std::shared_ptr<ReadyGraph> child{};

  std::vector<void*> argumentPointers();
};

struct Graph;
struct GraphNode {
  Graph* graph;
  NodeWork work;
  std::vector<GraphNode*> after;
  std::vector<void*> givenPointers;  // what cudaGraphKernelNodeGetParams has handed out
};

struct Graph {
  Graph();
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  ~Graph();

  GraphNode* add(NodeWork work, std::vector<GraphNode*> after);
  void remove(GraphNode* node);

  std::vector<std::unique_ptr<GraphNode>> nodes;
};

// A copy of a graph, in an order in which it can be sent.
class ReadyGraph {
 public:
  struct Step {
    const GraphNode* origin;  // it may be gone
    NodeWork work;
    std::vector<std::size_t> after;
    std::size_t lane = 0;    // the steps of a lane follow each other. Lane 0 is the stream of the launch.
    bool isAwaited = false;  // by another lane
    bool isEnabled = true;
  };

  // Null if the graph has a cycle.
  static std::unique_ptr<ReadyGraph> of(const Graph& graph);
  ReadyGraph() = default;
  ReadyGraph(const ReadyGraph&) = delete;
  ReadyGraph& operator=(const ReadyGraph&) = delete;
  ~ReadyGraph();

  cudaError_t launch(cudaStream_t stream);

  std::vector<Step> steps;

 private:
  void assignLanes();
  cudaError_t createHandles();

  std::size_t laneCount_ = 1;
  std::vector<cudaStream_t> lanes_;
  std::vector<cudaEvent_t> events_;  // one for each step, and then one for the whole
};

}  // namespace gridlens::runtime
