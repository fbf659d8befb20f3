#pragma once

// The GPU of every host: a user's program, the one that is made up for --kernel, or a test's list of commands. It
// knows no operating system. Work is done at once, in the order of its calls, and checked against what a GPU promises.

#include "app/device/host.h"
#include "app/device/journal.h"
#include "app/model/kernel/launch.h"

namespace gridlens {

// For a host that analyses and draws a launch itself. The device then leaves the findings to it.
struct Drawing {
  Binding binding;  // with a buffer for each allocation, and then for each variable
  std::vector<Projection> followed;
};

struct DeviceOptions {
  Scene scene;  // for its checks, and as the start of each launch's scene
  Multiprocessor sm = defaultArchitecture();
  Count memoryBytes = Count{1} << 31;
  Count pointerBytes = 8;                       // of the host and its kernels
  std::uint64_t stepLimit = ptx::kNoStepLimit;  // of a thread
  bool keepsInputs = false;                     // of every launch
  std::size_t keepsInputOf = 0;                 // or of one, counted from 1
  std::optional<Drawing> drawing;
};

// A launch that was made or refused, and the memory that it has left.
struct DrawnLaunch {
  KernelLaunch kernel;
  ptx::Device memory;
};

struct DeviceState;

class Device {
 public:
  using Clock = std::chrono::steady_clock;

  Device(Host& host, Journal& journal, DeviceOptions options, std::stop_token stop);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  // One at a time. Throws BadInput if the host needs what gridlens cannot run, HostGone or Cancelled.
  Task<runtime::Reply> submit(Call call);
  // Between calls: lets kernels that wait for the host see what it has done. Returns whether there are any.
  bool pollWaitingKernels();
  // The last checks, once the host has ended.
  void finish(std::optional<int> exitCode);

  // The end of the time limit.
  Clock::time_point deadline() const;
  // The last one, if the options have a drawing.
  const DrawnLaunch& drawn() const;

 private:
  std::unique_ptr<DeviceState> state_;
};

}  // namespace gridlens
