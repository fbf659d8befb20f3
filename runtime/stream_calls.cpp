// Streams, events and callbacks. All work is done by the time that its call returns, so a query is a wait.

#include "connection.h"

using namespace gridlens::runtime;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return ask(__func__, Request::createStream, stream); }
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return ask(__func__, Request::createStream, stream, flags);
}
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return ask(__func__, Request::createStream, stream, flags, priority);
}
cudaError_t cudaStreamDestroy(cudaStream_t stream) { return ask(__func__, Request::destroyStream, stream); }
cudaError_t cudaStreamSynchronize(cudaStream_t stream) { return ask(__func__, Request::waitForStream, stream); }
cudaError_t cudaStreamQuery(cudaStream_t stream) { return ask(__func__, Request::waitForStream, stream); }
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  return ask(__func__, Request::followEvent, stream, event);
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  StreamFacts facts{};
  const cudaError_t error = ask(__func__, Request::describeStream, &facts, stream);
  return error ? error : give(__func__, flags, facts.flags);
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  StreamFacts facts{};
  const cudaError_t error = ask(__func__, Request::describeStream, &facts, stream);
  return error ? error : give(__func__, priority, facts.priority);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least) *least = 0;
  if (greatest) *greatest = -5;
  return cudaSuccess;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t /*stream*/, cudaStreamCaptureStatus* status) {
  return give(__func__, status, cudaStreamCaptureStatusNone);
}
cudaError_t cudaStreamSetAttribute(cudaStream_t, cudaStreamAttrID, const cudaStreamAttrValue*) {
  return accept(__func__);
}
cudaError_t cudaStreamAttachMemAsync(cudaStream_t, void*, std::size_t, unsigned) { return accept(__func__); }

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned flags) {
  if (!callback || flags != 0) return fail(__func__);
  const cudaError_t error = ask(__func__, Request::waitForStream, stream);
  if (error != cudaErrorInvalidResourceHandle) callback(stream, error, data);
  return error;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  const cudaError_t error = function ? ask(__func__, Request::waitForStream, stream) : fail(__func__);
  if (error == cudaSuccess) function(data);
  return error;
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return ask(__func__, Request::createEvent, event, true); }
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return ask(__func__, Request::createEvent, event, (flags & cudaEventDisableTiming) == 0);
}
cudaError_t cudaEventDestroy(cudaEvent_t event) { return ask(__func__, Request::destroyEvent, event); }
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return ask(__func__, Request::recordEvent, event, stream);
}
cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned /*flags*/) {
  return ask(__func__, Request::recordEvent, event, stream);
}
cudaError_t cudaEventSynchronize(cudaEvent_t event) { return ask(__func__, Request::waitForEvent, event); }
cudaError_t cudaEventQuery(cudaEvent_t event) { return ask(__func__, Request::waitForEvent, event); }
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return ask(__func__, Request::elapsedTime, milliseconds, start, end);
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
