#include "app/engine/kernel/launcher.h"

#include <algorithm>

#include "app/base/files.h"
#include "app/engine/kernel/compiler.h"
#include "app/engine/kernel/perform.h"
#include "app/engine/probe.h"
#include "app/model/guess/channels.h"
#include "app/model/kernel/comparison.h"
#include "app/model/kernel/reference.h"
#include "app/model/kernel/variants.h"
#include "app/ptx/checks/intents.h"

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

// Fills in what the kernel did, and gives the memory that it has left.
Task<ptx::Device> execute(const Scene& scene, KernelLaunch& kernel, bool onGpu, Follow follow, std::stop_token stop) {
  const bool refused = refusalOf(scene, kernel).has_value();
  kernel.result = {};
  kernel.observed.reset();
  ptx::Device device = deviceFor(scene, kernel.binding);
  if (refused) co_return device;
  ptx::Launch launch{.module = kernel.program->module,
                     .entry = kernel.program->numberOf(*kernel.signature),
                     .parameters = kernel.binding.parameterBytes};
  if (scene.kernel.timeLimit) launch.limits.time.emplace(*scene.kernel.timeLimit);
  launch.constants = kernel.binding.constants;
  const Watching watching{onGpu, scene.kernel.checksAll, projectionsOf(kernel.binding, follow)};
  kernel = co_await perform(kernel, launch, device, watching, stop);
  co_return device;
}

}  // namespace

struct KernelLauncher::Finished {
  Inputs inputs;  // as first guessed
  SeenChannels channels;
  KernelLaunch kernel;
  ptx::Device device;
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
  Inputs inputs{kernel.program,         kernel.signature, binding.buffers,     binding.parameterBytes,
                binding.grid,           binding.block,    binding.sharedBytes, scene.input,
                scene.kernel.timeLimit, engine.onGpu,     binding.constants,   scene.kernel.checksAll};
  std::shared_ptr<const Finished> finished = find(inputs, projectionsOf(binding, follow));
  if (!finished) {
    ptx::Device device = co_await execute(scene, kernel, engine.onGpu, follow, stop);
    const SeenChannels channels = channelsSeenIn(traceOf(scene, kernel, device, engine));
    if (!channels.empty()) {
      kernel.binding = bind(channels);
      device = co_await execute(scene, kernel, engine.onGpu, follow, stop);
    }
    if (!kernel.observed) co_return traceOf(scene, kernel, device, engine);
    finished = std::make_shared<const Finished>(std::move(inputs), channels, kernel, device);
    const std::scoped_lock lock(mutex_);
    finished_.push_front(finished);
  }
  kernel = finished->kernel;
  kernel.binding = bind(finished->channels);
  // The trace keeps all of it alive.
  kernel.observed = {finished, finished->kernel.observed.get()};
  co_return traceOf(scene, kernel, finished->device, engine);
}

// A short grid or a refused block is the user's mistake, so the reference then gets a launch that fits.
Task<Trace> KernelLauncher::runReference(Scene scene, Provenance engine, std::stop_token stop) {
  Trace trace = co_await start(scene, engine, Follow::shown, stop);
  const Analysis analysis = analyse(trace, stop);
  if (analysis.clean() && !trace.refusal && trace.kernel->result.complete) co_return trace;
  Scene fitted = scene;
  fitted.setGrid(GridRule::ceil);
  if (trace.refusal) {
    fitted.block = Scene().block;
    fitted.kernel.blockIsOpen = true;
    fitted.sharedBytes.reset();
  }
  if (fitted != scene) co_return co_await runReference(fitted, engine, stop);
  throw referenceError(trace, analysis);
}

Task<Trace> KernelLauncher::start(Scene scene, Provenance engine, Follow follow, std::stop_token stop) {
  const TaskProgress compiling{"Compiling with nvcc…"_t};
  co_yield compiling;
  const Multiprocessor sm = engine.onGpu && scene.arch.empty() ? askGpu({}).sm : realArchitecture(scene.arch);
  KernelLaunch kernel{.program = loadProgram(scene.kernel, sm.number(), stop), .sm = sm};
  const auto asAsked = [input = scene.input](Trace trace) {
    trace.scene.input = input;
    return trace;
  };
  try {
    if (scene.kernel.reference.empty()) {
      kernel.signature = &findKernel(*kernel.program, scene.kernel.entry);
      letBinsCollide(scene, linked(kernel));
      const Bind guess = [&](const SeenChannels& seen) {
        return bindKernel(scene, *kernel.program, *kernel.signature, seen);
      };
      co_return asAsked(co_await run(scene, kernel, guess, engine, follow, stop));
    }
    Scene unpicked = scene;
    unpicked.kernel.compile = withoutPicks(choicesOf(readSource(scene.kernel.file)), scene.kernel.compile);
    KernelChoice choice = unpicked.kernel;
    choice.file = choice.reference;
    KernelLaunch right{loadProgram(choice, sm.number(), stop)};
    kernel.signature = &findCounterpart(*kernel.program, *right.program, choice.entry);
    right.signature = &findCounterpart(*right.program, *kernel.program, choice.entry);
    for (const KernelLaunch* either : {&kernel, &right}) letBinsCollide(scene, linked(*either));
    unpicked.input = scene.input;
    const Trace reference = co_await runReference(referenceScene(unpicked, kernel, right), engine, stop);
    const Bind copy = [&](const SeenChannels& /*seen*/) { return bindLike(scene, kernel, *reference.kernel); };
    const Trace trace = co_await run(scene, kernel, copy, engine, follow, stop);
    co_return asAsked(compared(trace, reference, stop));
  } catch (const BadInput& error) {
    throw KernelError(error.message(), kernel.program);
  }
}

}  // namespace gridlens
