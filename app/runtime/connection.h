#pragma once

#include <cuda_runtime_api.h>

#include <atomic>
#include <cstring>
#include <type_traits>

#include "wire.h"

namespace gridlens::runtime {

// Each system has its own of these three.
Stack currentStack();
Reply exchange(const Message& message);
// Calls the function whenever the program has been still for a while, and `changes` has stayed as it was.
void callWhenStill(void (*function)(), const std::atomic<Word>& changes);

Message messageOf(const char* function, const Command& command, const Stack& stack);
// Keeps a failure as the thread's last error.
Reply send(const char* function, const Command& command, const Stack& stack = currentStack());
cudaError_t& lastError();
// While it is set, stream 0 means the thread's own.
bool& defaultsToPerThread();

// Runs the host functions that wait in streams, before a call that may depend on them.
void runHostFunctions();
// A system call fails on a guarded page, where the program itself would fault and be told of.
void beforeSystemCall(const void* start, std::size_t bytes, bool writes);

template <class Pointer>
Word wordOf(Pointer pointer) {
  return reinterpret_cast<Word>(pointer);
}

inline cudaError_t errorOf(const Reply& reply) { return static_cast<cudaError_t>(reply.error); }

inline cudaError_t ask(const char* function, const Command& command) { return errorOf(send(function, command)); }

// For work in a stream, and for waits.
inline cudaError_t askInOrder(const char* function, const Command& command) {
  runHostFunctions();
  return ask(function, command);
}

inline cudaError_t fail(const char* function, cudaError_t error = cudaErrorInvalidValue) {
  return ask(function, Fail{static_cast<CudaError>(error)});
}

inline cudaError_t accept(const char* function) { return ask(function, DoNothing()); }

template <class Result, class Value>
cudaError_t give(const char* function, Result* out, Value value) {
  if (!out) return fail(function);
  if constexpr (std::is_pointer_v<Result> && std::is_integral_v<Value>) {
    *out = reinterpret_cast<Result>(value);  // NOLINT(performance-no-int-to-ptr)
  } else {
    *out = static_cast<Result>(value);
  }
  return cudaSuccess;
}

// Puts the command's answer there.
template <class Result, class Asked>
cudaError_t fetch(const char* function, Result* out, const Asked& command) {
  if (!out) return fail(function);
  const Reply reply = send(function, command);
  return reply.error == kSuccess ? give(function, out, reply.answerTo<Asked>()) : errorOf(reply);
}

}  // namespace gridlens::runtime
