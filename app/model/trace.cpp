#include "app/model/trace.h"

#include <algorithm>

#include "app/base/parallel.h"

namespace gridlens {
namespace {

constexpr Count kRecordsPerFetch = 1 << 16;

}  // namespace

Count Trace::threadOf(Count record) const {
  if (!recordStarts) return record;
  const std::uint32_t* starts = recordStarts.get();
  return std::upper_bound(starts, starts + threads, record) - starts - 1;
}

void forEachRecordRun(const Trace& trace, const std::function<void(Count, std::span<const Record>)>& visit,
                      const std::stop_token& stop) {
  std::vector<Record> scratch;
  for (Count first = 0; first < trace.records; first += kRecordsPerFetch) {
    throwIfStopped(stop);
    visit(first, trace.store->fetch(first, std::min(kRecordsPerFetch, trace.records - first), scratch));
  }
}

void forEachThread(const Trace& trace, Count first, Count count,
                   const std::function<void(Count, std::span<const Record>)>& visit, const std::stop_token& stop) {
  std::vector<Record> scratch;
  for (Count id = first; id < first + count;) {
    throwIfStopped(stop);
    const Count base = trace.firstRecordOf(id);
    const Count end = std::min(first + count, trace.threadOf(std::min(base + kRecordsPerFetch, trace.records - 1)) + 1);
    const std::span<const Record> run = trace.store->fetch(base, trace.firstRecordOf(end) - base, scratch);
    for (; id < end; ++id) {
      const Count start = trace.firstRecordOf(id);
      visit(id, run.subspan(start - base, trace.firstRecordOf(id + 1) - start));
    }
  }
}

ThreadState stateOf(std::span<const Record> recordsOfOneThread) {
  ThreadState state = ThreadState::idle;
  for (const Record& record : recordsOfOneThread) state = std::max(state, record.state());
  return state;
}

}  // namespace gridlens
