#pragma once

#include <list>
#include <mutex>

#include "app/base/task.h"
#include "app/engine/ptx_gpu.h"
#include "app/model/kernel/launch.h"

namespace gridlens {

// Whose coverage a launch keeps besides the output's. With every buffer's, showing another needs no new launch.
enum class Follow : std::uint8_t { shown, everyBuffer };

// Compiles, if it must, and launches a scene's own kernel. While a Trace is alive, a scene that comes to the same
// launch gets its results again. Safe to call from several threads.
class KernelLauncher {
 public:
  // The CPU runs and checks every launch. Given a GPU, one without a fault then runs there too.
  Task<Trace> start(Scene scene, Provenance cpu, std::optional<Provenance> gpu, Follow follow, std::stop_token stop);

 private:
  // All that decides what a launch does.
  struct Inputs {
    std::shared_ptr<const KernelProgram> program;
    const Signature* signature;
    std::vector<Buffer> buffers;
    std::vector<std::uint8_t> parameters;
    Dim3 grid;
    Dim3 block;
    Count sharedBytes;
    Input pixels;
    std::optional<double> timeLimit;
    std::map<std::string, ptx::Bytes> constants;
    bool checksAll;
    std::string gpu;

    bool operator==(const Inputs&) const = default;
  };
  struct Finished;
  struct GpuRun;
  using Bind = std::function<Binding(const SeenChannels&)>;

  Task<Trace> check(Scene scene, Multiprocessor sm, Provenance engine, Follow follow, std::stop_token stop);
  Task<Trace> run(Scene scene, KernelLaunch kernel, Bind bind, Provenance engine, Follow follow, std::stop_token stop);
  Task<Trace> compare(Scene scene, KernelLaunch kernel, Provenance engine, Follow follow, std::stop_token stop);
  std::shared_ptr<const Finished> find(const Inputs& inputs, const std::vector<Projection>& wanted);
  // The memory that the same launch leaves on the GPU.
  std::shared_ptr<const ptx::GpuResult> repeatOnGpu(const Trace& checked);

  std::mutex mutex_;
  std::list<std::weak_ptr<const Finished>> finished_;
  std::weak_ptr<const GpuRun> lastOnGpu_;
};

}  // namespace gridlens
