#pragma once

// What the commands and the checks of a device share.

#include "app/device/device.h"
#include "app/device/host_source.h"
#include "app/device/modelled_clock.h"
#include "app/device/repeats.h"
#include "app/device/run_check.h"
#include "app/device/running_launches.h"

namespace gridlens {

struct LastProduct;
struct LoadedModule;

struct LoadedKernel {
  LoadedModule* module;
  const Signature* signature;
  Count mostDynamicShared;
  bool usesHeap;
  bool launchesKernels;
  Count launches = 0;
  std::optional<bool> followsPointers;  // from memory, once that is known
};

struct LoadedModule {
  std::shared_ptr<const KernelProgram> program;
  std::vector<Word> variables;
  std::map<std::string, Word> symbols;  // the addresses of those and of the constants
  std::vector<LoadedKernel> kernels;    // by entry
};

// What the host learns of a launch only by waiting for it.
struct UnseenLaunch {
  Streams::Ticket ticket;
  FileLine place;
  std::string printed;
  std::string complaint;
  runtime::CudaError error;
};

struct DeviceState {
  DeviceState(Host& itsHost, Journal& itsJournal, DeviceOptions itsOptions, std::stop_token itsStop);

  // Of the call at hand.
  FileLine place() const { return call.site.place(); }
  Phrase function() const;
  Streams::Handle streamOf(Word handle);
  TimeSpan spanOf(TimeSpan::Kind kind, const std::string& name, const CallSite& site, std::size_t step) const;
  // The chosen GPU's, as far as the engine can run all their blocks at once.
  Count multiprocessors() const;
  bool checksAll() const { return options.scene.checks.all; }

  // Puts work into a stream. Throws NeedsLaunch if it must follow a kernel that is still running.
  Streams::Ticket enqueue(Streams::Handle stream, bool hostWaits);
  // The host waits, on both clocks.
  void waitFor(const Streams::Past& past);
  // After a wait: what has finished becomes known to the host. Throws NeedsLaunch, or CallFailed with a kernel's error.
  void settle();
  // Prints what these launches have printed, and gives their first error.
  runtime::CudaError handOver(const std::function<bool(Streams::Ticket)>& isOver);

  Host& host;
  Journal& journal;
  const DeviceOptions options;
  const std::stop_token stop;
  Device::Clock::time_point deadline = Device::Clock::time_point::max();
  runtime::Connect connection{};
  runtime::SetLimits limits{};
  Call call;
  HostSource source{host};

  Heap heap{options.pointerBytes};
  Repeats repeats{heap, options.memoryBytes / 4};
  Streams streams;
  const std::shared_ptr<const GpuModel> gpu;
  ModelledClock clock{*gpu, streams, journal.run.streams};
  std::map<Word, LoadedModule> modules;
  std::map<Word, LoadedKernel*> kernels;  // by the host's function
  std::map<Word, Word> symbols;           // from the host's variable to the device's
  std::vector<ptx::Texture> textures;
  ptx::KernelHeap kernelHeap;
  std::shared_ptr<LastProduct> lastProduct;  // of cuBLAS
  std::deque<UnseenLaunch> unseen;
  runtime::CudaError sticky = runtime::kSuccess;
  Count keptInputBytes = 0;
  DrawnLaunch drawn;
  std::vector<std::unique_ptr<RunCheck>> checks;
  RunningLaunches running{host};  // last, since they use all of the above
};

}  // namespace gridlens
