#include "app/engine/engine.h"

#include <cstring>
#include <numeric>

#include "app/base/parallel.h"
#include "app/model/input.h"
#include "app/model/lesson/recording.h"

namespace gridlens {

KernelArguments argumentsOf(const Scene& scene) {
  KernelArguments arguments{};
  arguments.coords = scene.coords;
  arguments.guard = scene.guard;
  arguments.index = scene.index;
  arguments.width = static_cast<int>(scene.width);
  arguments.height = static_cast<int>(scene.height);
  arguments.pitch = static_cast<int>(scene.pitch());
  arguments.depth = static_cast<int>(scene.depth);
  arguments.threshold = scene.threshold;
  return arguments;
}

Task<Trace> Engine::start(Scene scene, std::stop_token stop) const {
  validate(scene);
  const BufferShape shape = scene.shape();
  Trace trace{scene, provenance_, refusalOf(scene), scene.grid(), scene.block, scene.sharedBytes.value_or(0)};
  trace.buffers = {{"input", {}, shape, Contents::pixels}, {"output", {}, shape}};
  trace.output = trace.shown.buffer = kOutputBuffer;
  trace.blocksAreRuns = scene.coords == Coords::flat;
  const bool fits = scene.elements() <= kMostElements;
  if (fits) trace.buffers[kInputBuffer].values = co_await inputFor(scene);
  if (trace.refusal) {
    if (fits) trace.buffers[kOutputBuffer].values = filledPlane(scene.elements(), kUntouchedOutput);
    trace.recording = std::make_shared<LessonRecording>(fits ? filledPlane(scene.elements(), 0) : nullptr);
    co_return trace;
  }
  throwIfStopped(stop);
  trace.threads = trace.records = volume(trace.grid) * trace.threadsPerBlock();
  co_await record(trace, argumentsOf(scene), stop);
  co_return trace;
}

Task<std::shared_ptr<const std::uint8_t>> Engine::inputFor(const Scene& scene) const {
  {
    const std::scoped_lock lock(inputMutex_);
    if (last_.values && last_.input == scene.input && last_.shape == scene.shape()) co_return last_.values;
    last_ = {};  // so that the pool can use its memory again
  }
  const auto values = hostMemory_->take<std::uint8_t>(scene.elements());
  co_await fillInput(scene, values.get());
  const std::scoped_lock lock(inputMutex_);
  last_ = {scene.input, scene.shape(), values};
  co_return values;
}

std::shared_ptr<std::uint8_t> Engine::filledPlane(Count elements, std::uint8_t value) const {
  auto plane = hostMemory_->take<std::uint8_t>(elements);
  parallelFor(elements, 1 << 20, [&](Count begin, Count end) { std::memset(plane.get() + begin, value, end - begin); });
  return plane;
}

void Engine::adoptRecordCounts(Trace& trace, const std::shared_ptr<std::uint32_t>& counts) {
  std::uint32_t* starts = counts.get();
  starts[trace.threads] = 0;
  std::exclusive_scan(starts, starts + trace.threads + 1, starts, 0U);
  trace.records = starts[trace.threads];
  trace.recordStarts = counts;
}

}  // namespace gridlens
