// Streams and events.

#include <algorithm>

#include "capture.h"

using namespace gridlens::runtime;

constexpr int kGreatestPriority = -5;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return fetch(__func__, stream, CreateStream{}); }
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return fetch(__func__, stream, CreateStream{{flags, 0}});
}
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return fetch(__func__, stream, CreateStream{{flags, std::clamp(priority, kGreatestPriority, 0)}});
}
cudaError_t cudaStreamDestroy(cudaStream_t stream) { return ask(__func__, DestroyStream{wordOf(stream)}); }
cudaError_t cudaStreamSynchronize(cudaStream_t stream) { return askInOrder(__func__, WaitForStream{wordOf(stream)}); }
cudaError_t cudaStreamQuery(cudaStream_t stream) { return askInOrder(__func__, WaitForStream{wordOf(stream), true}); }
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  if (flags == cudaEventWaitExternal && isCapturing(stream)) {
    return addToCapture(__func__, stream,
                        {cudaGraphNodeTypeWaitEvent, __func__, currentStack(), FollowEvent{0, wordOf(event)}});
  }
  if (flags != cudaEventWaitDefault) return fail(__func__);
  return ask(__func__, FollowEvent{wordOf(stream), wordOf(event)});
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  StreamFacts facts{};
  const cudaError_t error = fetch(__func__, &facts, DescribeStream{wordOf(stream)});
  return error ? error : give(__func__, flags, facts.flags);
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  StreamFacts facts{};
  const cudaError_t error = fetch(__func__, &facts, DescribeStream{wordOf(stream)});
  return error ? error : give(__func__, priority, facts.priority);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least) *least = 0;
  if (greatest) *greatest = kGreatestPriority;
  return cudaSuccess;
}

cudaError_t cudaStreamSetAttribute(cudaStream_t, cudaStreamAttrID, const cudaStreamAttrValue*) {
  return accept(__func__);
}
cudaError_t cudaStreamAttachMemAsync(cudaStream_t, void*, std::size_t, unsigned) { return accept(__func__); }

cudaError_t cudaEventCreate(cudaEvent_t* event) { return fetch(__func__, event, CreateEvent{}); }
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  constexpr unsigned kKnown = cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess;
  const bool isTimed = (flags & cudaEventDisableTiming) == 0;
  if ((flags & ~kKnown) != 0 || (isTimed && (flags & cudaEventInterprocess) != 0)) return fail(__func__);
  return fetch(__func__, event, CreateEvent{isTimed});
}
cudaError_t cudaEventDestroy(cudaEvent_t event) { return ask(__func__, DestroyEvent{wordOf(event)}); }
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return ask(__func__, RecordEvent{wordOf(event), wordOf(stream)});
}
cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  if (flags == cudaEventRecordExternal && isCapturing(stream)) {
    return addToCapture(__func__, stream,
                        {cudaGraphNodeTypeEventRecord, __func__, currentStack(), RecordEvent{wordOf(event), 0}});
  }
  return ask(__func__, RecordEvent{wordOf(event), wordOf(stream)});
}
cudaError_t cudaEventSynchronize(cudaEvent_t event) { return askInOrder(__func__, WaitForEvent{wordOf(event)}); }
cudaError_t cudaEventQuery(cudaEvent_t event) { return askInOrder(__func__, WaitForEvent{wordOf(event), true}); }
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return fetch(__func__, milliseconds, TimeBetween{wordOf(start), wordOf(end)});
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
