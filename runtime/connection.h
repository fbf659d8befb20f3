#pragma once

#include <cuda_runtime_api.h>

#include <type_traits>

#include "protocol.h"

namespace gridlens::runtime {

Stack currentStack();
// Keeps a failure as the thread's last error.
cudaError_t send(const char* function, Call call);
cudaError_t& lastError();

template <class Value>
Word wordOf(Value value) {
  if constexpr (std::is_pointer_v<Value> || std::is_null_pointer_v<Value>) {
    return reinterpret_cast<Word>(value);
  } else {
    return static_cast<Word>(value);
  }
}

template <class... Values>
cudaError_t ask(const char* function, Request request, Values... values) {
  return send(function, {request, {}, {wordOf(values)...}, currentStack()});
}

inline cudaError_t fail(const char* function, cudaError_t error = cudaErrorInvalidValue) {
  return ask(function, Request::fail, error);
}

// For a call that only tunes speed. It still gives an error that sticks.
inline cudaError_t accept(const char* function) { return ask(function, Request::nothing); }

template <class Result, class Value>
cudaError_t give(const char* function, Result* out, Value value) {
  if (!out) return fail(function);
  *out = static_cast<Result>(value);
  return cudaSuccess;
}

}  // namespace gridlens::runtime
