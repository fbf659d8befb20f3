#pragma once

#include <functional>
#include <memory>
#include <span>
#include <stop_token>

#include "app/model/limits.h"
#include "kernels/tally.h"

namespace gridlens {

GRIDLENS_NAMES(ThreadState, "idle", "valid", "stray", "out_of_bounds")

// Where a launch's records lie, in order of thread id. They may still be on the device.
class RecordStore {
 public:
  virtual ~RecordStore() = default;
  // The records [first, first + count), in place or copied into `scratch`. Throws EngineFailure.
  virtual std::span<const Record> fetch(Count first, Count count, std::vector<Record>& scratch) const = 0;
};

// Who ran a launch, for labels only.
struct Provenance {
  std::string engine;  // "cuda" or "cpu"
  Phrase device;
  bool onGpu = false;
  Phrase whyNotGpu;  // set when `auto` had to fall back
};

struct KernelRun;

// What happened in one launch. Immutable once an engine returns it.
struct Trace {
  Scene scene;
  Provenance provenance;
  std::optional<Refusal> refusal;
  Dim3 grid;
  Count threads = 0;
  Count records = 0;
  Tally tally;

  // One byte for each buffer element. Null only for a refused launch whose buffers are too large to hold.
  std::shared_ptr<const std::uint8_t> input;
  std::shared_ptr<const std::uint8_t> output;
  std::shared_ptr<const std::uint8_t> marks;

  std::shared_ptr<const RecordStore> store;
  std::shared_ptr<const std::uint32_t> recordStarts;  // threads + 1 entries; null when each thread has one record

  // Set for a kernel of the user's own. `scene` then has the shape of the buffer that is shown, and the buffers' values
  // are here, not in `input` and `output`.
  std::shared_ptr<const KernelRun> kernel;

  Count firstRecordOf(Count thread) const { return recordStarts ? recordStarts.get()[thread] : thread; }
  Count threadOf(Count record) const;
  Count threadsPerBlock() const { return volume(scene.block); }
};

// Calls visit(first, records) for consecutive runs that make up all of the records, in order.
void forEachRecordRun(const Trace& trace, const std::function<void(Count, std::span<const Record>)>& visit,
                      const std::stop_token& stop = {});

// Calls visit(id, records) for the threads [first, first + count), in order.
void forEachThread(const Trace& trace, Count first, Count count,
                   const std::function<void(Count, std::span<const Record>)>& visit, const std::stop_token& stop = {});

ThreadState stateOf(std::span<const Record> recordsOfOneThread);

}  // namespace gridlens
