#include "app/model/kernel/run.h"

#include <algorithm>
#include <mutex>
#include <numeric>

#include "app/base/memory_pool.h"
#include "app/base/parallel.h"
#include "app/base/text.h"

namespace gridlens {
namespace {

constexpr Count kThreadsPerPiece = 1 << 15;
constexpr Count kNowhere = -1;

// Calls visit(element, state) for each of a thread's records, until it returns false. Accesses to one element in a row
// make one record. The last record has no place if the others do not show the thread's state.
template <class Visit>
ThreadState forEachDeed(const KernelRun& run, Count thread, Visit visit) {
  ThreadState state = ThreadState::idle;
  ThreadState shown = ThreadState::idle;
  Count previous = kNowhere;
  for (const ptx::Access& access : run.outcome.accessesOf(thread)) {
    const ThreadState deed = run.isOutside(access) ? ThreadState::outOfBounds : ThreadState::valid;
    state = std::max(state, deed);
    if (access.buffer != run.binding.shown || !counts(access, run.binding.showsReads)) continue;
    auto [first, last] = run.elementsOf(access);
    if (deed == ThreadState::outOfBounds) first = std::max(first, run.bufferOf(access).count());
    if (last > INT32_MAX || (deed == ThreadState::valid && !access.performed)) continue;
    for (Count element = first + (first == previous ? 1 : 0); element <= last; ++element) {
      if (!visit(element, deed)) return state;
      shown = std::max(shown, deed);
      previous = element;
    }
  }
  if (previous == kNowhere || shown != state) visit(kNowhere, state);
  return state;
}

// Makes records as they are asked for, since a verdict needs none.
class ProjectedRecords final : public RecordStore {
 public:
  explicit ProjectedRecords(Trace trace) : trace_(std::move(trace)) {}

  std::span<const Record> fetch(Count first, Count count, std::vector<Record>& scratch) const override {
    scratch.clear();
    if (count == 0) return scratch;
    scratch.reserve(count);
    const Dim3 size = trace_.scene.block;
    const auto pitch = static_cast<int>(trace_.scene.pitch());
    Count id = trace_.threadOf(first);
    Count skipped = first - trace_.firstRecordOf(id);
    Count blockId = id / volume(size);
    Dim3 block = unflatten(blockId, trace_.grid);
    Dim3 thread = unflatten(id % volume(size), size);
    for (; std::ssize(scratch) < count; ++id) {
      forEachDeed(*trace_.kernel, id, [&](Count element, ThreadState state) {
        const auto index = static_cast<int>(element);
        if (skipped-- > 0) return true;
        scratch.push_back(index < 0 ? Record::of(block, thread, -1, -1, -1, state, false)
                                    : Record::of(block, thread, index % pitch, index / pitch, index, state, false));
        return std::ssize(scratch) < count;
      });
      if (++thread.x == size.x) thread = {0, thread.y + 1, thread.z};
      if (thread.y == size.y) thread = {0, 0, thread.z + 1};
      if (thread.z < size.z) continue;
      thread.z = 0;
      block = unflatten(++blockId, trace_.grid);
    }
    return scratch;
  }

 private:
  Trace trace_;
};

void tallyThreads(Trace& trace, const std::stop_token& stop) {
  static const std::shared_ptr<MemoryPool> pool = MemoryPool::onHost();
  const auto starts = pool->take<std::uint32_t>(trace.threads + 1);
  std::mutex mutex;
  const auto tallyPiece = [&](Count begin, Count end) {
    Tally tally;
    Count records = 0;
    Count furthest = kNowhere;
    for (Count id = begin; id < end; ++id) {
      std::uint32_t made = 0;
      const ThreadState state = forEachDeed(*trace.kernel, id, [&](Count element, ThreadState) {
        furthest = std::max(furthest, element);
        return ++made > 0;
      });
      records += starts.get()[id] = made;
      (state == ThreadState::valid  ? tally.valid
       : state == ThreadState::idle ? tally.idle
                                    : tally.outOfBounds)
          .merge({1, static_cast<std::uint32_t>(id)});
    }
    if (furthest >= 0) {
      tally.reach(static_cast<int>(trace.scene.width - 1), static_cast<int>(trace.scene.pixelOf(furthest).y),
                  static_cast<int>(furthest));
    }
    const std::scoped_lock lock(mutex);
    trace.tally.merge(tally);
    trace.records += records;
  };
  parallelFor(trace.threads, kThreadsPerPiece, tallyPiece, stop);
  if (trace.records == trace.threads) return;
  starts.get()[trace.threads] = 0;
  std::exclusive_scan(starts.get(), starts.get() + trace.threads + 1, starts.get(), 0U);
  trace.recordStarts = starts;
}

}  // namespace

std::optional<Refusal> refusalOf(const KernelRun& run) {
  const Binding& binding = run.binding;
  Scene launch;
  launch.block = binding.block;
  launch.setGrid(GridRule::byHand, binding.grid);
  if (std::optional<Refusal> refusal = refusalOf(launch)) return refusal;
  const ptx::Entry& entry = run.program->module.entries[run.program->numberOf(*run.kernel)];
  const auto sizeOf = [](const ptx::Extent& size) { return Dim3{size[0], size[1], size[2]}; };
  if (entry.requiredBlock && sizeOf(*entry.requiredBlock) != binding.block) {
    return Refusal{"The kernel was compiled for blocks of {0}."_t(sizeText(sizeOf(*entry.requiredBlock))), true};
  }
  if (entry.largestBlock && volume(sizeOf(*entry.largestBlock)) < volume(binding.block)) {
    return Refusal{"Its __launch_bounds__ allow {0} threads a block."_t(volume(sizeOf(*entry.largestBlock))), true};
  }
  if (binding.sharedBytes + entry.sharedBytes > ptx::kMostSharedBytes) {
    return Refusal{"{0} bytes of shared memory are over the limit of {1}."_t(
                       grouped(binding.sharedBytes + entry.sharedBytes), grouped(ptx::kMostSharedBytes)),
                   true};
  }
  if (volume(binding.grid) > kMostThreads / volume(binding.block)) {
    throw BadInput("A grid of {0} blocks of {1} threads is too large: gridlens records up to {2} threads."_t(
        sizeText(binding.grid), volume(binding.block), grouped(kMostThreads)));
  }
  return std::nullopt;
}

Trace traceOf(KernelRun run, Provenance provenance, const std::stop_token& stop) {
  const Binding& binding = run.binding;
  const BufferShape shape = run.shownBuffer() ? run.shownBuffer()->shape : BufferShape();
  Trace trace;
  Scene& scene = trace.scene = run.scene;
  scene.width = shape.width;
  scene.height = shape.rows();
  scene.depth = 1;
  scene.chosenPitch = shape.pitch > shape.width ? std::optional(shape.pitch) : std::nullopt;
  scene.block = binding.block;
  scene.coords =
      run.kernel->axes == 1 && shape.rows() > 1 ? Coords::flat : Coords::xy;  // how its blocks lie on the map
  scene.sharedBytes = binding.sharedBytes;
  scene.setGrid(GridRule::byHand, binding.grid);
  trace.provenance = std::move(provenance);
  trace.refusal = refusalOf(run);
  trace.grid = binding.grid;
  trace.threads = run.outcome.threads;

  run.output = coverageOf(run, binding.output, false, stop);
  const Coverage shown = binding.showsReads ? coverageOf(run, binding.shown, true, stop) : run.output;
  run.shown = shown.census;
  trace.marks = shown.marks;
  trace.kernel = std::make_shared<const KernelRun>(std::move(run));
  tallyThreads(trace, stop);
  trace.store = std::make_shared<ProjectedRecords>(trace);
  return trace;
}

Phrase threadName(const KernelRun& run, Count id) {
  const Dim3 block = run.binding.block;
  const Dim3 grid = run.binding.grid;
  return "thread {0} of block {1}"_t(positionText(unflatten(id % volume(block), block), block),
                                     positionText(unflatten(id / volume(block), grid), grid));
}

std::string elementText(const KernelRun& run, const ptx::Access& access) {
  const auto [first, last] = run.elementsOf(access);
  return run.bufferOf(access).name + "[" + std::to_string(first) + (last > first ? "…" + std::to_string(last) : "") +
         "]";
}

std::string positionText(const BufferShape& shape, Point at) {
  if (shape.depth == 1) return positionText(at);
  std::string text = positionText(Point{at.x, at.y % shape.height});
  return text.insert(text.size() - 1, ", " + std::to_string(at.y / shape.height));
}

}  // namespace gridlens
