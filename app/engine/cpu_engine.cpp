#include <mutex>

#include "app/base/parallel.h"
#include "app/engine/engine.h"
#include "app/engine/host_marks.h"

namespace gridlens {
namespace {

constexpr Count kThreadsPerPiece = 1 << 16;

class HostRecords final : public RecordStore {
 public:
  explicit HostRecords(std::shared_ptr<const Record> records) : records_(std::move(records)) {}

  std::span<const Record> fetch(Count first, Count count, std::vector<Record>& /*scratch*/) const override {
    return {records_.get() + first, static_cast<std::size_t>(count)};
  }

 private:
  std::shared_ptr<const Record> records_;
};

// Does for the blocks [begin, end) what a GPU's scheduler does: calls `body` once for each thread.
template <class Body>
GRIDLENS_HD void runBlocks(const Trace& trace, const KernelArguments& arguments, Count begin, Count end, Body body) {
  ThreadScope<> scope{trace.grid, trace.scene.block, {}, {}, arguments.width, arguments.height, arguments.pitch};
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

template <Coords coords>
Tally recordBlocks(const Trace& trace, const KernelArguments& shared, Count begin, Count end) {
  // Byte stores may alias anything in memory, so the compiler keeps only a local copy in registers.
  KernelArguments arguments = shared;
  // As constants, these two take the other choices' code out of the loop.
  arguments.coords = coords;
  if (coords != Coords::stride) arguments.firstRecord = nullptr;
  HostMarks::Batch batch;
  HostMarks marks(arguments.marks, batch);
  Tally tally;
  runBlocks(trace, arguments, begin, end, [&](const ThreadScope<>& scope) {
    const int id = scope.flatId();
    recordThread(arguments, scope, marks);
    const Record* first = recordsOf(arguments, id);
    tally.addThread(id, first, arguments.firstRecord ? recordsOf(arguments, id + 1) : first + 1);
  });
  marks.finish();
  return tally;
}

#define GRIDLENS_RECORDER(name, ...) recordBlocks<Coords::name>,
constexpr std::array kRecorders{GRIDLENS_COORDS(GRIDLENS_RECORDER)};
#undef GRIDLENS_RECORDER

class CpuEngine final : public Engine {
 public:
  CpuEngine() : Engine({"cpu", "{0} {0|core|cores}"_t(coreCount()), false, {}}, MemoryPool::onHost()) {}

 private:
  void record(Trace& trace, KernelArguments arguments, const std::stop_token& stop) const override {
    const Count blocks = volume(trace.grid);
    if (arguments.coords == Coords::stride) {
      const auto counts = hostMemory().take<std::uint32_t>(trace.threads + 1);
      arguments.firstRecord = counts.get();
      const auto countPiece = [&](Count begin, Count end) {
        runBlocks(trace, arguments, begin, end, [&](const ThreadScope<>& scope) { countThread(arguments, scope); });
      };
      parallelFor(blocks, kThreadsPerPiece / trace.threadsPerBlock(), countPiece, stop);
      adoptRecordCounts(trace, counts);
    }
    const auto output = filledPlane(trace.scene.elements(), kUntouchedOutput);
    const auto marks = filledPlane(trace.scene.elements(), 0);
    const auto records = hostMemory().take<Record>(trace.records);
    arguments.input = trace.input.get();
    arguments.output = output.get();
    arguments.marks = marks.get();
    arguments.records = records.get();

    std::mutex mutex;
    const auto recordPiece = [&](Count begin, Count end) {
      const Tally tally = kRecorders.at(static_cast<int>(arguments.coords))(trace, arguments, begin, end);
      const std::scoped_lock lock(mutex);
      trace.tally.merge(tally);
    };
    parallelFor(blocks, kThreadsPerPiece * blocks / trace.records, recordPiece, stop);
    trace.output = output;
    trace.marks = marks;
    trace.store = std::make_shared<HostRecords>(records);
  }
};

}  // namespace

std::unique_ptr<Engine> makeCpuEngine() { return std::make_unique<CpuEngine>(); }

}  // namespace gridlens
