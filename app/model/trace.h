#pragma once

#include <functional>
#include <span>
#include <stop_token>

#include "app/model/buffer.h"
#include "app/model/limits.h"
#include "kernels/tally.h"

namespace gridlens {

template <class Value>
class Task;
struct Done;

GRIDLENS_NAMES(ThreadState, "idle", "valid", "stray", "out_of_bounds")

// Who ran a launch, for labels only.
struct Provenance {
  std::string engine;  // "cuda" or "cpu"
  Phrase device;
  bool onGpu = false;
  Phrase whyNotGpu;  // set when `auto` had to fall back, or a fault kept a user's kernel from `cuda`
};

// Which buffer the maps show, and whether its reads or its writes. Changing it launches nothing.
struct Projection {
  int buffer = -1;  // none if the kernel has no buffers
  bool reads = false;

  friend auto operator<=>(const Projection&, const Projection&) = default;
};

struct KernelLaunch;
struct Trace;
struct WarpAnalysis;

// Answers questions about a launch from what its engine kept. Safe to call from several threads. Any call may throw
// EngineFailure, since the answer may still be on a device.
//
// Records are numbered in order of thread id and speak of the buffer that is shown. The lesson kernel has one for each
// write, or for a thread that leaves without any. Other kernels have one for each thread.
class Recording {
 public:
  using VisitRun = std::function<void(Count first, std::span<const Record>)>;

  virtual ~Recording() = default;

  // One byte for each element, with the bits of kernels/record.h.
  virtual std::shared_ptr<const std::uint8_t> marks(const Trace& trace, Projection projection) const = 0;
  // True only if the marks need no count: all are kWritten.
  virtual bool hasWrittenEachOnce() const { return false; }
  // In program order; of a long loop, only the start.
  virtual std::vector<ptx::Access> accessesOf(const Trace& trace, Count thread) const = 0;
  // All of it but the sums of the kinds.
  virtual Task<WarpAnalysis> warps(const Trace& trace, std::stop_token stop) const = 0;
  // The records [first, first + count), in place or in `scratch`.
  virtual std::span<const Record> records(const Trace& trace, Count first, Count count,
                                          std::vector<Record>& scratch) const = 0;

  // The rest serve the maps, and follow from records() unless a thread's one record stands for several elements.

  // Every record, for its thread and state.
  virtual Task<Done> forEachState(const Trace& trace, VisitRun visit, std::stop_token stop) const;
  // Every record at each of its places, for its place and state, in any order.
  virtual Task<Done> forEachPlace(const Trace& trace, VisitRun visit, std::stop_token stop) const;
  // From this element on, forEachPlace knows of only one thread at each.
  virtual Count listedElements(const Trace& /*trace*/) const { return INT64_MAX; }
  // A record as it stands at one of its elements, where that differs from records().
  virtual std::optional<Record> recordAt(const Trace& /*trace*/, Count /*number*/, Count /*element*/) const {
    return {};
  }
  virtual std::vector<Record> placesOfBlock(const Trace& trace, Count block, Count most) const;
};

// What happened in one launch. Immutable once an engine returns it, and cheap to copy.
struct Trace {
  Scene scene;  // as it was asked for
  Provenance provenance;
  std::optional<Refusal> refusal;
  Dim3 grid;
  Dim3 block;
  Count sharedBytes = 0;  // dynamic
  Count threads = 0;
  Count records = 0;
  Tally tally;
  std::vector<Buffer> buffers;
  int output = -1;  // the buffer whose writes are judged, if there is one
  Projection shown;
  bool blocksAreRuns = false;  // on the map, blocks follow each other along the rows and are no rectangles
  std::shared_ptr<const Recording> recording;
  std::shared_ptr<const std::uint32_t> recordStarts;  // threads + 1 entries; null when each thread has one record
  std::shared_ptr<const KernelLaunch> kernel;         // null for the lesson kernel

  const Buffer* shownBuffer() const { return shown.buffer < 0 ? nullptr : &buffers[shown.buffer]; }
  BufferShape shape() const { return shown.buffer < 0 ? BufferShape() : buffers[shown.buffer].shape; }
  // Whether the kernel's threads work together, so that one with no global access may still have work.
  bool threadsCooperate() const;
  // Otherwise they are called elements.
  bool hasPixels() const { return !kernel && !scene.isArray(); }
  // The largest x, y and z that a thread has.
  Triple<Count> reach() const;
  std::shared_ptr<const std::uint8_t> marks() const { return recording->marks(*this, shown); }
  std::vector<ptx::Access> accessesOf(Count thread) const { return recording->accessesOf(*this, thread); }
  // What a thread touches of the buffer that is shown, or outside it: in rising order, and at most `most` of them.
  std::vector<Count> elementsOf(Count thread, std::size_t most) const;
  bool isOutside(const ptx::Access& access) const { return buffers[access.buffer].isOutside(access); }
  Record record(Count number) const;

  Count firstRecordOf(Count thread) const { return recordStarts ? recordStarts.get()[thread] : thread; }
  Count threadOf(Count record) const;
  Count threadsPerBlock() const { return volume(block); }
};

// The lesson kernel's two buffers.
constexpr int kInputBuffer = 0;
constexpr int kOutputBuffer = 1;

// Calls visit(first, records) for consecutive runs that make up all of the records, in order.
void forEachRecordRun(const Trace& trace, const Recording::VisitRun& visit, const std::stop_token& stop = {});

// The same for the records of one thread, of which a grid-stride loop may have millions.
void forEachRunOfThread(const Trace& trace, Count id, const Recording::VisitRun& visit);

// Calls visit(id, records) for the threads [first, first + count), in order. Of a long loop it gives only the start.
void forEachThread(const Trace& trace, Count first, Count count, const Recording::VisitRun& visit,
                   const std::stop_token& stop = {});

ThreadState stateOf(std::span<const Record> recordsOfOneThread);
// "thread (2, 1) of block (1, 1)"
Phrase threadName(const Trace& trace, Count id);

}  // namespace gridlens
