#include "app/sources/kernel_launcher.h"

#include <algorithm>

#include "app/base/files.h"
#include "app/base/parallel.h"
#include "app/compile/loading.h"
#include "app/device/perform.h"
#include "app/engine/probe.h"
#include "app/engine/ptx_gpu.h"
#include "app/model/code/variants.h"
#include "app/model/kernel/comparison.h"
#include "app/ptx/checks/intents.h"
#include "app/sources/channels.h"
#include "app/sources/gpu_check.h"
#include "app/sources/made_up_host.h"
#include "app/sources/reference.h"
#include "app/sources/reference_runs.h"

namespace gridlens {
namespace {

// Throws BadInput that names what gridlens cannot run.
ptx::Program linked(const KernelLaunch& kernel) {
  try {
    return ptx::link(kernel.program->module, kernel.program->numberOf(*kernel.signature), 0);
  } catch (const BadInput& error) {
    throw fileError(kernel.source().path, error.message());
  }
}

// The default input has no value twice in 256 elements, which would hide the race of a histogram.
void letBinsCollide(Scene& scene, const ptx::Program& code) {
  if (scene.input == Input() && ptx::updatesWhereDataSays(code)) scene.input.pattern = Pattern::rings;
}

std::vector<Projection> projectionsOf(const Binding& binding, Follow follow) {
  std::vector<Projection> projections{{binding.output}, binding.shown};
  for (int buffer = 0; follow == Follow::everyBuffer && buffer < std::ssize(binding.buffers); ++buffer) {
    projections.insert(projections.end(), {{buffer, false}, {buffer, true}});
  }
  return projections;
}

ptx::CheckedLaunch forGpu(const Trace& checked) {
  const KernelLaunch& kernel = *checked.kernel;
  ptx::CheckedLaunch launch{kernel.program->ptx.optimised,
                            {.module = kernel.program->module,
                             .entry = kernel.program->numberOf(*kernel.signature),
                             .parameters = kernel.binding.parameterBytes,
                             .constants = kernel.binding.constants},
                            {},
                            kernel.result.accesses->input(),
                            kernel.result.accesses->output()};
  shapeLike(kernel.binding, launch.launch);
  if (checked.scene.checks.timeLimit) launch.launch.limits.time.emplace(*checked.scene.checks.timeLimit);
  for (std::size_t i = 0; i < kernel.binding.parameters.size(); ++i) {
    const int buffer = kernel.binding.parameters[i].buffer;
    if (buffer >= 0) launch.pointers[kernel.offsetOf(kernel.signature->parameters[i])] = buffer;
  }
  return launch;
}

}  // namespace

struct KernelLauncher::Finished {
  Inputs inputs;  // as first guessed
  SeenChannels channels;
  KernelLaunch kernel;
  ptx::Device device;
};

struct KernelLauncher::GpuRun {
  std::shared_ptr<const ptx::AccessSource> repeats;  // tells the CPU's launch from any other
  ptx::GpuResult result;
};

std::shared_ptr<const KernelLauncher::Finished> KernelLauncher::find(const Inputs& inputs,
                                                                     const std::vector<Projection>& wanted) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(finished_, [](const auto& each) { return each.expired(); });
  for (const auto& each : finished_) {
    std::shared_ptr<const Finished> known = each.lock();
    const auto isKept = [&](Projection one) {
      return one.buffer < 0 || known->kernel.observed->coverage.contains(one);
    };
    if (known && known->inputs == inputs && std::ranges::all_of(wanted, isKept)) return known;
  }
  return nullptr;
}

Task<Trace> KernelLauncher::run(Scene scene, KernelLaunch kernel, Bind bind, Provenance engine, Follow follow,
                                std::stop_token stop) {
  const Binding& binding = kernel.binding = bind({});
  Inputs inputs{kernel.program,         kernel.signature,  binding.buffers,     binding.parameterBytes,
                binding.grid,           binding.block,     binding.sharedBytes, scene.input,
                scene.checks.timeLimit, binding.constants, scene.checks.all,    scene.gpu};
  std::shared_ptr<const Finished> finished = find(inputs, projectionsOf(binding, follow));
  if (!finished) {
    DrawnLaunch drawn = co_await launchFromMadeUpHost(scene, kernel, projectionsOf(binding, follow), stop);
    const SeenChannels channels = channelsSeenIn(traceOf(scene, drawn.kernel, drawn.memory, engine));
    if (!channels.empty()) {
      kernel.binding = bind(channels);
      drawn = co_await launchFromMadeUpHost(scene, kernel, projectionsOf(binding, follow), stop);
    }
    if (!drawn.kernel.observed) co_return traceOf(scene, drawn.kernel, drawn.memory, engine);
    finished = std::make_shared<const Finished>(std::move(inputs), channels, drawn.kernel, drawn.memory);
    const std::scoped_lock lock(mutex_);
    finished_.push_front(finished);
  }
  kernel = finished->kernel;
  kernel.binding = bind(finished->channels);
  // The trace keeps all of it alive.
  kernel.observed = {finished, finished->kernel.observed.get()};
  co_return traceOf(scene, kernel, finished->device, engine);
}

// Gives the first launch that goes wrong, or else the one with the usual inputs.
Task<Trace> KernelLauncher::compare(Scene scene, KernelLaunch kernel, Provenance engine, Follow follow,
                                    std::stop_token stop) {
  Scene unpicked = scene;
  unpicked.editKernel().compile = withoutPicks(choicesOf(readSource(scene.codeFile())), scene.kernel().compile);
  unpicked.editKernel().compile.sandbox.clear();
  KernelChoice choice = unpicked.kernel();
  choice.file = choice.reference;
  KernelLaunch right{.program = loadProgram(choice, kernel.sm.number(), stop), .sm = kernel.sm};
  kernel.signature = &findCounterpart(*kernel.program, *right.program, choice.entry);
  right.signature = &findCounterpart(*right.program, *kernel.program, choice.entry);
  for (const KernelLaunch* either : {&kernel, &right}) linked(*either);

  const auto launchReference = [&](const Scene& own, const Bind& bind) {
    return run(own, right, bind, engine, Follow::shown, stop);
  };
  ReferenceRuns references(referenceScene(unpicked, kernel, right), right, launchReference, stop);
  Trace reference = co_await references.withUsualInputs();
  const Bind copy = [&](const SeenChannels& /*seen*/) { return bindLike(scene, kernel, *reference.kernel); };
  const Trace launched = co_await run(scene, kernel, copy, engine, follow, stop);
  const Trace usual = compared(launched, reference, stop);
  const std::vector<Arrangement> arrangements = furtherArrangements(*reference.kernel);
  if (arrangements.empty() || !analyse(usual, stop).clean()) co_return usual;
  for (const Arrangement arrangement : arrangements) {
    const std::optional<Trace> rearranged = co_await references.with(arrangement);
    if (!rearranged) continue;
    reference = *rearranged;
    const Trace again = co_await run(scene, kernel, copy, engine, follow, stop);
    const Trace further = compared(again, reference, stop);
    if (!analyse(further, stop).clean()) co_return further;
  }
  co_return usual;
}

Task<Trace> KernelLauncher::check(Scene scene, Multiprocessor sm, Provenance engine, Follow follow,
                                  std::stop_token stop) {
  const TaskProgress compiling{"Compiling the kernel…"_t};
  co_yield compiling;
  KernelLaunch kernel{.program = loadProgram(scene.kernel(), sm.number(), stop), .sm = sm};
  try {
    if (!scene.kernel().reference.empty()) co_return co_await compare(scene, kernel, engine, follow, stop);
    const Input asked = scene.input;
    kernel.signature = &findKernel(*kernel.program, scene.entry());
    letBinsCollide(scene, linked(kernel));
    const Bind guess = [&](const SeenChannels& seen) {
      return bindKernel(scene, *kernel.program, *kernel.signature, seen);
    };
    Trace trace = co_await run(scene, kernel, guess, engine, follow, stop);
    trace.scene.input = asked;
    co_return trace;
  } catch (const BadInput& error) {
    throw KernelError(error.message(), kernel.program);
  }
}

std::shared_ptr<const ptx::GpuResult> KernelLauncher::repeatOnGpu(const Trace& checked) {
  const KernelLaunch& kernel = *checked.kernel;
  {
    const std::scoped_lock lock(mutex_);
    const std::shared_ptr<const GpuRun> last = lastOnGpu_.lock();
    if (last && last->repeats == kernel.result.accesses) return {last, &last->result};
  }
  const auto repeated = std::make_shared<const GpuRun>(GpuRun{kernel.result.accesses, ptx::runOnGpu(forGpu(checked))});
  const std::scoped_lock lock(mutex_);
  lastOnGpu_ = repeated;
  return {repeated, &repeated->result};
}

Task<Trace> KernelLauncher::start(Scene scene, Provenance cpu, std::optional<Provenance> gpu, Follow follow,
                                  std::stop_token stop) {
  const Multiprocessor sm = gpu && scene.arch.empty() ? askGpu({}).sm : realArchitecture(scene.arch);
  Trace trace = co_await check(scene, sm, cpu, follow, stop);
  if (!gpu) co_return trace;
  trace.provenance.whyNotGpu = whyKeptFromGpu(trace, stop);
  if (!trace.provenance.whyNotGpu.empty()) co_return trace;
  const TaskProgress repeating{"Running the kernel on the GPU…"_t};
  co_yield repeating;
  throwIfStopped(stop);
  co_return withGpuValues(trace, repeatOnGpu(trace), *gpu, stop);
}

}  // namespace gridlens
