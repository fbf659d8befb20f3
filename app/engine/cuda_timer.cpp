#include "app/engine/cuda_timer.h"

#include <algorithm>
#include <array>

namespace gridlens {
namespace {

std::shared_ptr<CUevent_st> makeEvent() {
  CUevent event = nullptr;
  GRIDLENS_CUDA(cuEventCreate, &event, CU_EVENT_DEFAULT);
  return {event, [](CUevent made) { GRIDLENS_TRY_CUDA(cuEventDestroy, made); }};
}

}  // namespace

GpuTimer::GpuTimer() : before_(makeEvent()), after_(makeEvent()) {}

double GpuTimer::microseconds(const std::function<void()>& queue) const {
  GRIDLENS_CUDA(cuEventRecord, before_.get(), CU_STREAM_PER_THREAD);
  queue();
  GRIDLENS_CUDA(cuEventRecord, after_.get(), CU_STREAM_PER_THREAD);
  GRIDLENS_CUDA(cuEventSynchronize, after_.get());
  float milliseconds = 0;
  GRIDLENS_CUDA(cuEventElapsedTime, &milliseconds, before_.get(), after_.get());
  return milliseconds * 1e3;
}

double GpuTimer::medianMicroseconds(const std::function<void()>& queue, const std::function<void()>& prepare) const {
  return medianOfRuns([&] {
    if (prepare) prepare();
    return microseconds(queue);
  });
}

double medianOfRuns(const std::function<double()>& run) {
  std::array<double, 7> results{};
  std::ranges::generate(results, run);
  std::ranges::sort(results);
  return results[results.size() / 2];
}

}  // namespace gridlens
