// Streams that turn their work into the nodes of a graph.

#include "capture.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <utility>

namespace gridlens::runtime {
namespace {

thread_local NodeWork* takenWork = nullptr;
thread_local cudaStreamCaptureMode threadsMode = cudaStreamCaptureModeGlobal;
std::atomic<int> captureCount = 0;

Word thisThread() { return wordOf(&threadsMode); }

struct Capture {
  std::unique_ptr<Graph> graph;
  Word origin, thread;
  cudaStreamCaptureMode mode;
  bool isInvalid = false;
};

// Where a stream or an event stands in a capture.
struct CapturePoint {
  std::shared_ptr<Capture> capture;
  std::vector<GraphNode*> after;
  bool blocks = false;  // the stream is one that the legacy stream waits for
};

struct Captures {
  std::recursive_mutex mutex;
  std::map<Word, CapturePoint> streams, events;
};

Captures& captures() {
  static auto* const all = new Captures;
  return *all;
}

using CaptureLock = std::lock_guard<std::recursive_mutex>;

// Each thread's own stream has the same handle.
Word keyOfStream(Word stream) {
  if (stream == 0) stream = defaultsToPerThread() ? kPerThreadStream : kLegacyStream;
  return stream == kPerThreadStream ? ~thisThread() : stream;
}

CapturePoint* pointOf(std::map<Word, CapturePoint>& points, Word key) {
  const auto found = points.find(key);
  return found == points.end() ? nullptr : &found->second;
}

cudaError_t invalidate(const char* function, Capture& capture, cudaError_t error) {
  capture.isInvalid = true;
  return fail(function, error);
}

// A launch's arguments are copied now, as CUDA does.
cudaError_t keepCommand(const char* function, const Command& command, const Stack& stack, NodeWork& work) {
  const auto* launch = std::get_if<Launch>(&command);
  work.type = std::holds_alternative<Copy>(command)   ? cudaGraphNodeTypeMemcpy
              : std::holds_alternative<Fill>(command) ? cudaGraphNodeTypeMemset
                                                      : cudaGraphNodeTypeKernel;
  work.function = function;
  work.stack = stack;
  work.command = command;
  for (Word i = 0; launch; ++i) {
    Word bytes = 0;
    if (const cudaError_t error = fetch(function, &bytes, MeasureParameter{launch->kernel, i})) return error;
    if (bytes == 0) break;
    if (launch->arguments == 0) return fail(function);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const char* value = reinterpret_cast<char**>(static_cast<std::uintptr_t>(launch->arguments))[i];
    work.arguments.emplace_back(value, value + bytes);
  }
  return cudaSuccess;
}

cudaError_t joinCapture(const char* function, Word stream, const std::shared_ptr<Capture>& capture) {
  StreamFacts facts{};
  if (const cudaError_t error = fetch(function, &facts, DescribeStream{stream})) return error;
  captures().streams[keyOfStream(stream)] = {capture, {}, facts.flags != cudaStreamNonBlocking};
  return cudaSuccess;
}

cudaError_t followInCapture(const char* function, Word stream, const CapturePoint& event) {
  const Word key = keyOfStream(stream);
  if (key == kLegacyStream) return invalidate(function, *event.capture, cudaErrorStreamCaptureImplicit);
  if (!pointOf(captures().streams, key)) {
    if (const cudaError_t error = joinCapture(function, stream, event.capture)) return error;
  }
  CapturePoint& point = captures().streams[key];
  if (point.capture != event.capture) return invalidate(function, *point.capture, cudaErrorStreamCaptureMerge);
  for (GraphNode* node : event.after) {
    if (std::count(point.after.begin(), point.after.end(), node) == 0) point.after.push_back(node);
  }
  return cudaSuccess;
}

bool isWork(const Command& command) {
  if (const auto* blas = std::get_if<Blas>(&command)) return !blas->answersHost;
  return std::holds_alternative<Launch>(command) || std::holds_alternative<Copy>(command) ||
         std::holds_alternative<Fill>(command);
}

std::optional<cudaError_t> captureIn(CapturePoint& point, const char* function, Command& command, const Stack& stack) {
  if (const auto* record = std::get_if<RecordEvent>(&command)) {
    captures().events[record->event] = point;
    return cudaSuccess;
  }
  // An event from before the capture has happened by the time that the graph is launched.
  if (std::holds_alternative<FollowEvent>(command)) return cudaSuccess;
  if (!isWork(command)) return invalidate(function, *point.capture, cudaErrorStreamCaptureUnsupported);
  NodeWork work;
  if (const cudaError_t error = keepCommand(function, command, stack, work)) return error;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return addToCapture(function, reinterpret_cast<cudaStream_t>(*streamIn(command)), std::move(work));
}

// What CUDA forbids beside a capture, since it could wait for the captured streams.
std::optional<cudaError_t> refuseBesideCapture(const char* function, const Command& command, bool usesLegacyStream) {
  const auto* release = std::get_if<Release>(&command);
  const bool isUnsafe = (release && release->waits) ||
                        (std::holds_alternative<Allocate>(command) && std::strstr(function, "Async") == nullptr);
  for (auto& [key, point] : captures().streams) {
    Capture& capture = *point.capture;
    if (usesLegacyStream && point.blocks) return invalidate(function, capture, cudaErrorStreamCaptureImplicit);
    const bool isOurs = capture.thread == thisThread();
    const bool bindsUs = threadsMode != cudaStreamCaptureModeRelaxed && capture.mode != cudaStreamCaptureModeRelaxed &&
                         (isOurs || (capture.mode == cudaStreamCaptureModeGlobal && threadsMode == capture.mode));
    if (std::holds_alternative<WaitForDevice>(command) || (isUnsafe && bindsUs))
      return invalidate(function, capture, cudaErrorStreamCaptureUnsupported);
  }
  return std::nullopt;
}

// Whether the origin follows every node.
bool isJoined(const Graph& graph, const std::vector<GraphNode*>& ends) {
  std::set<const GraphNode*> followed(ends.begin(), ends.end());
  for (const auto& node : graph.nodes) followed.insert(node->after.begin(), node->after.end());
  return followed.size() == graph.nodes.size();
}

}  // namespace

std::optional<cudaError_t> tryToCapture(const char* function, const Command& original, const Stack& stack) {
  if (takenWork && isWork(original)) return keepCommand(function, original, stack, *takenWork);
  if (captureCount == 0) return std::nullopt;
  Captures& all = captures();
  const CaptureLock lock(all.mutex);
  Command command = original;
  if (const auto* follow = std::get_if<FollowEvent>(&command)) {
    if (const CapturePoint* event = pointOf(all.events, follow->event))
      return followInCapture(function, follow->stream, *event);
  } else if (const auto* wait = std::get_if<WaitForEvent>(&command)) {
    if (const CapturePoint* event = pointOf(all.events, wait->event))
      return invalidate(function, *event->capture, cudaErrorCapturedEvent);
  } else if (const auto* record = std::get_if<RecordEvent>(&command)) {
    all.events.erase(record->event);
  }
  const Word* stream = streamIn(command);
  if (CapturePoint* point = stream ? pointOf(all.streams, keyOfStream(*stream)) : nullptr)
    return captureIn(*point, function, command, stack);
  return refuseBesideCapture(function, command, stream && keyOfStream(*stream) == kLegacyStream);
}

bool isCapturing(cudaStream_t stream) {
  const CaptureLock lock(captures().mutex);
  return pointOf(captures().streams, keyOfStream(wordOf(stream))) != nullptr;
}

cudaError_t addToCapture(const char* function, cudaStream_t stream, NodeWork work) {
  const CaptureLock lock(captures().mutex);
  CapturePoint* point = pointOf(captures().streams, keyOfStream(wordOf(stream)));
  if (!point || point->capture->isInvalid) return fail(function, cudaErrorStreamCaptureInvalidated);
  point->after = {point->capture->graph->add(std::move(work), point->after)};
  return cudaSuccess;
}

cudaError_t takeWork(const char* function, NodeWork& work, const std::function<cudaError_t()>& call) {
  takenWork = &work;
  const cudaError_t error = call();
  takenWork = nullptr;
  work.function = function;
  return error;
}

}  // namespace gridlens::runtime

using namespace gridlens::runtime;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  const Word key = keyOfStream(wordOf(stream));
  if (key == kLegacyStream) return fail(__func__, cudaErrorStreamCaptureUnsupported);
  const CaptureLock lock(captures().mutex);
  if (isCapturing(stream)) return fail(__func__, cudaErrorIllegalState);
  const auto capture = std::make_shared<Capture>(Capture{std::make_unique<Graph>(), key, thisThread(), mode});
  if (const cudaError_t error = joinCapture(__func__, wordOf(stream), capture)) return error;
  ++captureCount;
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  if (graph) *graph = nullptr;
  Captures& all = captures();
  const CaptureLock lock(all.mutex);
  const Word key = keyOfStream(wordOf(stream));
  if (!isCapturing(stream)) return fail(__func__, cudaErrorIllegalState);
  const CapturePoint end = all.streams[key];
  Capture& capture = *end.capture;
  if (capture.origin != key) return invalidate(__func__, capture, cudaErrorStreamCaptureUnmatched);
  --captureCount;
  for (auto* points : {&all.streams, &all.events}) {
    for (auto next = points->begin(); next != points->end();)
      next = next->second.capture == end.capture ? points->erase(next) : std::next(next);
  }
  if (capture.isInvalid) return fail(__func__, cudaErrorStreamCaptureInvalidated);
  if (!isJoined(*capture.graph, end.after)) return fail(__func__, cudaErrorStreamCaptureUnjoined);
  return graph ? giveHandle(__func__, graph, capture.graph.release()) : fail(__func__);
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  const CaptureLock lock(captures().mutex);
  const CapturePoint* point = pointOf(captures().streams, keyOfStream(wordOf(stream)));
  if (!point) return give(__func__, status, cudaStreamCaptureStatusNone);
  return give(__func__, status,
              point->capture->isInvalid ? cudaStreamCaptureStatusInvalidated : cudaStreamCaptureStatusActive);
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return mode ? give(__func__, mode, std::exchange(threadsMode, *mode)) : fail(__func__);
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
