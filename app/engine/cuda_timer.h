#pragma once

#include <functional>
#include <memory>

#include "app/engine/cuda_driver.h"

namespace gridlens {

// Times work in the calling thread's stream with two events.
class GpuTimer {
 public:
  GpuTimer();

  double microseconds(const std::function<void()>& queue) const;
  // Of several runs. `prepare` queues what must come before each, and is not timed.
  double medianMicroseconds(const std::function<void()>& queue, const std::function<void()>& prepare = {}) const;

 private:
  std::shared_ptr<CUevent_st> before_, after_;
};

double medianOfRuns(const std::function<double()>& run);

}  // namespace gridlens
