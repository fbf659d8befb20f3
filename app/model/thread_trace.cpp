#include "app/model/thread_trace.h"

#include <algorithm>

#include "app/model/kernel/findings.h"
#include "app/model/listing.h"

namespace gridlens {

std::vector<ThreadTrace> fetchThreads(const Trace& trace, Count first, Count count) {
  if (trace.kernel) return fetchKernelThreads(trace, first, count);
  const Listing listing = kernelListing(trace.scene);
  const int line = static_cast<int>(std::ranges::find(listing, Part::write, &CodeLine::part) - listing.begin()) + 1;
  std::vector<ThreadTrace> threads;
  forEachThread(trace, first, count, [&](Count id, std::span<const Record> records) {
    const Record& start = records.front();
    ThreadTrace thread{id, start.block(), start.thread(), Point{start.x, start.y}, stateOf(records), {}};
    for (const Record& record : records) {
      if (!record.writes()) continue;
      const bool performed = record.state() != ThreadState::outOfBounds;
      thread.accesses.push_back({Buffer::input, record.index, 1, AccessKind::load, line, performed});
      thread.accesses.push_back({Buffer::output, record.index, 1, AccessKind::store, line, performed});
    }
    threads.push_back(std::move(thread));
  });
  return threads;
}

}  // namespace gridlens
