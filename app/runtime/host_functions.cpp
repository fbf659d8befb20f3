// Functions that a stream runs on the host. Each runs as late as it can: before the next call that may depend on it, or
// once the program has been still for a while. A program that does not wait for one then shows it.

#include <atomic>
#include <cstdlib>
#include <deque>
#include <functional>
#include <mutex>

#include "capture.h"

namespace gridlens::runtime {
namespace {

class HostFunctions;
HostFunctions& hostFunctions();

class HostFunctions {
 public:
  using Function = std::function<void(cudaError_t)>;

  void add(Word handle, Function function) {
    const std::lock_guard<std::recursive_mutex> lock(mutex_);
    queued_.emplace_back(handle, std::move(function));
    ++added_;
    if (hasAny_.exchange(true)) return;
    callWhenStill([] { hostFunctions().run(true); }, added_);
    std::atexit(runHostFunctions);
  }

  void run(bool hostIsIdle) {
    if (!hasAny_) return;
    const std::lock_guard<std::recursive_mutex> lock(mutex_);
    while (!queued_.empty()) {
      const auto [handle, function] = std::move(queued_.front());
      queued_.pop_front();
      function(ask("cudaLaunchHostFunc", EnterHostFunction{handle, hostIsIdle}));
      ask("cudaLaunchHostFunc", LeaveHostFunction());
    }
  }

 private:
  std::recursive_mutex mutex_;
  std::deque<std::pair<Word, Function>> queued_;
  std::atomic<Word> added_ = 0;
  std::atomic<bool> hasAny_ = false;
};

// Never destroyed, since it may be called after main.
HostFunctions& hostFunctions() {
  static auto* const functions = new HostFunctions;
  return *functions;
}

cudaError_t queueFunction(const char* name, cudaStream_t stream, HostFunctions::Function function) {
  Word handle = 0;
  const cudaError_t error = fetch(name, &handle, QueueHostFunction{wordOf(stream)});
  if (error == cudaSuccess) hostFunctions().add(handle, std::move(function));
  return error;
}

}  // namespace

void runHostFunctions() { hostFunctions().run(false); }

}  // namespace gridlens::runtime

using namespace gridlens::runtime;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned flags) {
  if (!callback || flags != 0) return fail(__func__);
  return queueFunction(__func__, stream, [=](cudaError_t status) { callback(stream, status, data); });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  if (!function) return fail(__func__);
  if (isCapturing(stream)) {
    NodeWork work{cudaGraphNodeTypeHost};
    work.host = {function, data};
    return addToCapture(__func__, stream, work);
  }
  return queueFunction(__func__, stream, [=](cudaError_t status) {
    if (status == cudaSuccess) function(data);
  });
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
