#include "graph.h"

#include <algorithm>
#include <map>

namespace gridlens::runtime {
namespace {

constexpr const char* kGraphLaunch = "cudaGraphLaunch";

cudaError_t sendWork(NodeWork& work, cudaStream_t stream) {
  if (work.child) return work.child->launch(stream);
  if (work.host.fn) return cudaLaunchHostFunc(stream, work.host.fn, work.host.userData);
  const std::vector<void*> arguments = work.argumentPointers();
  Command command = work.command;
  if (auto* launch = std::get_if<Launch>(&command)) launch->arguments = wordOf(arguments.data());
  if (Word* its = streamIn(command)) *its = wordOf(stream);
  runHostFunctions();
  return errorOf(send(work.function, command, work.stack));
}

template <class... Kinds>
Word* streamOfAny(Command& command) {
  Word* stream = nullptr;
  ((stream = std::holds_alternative<Kinds>(command) ? &std::get_if<Kinds>(&command)->stream : stream), ...);
  return stream;
}

}  // namespace

Word* streamIn(Command& command) {
  return streamOfAny<Copy, Fill, Launch, Blas, QueueHostFunction, RecordEvent, FollowEvent, WaitForStream>(command);
}

std::vector<void*> NodeWork::argumentPointers() {
  std::vector<void*> pointers(arguments.size());
  for (std::size_t i = 0; i < arguments.size(); ++i) pointers[i] = arguments[i].data();
  return pointers;
}

Graph::Graph() { Live<Graph>::add(this); }

Graph::~Graph() {
  for (const auto& node : nodes) Live<GraphNode>::remove(node.get());
  Live<Graph>::remove(this);
}

GraphNode* Graph::add(NodeWork work, std::vector<GraphNode*> after) {
  nodes.push_back(std::make_unique<GraphNode>(GraphNode{this, std::move(work), std::move(after), {}}));
  return Live<GraphNode>::add(nodes.back().get());
}

void Graph::remove(GraphNode* node) {
  for (const auto& other : nodes)
    other->after.erase(std::remove(other->after.begin(), other->after.end(), node), other->after.end());
  Live<GraphNode>::remove(node);
  nodes.erase(std::find_if(nodes.begin(), nodes.end(), [&](const auto& each) { return each.get() == node; }));
}

// As near to the order in which the nodes were made as their edges allow.
std::unique_ptr<ReadyGraph> ReadyGraph::of(const Graph& graph) {
  std::map<const GraphNode*, std::vector<std::size_t>> followers;
  std::vector<std::size_t> waitsFor;
  std::set<std::size_t> free;
  for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
    for (const GraphNode* before : graph.nodes[i]->after) followers[before].push_back(i);
    if (waitsFor.emplace_back(graph.nodes[i]->after.size()) == 0) free.insert(i);
  }
  auto ready = std::make_unique<ReadyGraph>();
  std::map<const GraphNode*, std::size_t> positions;
  while (!free.empty()) {
    const GraphNode* node = graph.nodes[free.extract(free.begin()).value()].get();
    positions[node] = ready->steps.size();
    Step& step = ready->steps.emplace_back(Step{node, node->work, {}});
    for (const GraphNode* before : node->after) step.after.push_back(positions[before]);
    for (const std::size_t next : followers[node]) {
      if (--waitsFor[next] == 0) free.insert(next);
    }
  }
  if (ready->steps.size() < graph.nodes.size()) return nullptr;
  ready->assignLanes();
  return ready;
}

// A step goes on in the lane of one that it follows, so no lane adds an order that the graph lacks.
void ReadyGraph::assignLanes() {
  std::vector<std::size_t> lastOfLane;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    Step& step = steps[i];
    step.lane = lastOfLane.size();
    for (const std::size_t before : step.after) {
      if (lastOfLane[steps[before].lane] == before) step.lane = std::min(step.lane, steps[before].lane);
    }
    lastOfLane.resize(std::max(lastOfLane.size(), step.lane + 1));
    lastOfLane[step.lane] = i;
    for (const std::size_t before : step.after) steps[before].isAwaited |= steps[before].lane != step.lane;
  }
  laneCount_ = std::max<std::size_t>(1, lastOfLane.size());
}

cudaError_t ReadyGraph::createHandles() {
  lanes_.resize(laneCount_);
  events_.resize(steps.size() + 1);
  for (std::size_t lane = 1; lane < laneCount_; ++lane) {
    if (const cudaError_t error = fetch(kGraphLaunch, &lanes_[lane], CreateStream{{cudaStreamNonBlocking, 0}}))
      return error;
  }
  for (std::size_t i = 0; i < events_.size(); ++i) {
    if (i < steps.size() && !steps[i].isAwaited) continue;
    if (const cudaError_t error = fetch(kGraphLaunch, &events_[i], CreateEvent{false})) return error;
  }
  return cudaSuccess;
}

ReadyGraph::~ReadyGraph() {
  for (std::size_t lane = 1; lane < lanes_.size(); ++lane) {
    if (lanes_[lane]) ask("cudaGraphExecDestroy", DestroyStream{wordOf(lanes_[lane])});
  }
  for (cudaEvent_t event : events_) {
    if (event) ask("cudaGraphExecDestroy", DestroyEvent{wordOf(event)});
  }
}

cudaError_t ReadyGraph::launch(cudaStream_t stream) {
  cudaError_t error = events_.empty() ? createHandles() : cudaSuccess;
  lanes_[0] = stream;
  const auto record = [&](cudaEvent_t event, std::size_t lane) {
    if (!error) error = ask(kGraphLaunch, RecordEvent{wordOf(event), wordOf(lanes_[lane])});
  };
  const auto follow = [&](std::size_t lane, cudaEvent_t event) {
    if (!error) error = ask(kGraphLaunch, FollowEvent{wordOf(lanes_[lane]), wordOf(event)});
  };
  cudaEvent_t whole = events_.back();
  follow(0, whole);  // its last launch, in whatever stream
  if (laneCount_ > 1) record(whole, 0);
  for (std::size_t lane = 1; lane < laneCount_; ++lane) follow(lane, whole);
  for (std::size_t i = 0; i < steps.size(); ++i) {
    Step& step = steps[i];
    for (const std::size_t before : step.after) {
      if (steps[before].lane != step.lane) follow(step.lane, events_[before]);
    }
    if (!error && step.isEnabled) error = sendWork(step.work, lanes_[step.lane]);
    if (step.isAwaited) record(events_[i], step.lane);
  }
  for (std::size_t lane = 1; lane < laneCount_; ++lane) {
    record(whole, lane);
    follow(0, whole);
  }
  record(whole, 0);
  return error;
}

}  // namespace gridlens::runtime
