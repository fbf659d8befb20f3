#include "app/engine/kernel/launch.h"

#include "app/base/files.h"
#include "app/engine/kernel/compiler.h"
#include "app/engine/ptx_gpu.h"
#include "app/model/kernel/channels.h"

namespace gridlens {
namespace {

ptx::Extent extentOf(Dim3 size) { return {size.x, size.y, size.z}; }

ptx::Launch launchOf(const KernelRun& run) {
  const Binding& binding = run.binding;
  ptx::Launch launch;
  launch.entry = run.program->numberOf(*run.kernel);
  launch.grid = extentOf(binding.grid);
  launch.block = extentOf(binding.block);
  launch.dynamicSharedBytes = static_cast<std::uint32_t>(binding.sharedBytes);
  launch.parameters = binding.parameterBytes;
  for (const BoundParameter& parameter : binding.parameters) {
    if (parameter.buffer >= 0) launch.buffers.push_back(initialContents(run.scene, binding, parameter.buffer));
  }
  return launch;
}

void requireSupported(const KernelRun& run) {
  try {
    ptx::checkSupported(run.program->module, run.program->numberOf(*run.kernel));
  } catch (const BadInput& error) {
    throw fileError(run.program->sources[run.kernel->place.file].path, error.message());
  }
}

void execute(KernelRun& run, bool onGpu, const std::stop_token& stop) {
  run.outcome = {};
  const bool refused = refusalOf(run).has_value();
  ptx::Launch launch = launchOf(run);
  if (refused) {
    run.outcome.buffers = std::move(launch.buffers);
    return;
  }
  launch.stop = stop;
  launch.progress = [](Count done, Count blocks) {
    kernelProgress().done = static_cast<double>(done) / static_cast<double>(blocks);
  };
  run.outcome = (onGpu ? ptx::runOnGpu : ptx::runOnCpu)(run.program->module, std::move(launch));
}

}  // namespace

KernelProgress& kernelProgress() {
  static KernelProgress progress;
  return progress;
}

Trace launchKernel(const Scene& scene, const Provenance& engine, const std::stop_token& stop) {
  KernelProgress& progress = kernelProgress();
  KernelRun run;
  run.scene = scene;
  progress.done = 0;
  progress.compiling = true;
  run.program = loadProgram(scene.kernel, stop);
  progress.compiling = false;
  try {
    run.kernel = &findKernel(*run.program, scene.kernel.entry);
    requireSupported(run);
    run.binding = bindKernel(scene, *run.program, *run.kernel);
    execute(run, engine.onGpu, stop);
    if (const SeenChannels seen = channelsSeenIn(run); !seen.empty()) {
      run.binding = bindKernel(scene, *run.program, *run.kernel, seen);
      execute(run, engine.onGpu, stop);
    }
  } catch (const BadInput& error) {
    throw KernelError(error.message(), run.program);
  }
  // With no buffer at all, a stray access still names one.
  if (run.binding.buffers.empty()) run.binding.buffers.push_back({"?", {}, {0, 1, 1, 0}});
  return traceOf(std::move(run), engine, stop);
}

}  // namespace gridlens
