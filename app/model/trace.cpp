#include "app/model/trace.h"

#include <algorithm>
#include <set>

#include "app/base/slices.h"

namespace gridlens {
namespace {

constexpr Count kRecordsPerFetch = 1 << 14;

Task<Done> visitRecordRuns(const Trace& trace, Count begin, Count end, Recording::VisitRun visit,
                           std::stop_token stop) {
  std::vector<Record> scratch;
  for (Count first = begin; first < end; first += kRecordsPerFetch) {
    throwIfStopped(stop);
    visit(first, trace.recording->records(trace, first, std::min(kRecordsPerFetch, end - first), scratch));
    co_yield TaskProgress();
  }
  co_return Done();
}

}  // namespace

Count Trace::threadOf(Count record) const {
  if (!recordStarts) return record;
  const std::uint32_t* starts = recordStarts.get();
  return std::upper_bound(starts, starts + threads, record) - starts - 1;
}

Triple<Count> Trace::reach() const {
  const BufferShape size = shape();
  if (size.depth == 1 || threads == 0) return {tally.maxX, tally.maxY, 0};
  return kernel ? Triple<Count>{tally.maxX, size.height - 1, tally.maxY / size.height} : reachOf(scene);
}

Record Trace::record(Count number) const {
  std::vector<Record> scratch;
  return recording->records(*this, number, 1, scratch).front();
}

std::vector<Count> Trace::elementsOf(Count thread, std::size_t most) const {
  std::set<Count> elements;
  for (const ptx::Access& access : accessesOf(thread)) {
    if (access.buffer != shown.buffer || !access.counts(shown.reads)) continue;
    const auto [first, last] = buffers[access.buffer].elementsOf(access);
    for (Count element = first; element <= last && elements.size() < most; ++element) elements.insert(element);
  }
  return {elements.begin(), elements.end()};
}

Task<Done> Recording::forEachState(const Trace& trace, VisitRun visit, std::stop_token stop) const {
  return visitRecordRuns(trace, 0, trace.records, std::move(visit), std::move(stop));
}

Task<Done> Recording::forEachPlace(const Trace& trace, VisitRun visit, std::stop_token stop) const {
  return visitRecordRuns(trace, 0, trace.records, std::move(visit), std::move(stop));
}

std::vector<Record> Recording::placesOfBlock(const Trace& trace, Count block, Count most) const {
  const Count first = trace.firstRecordOf(block * trace.threadsPerBlock());
  const Count end = trace.firstRecordOf((block + 1) * trace.threadsPerBlock());
  std::vector<Record> scratch;
  const std::span<const Record> fetched = records(trace, first, std::min(most, end - first), scratch);
  return {fetched.begin(), fetched.end()};
}

void forEachRecordRun(const Trace& trace, const Recording::VisitRun& visit, const std::stop_token& stop) {
  visitRecordRuns(trace, 0, trace.records, visit, stop).finish();
}

void forEachRunOfThread(const Trace& trace, Count id, const Recording::VisitRun& visit) {
  visitRecordRuns(trace, trace.firstRecordOf(id), trace.firstRecordOf(id + 1), visit, {}).finish();
}

void forEachThread(const Trace& trace, Count first, Count count, const Recording::VisitRun& visit,
                   const std::stop_token& stop) {
  std::vector<Record> scratch;
  for (Count id = first; id < first + count;) {
    throwIfStopped(stop);
    const Count base = trace.firstRecordOf(id);
    const Count end = std::min(first + count, trace.threadOf(std::min(base + kRecordsPerFetch, trace.records - 1)) + 1);
    const Count last = std::min(trace.firstRecordOf(end), trace.firstRecordOf(end - 1) + kRecordsPerFetch);
    const std::span<const Record> run = trace.recording->records(trace, base, last - base, scratch);
    for (; id < end; ++id) {
      const Count start = trace.firstRecordOf(id);
      visit(id, run.subspan(start - base, std::min(trace.firstRecordOf(id + 1), last) - start));
    }
  }
}

ThreadState stateOf(std::span<const Record> recordsOfOneThread) {
  ThreadState state = ThreadState::idle;
  for (const Record& record : recordsOfOneThread) state = std::max(state, record.state());
  return state;
}

Phrase threadName(const Trace& trace, Count id) {
  const Count perBlock = trace.threadsPerBlock();
  if (trace.scene.isArray()) return "thread {0} of block {1}"_t(id % perBlock, id / perBlock);
  return "thread {0} of block {1}"_t(positionText(unflatten(id % perBlock, trace.block), trace.block),
                                     positionText(unflatten(id / perBlock, trace.grid), trace.grid));
}

}  // namespace gridlens
