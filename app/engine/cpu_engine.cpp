#include <mutex>

#include "app/engine/engine.h"
#include "app/engine/host_marks.h"
#include "app/model/lesson/recording.h"

namespace gridlens {
namespace {

constexpr Count kThreadsPerPiece = 1 << 16;

// Does for the blocks [begin, end) what a GPU's scheduler does: calls `body` once for each thread.
template <class Body>
GRIDLENS_HD void runBlocks(const Trace& trace, const KernelArguments& arguments, Count begin, Count end, Body body) {
  ThreadScope<> scope{trace.grid,      trace.block,    {}, {}, arguments.width, arguments.height,
                      arguments.pitch, arguments.depth};
  for (Count block = begin; block < end; ++block) {
    scope.blockIdx = unflatten(block, scope.gridDim);
    Dim3& thread = scope.threadIdx;
    for (thread.z = 0; thread.z < scope.blockDim.z; ++thread.z) {
      for (thread.y = 0; thread.y < scope.blockDim.y; ++thread.y) {
        for (thread.x = 0; thread.x < scope.blockDim.x; ++thread.x) body(scope);
      }
    }
  }
}

template <Coords coords, bool isVolume>
Tally recordBlocks(const Trace& trace, const KernelArguments& shared, Count begin, Count end) {
  // Byte stores may alias anything in memory, so the compiler keeps only a local copy in registers.
  KernelArguments arguments = shared;
  // As a constant, this takes the other choices' code out of the loop.
  arguments.coords = coords;
  if (!isVolume) arguments.depth = 1;
  HostMarks::Batch batch;
  HostMarks marks(arguments.marks, batch);
  Tally tally;
  runBlocks(trace, arguments, begin, end, [&](const ThreadScope<>& scope) {
    Tally::Thread thread{tally};
    recordThread(arguments, scope, marks, thread);
    tally.addThread(scope.flatId(), thread);
  });
  marks.finish();
  return tally;
}

#define GRIDLENS_RECORDER(name, ...) std::array{recordBlocks<Coords::name, false>, recordBlocks<Coords::name, true>},
constexpr std::array kRecorders{GRIDLENS_COORDS(GRIDLENS_RECORDER)};
#undef GRIDLENS_RECORDER

// Stored, the records would take 24 bytes a thread. Running a thread again is as quick as reading them back.
class ReplayedRecords final : public LessonRecording {
 public:
  using LessonRecording::LessonRecording;

  std::span<const Record> records(const Trace& trace, Count first, Count count,
                                  std::vector<Record>& scratch) const override {
    scratch.resize(count);
    const KernelArguments arguments = argumentsOf(trace.scene);
    const Count perBlock = trace.threadsPerBlock();
    Count id = trace.threadOf(first);
    Count skipped = first - trace.firstRecordOf(id);
    ThreadScope<> scope{trace.grid,
                        trace.block,
                        unflatten(id / perBlock, trace.grid),
                        unflatten(id % perBlock, trace.block),
                        arguments.width,
                        arguments.height,
                        arguments.pitch,
                        arguments.depth};
    for (Record *next = scratch.data(), *end = next + count; next != end; ++id) {
      auto keep = [&](int x, int y, int index, bool writes) {
        *next++ = recordOf(arguments, scope, x, y, index, writes);
        return next != end;
      };
      runThread(arguments, scope, static_cast<int>(id), keep, std::exchange(skipped, 0));
      if (!advance(scope.threadIdx, trace.block)) advance(scope.blockIdx, trace.grid);
    }
    return scratch;
  }

 private:
  // False when it wraps around.
  static bool advance(Dim3& at, Dim3 size) {
    if (++at.x < size.x) return true;
    at.x = 0;
    if (++at.y < size.y) return true;
    at.y = 0;
    if (++at.z < size.z) return true;
    at.z = 0;
    return false;
  }
};

class CpuEngine final : public Engine {
 public:
  CpuEngine() : Engine({"cpu", "{0} {0|core|cores}"_t(coreCount()), false, {}}, MemoryPool::onHost()) {}

 private:
  Task<Done> record(Trace& trace, KernelArguments arguments, const std::stop_token& stop) const override {
    const Count blocks = volume(trace.grid);
    if (arguments.coords == Coords::stride) {
      const auto counts = hostMemory().take<std::uint32_t>(trace.threads + 1);
      arguments.firstRecord = counts.get();
      const auto countPiece = [&](Count begin, Count end) {
        runBlocks(trace, arguments, begin, end, [&](const ThreadScope<>& scope) { countThread(arguments, scope); });
      };
      co_await parallelForInSlices("Launching…"_t, blocks, kThreadsPerPiece / trace.threadsPerBlock(), countPiece,
                                   stop);
      adoptRecordCounts(trace, counts);
    }
    const auto output = filledPlane(trace.scene.elements(), kUntouchedOutput);
    const auto marks = filledPlane(trace.scene.elements(), 0);
    arguments.input = trace.buffers[kInputBuffer].values.get();
    arguments.output = output.get();
    arguments.marks = marks.get();

    std::mutex mutex;
    const auto recordPiece = [&](Count begin, Count end) {
      const auto recorder = kRecorders.at(static_cast<int>(arguments.coords)).at(arguments.depth > 1 ? 1 : 0);
      const Tally tally = recorder(trace, arguments, begin, end);
      const std::scoped_lock lock(mutex);
      trace.tally.merge(tally);
    };
    co_await parallelForInSlices("Launching…"_t, blocks, kThreadsPerPiece * blocks / trace.records, recordPiece, stop);
    trace.buffers[kOutputBuffer].values = output;
    trace.recording = std::make_shared<ReplayedRecords>(marks);
    co_return Done();
  }
};

}  // namespace

std::unique_ptr<Engine> makeCpuEngine() { return std::make_unique<CpuEngine>(); }

}  // namespace gridlens
