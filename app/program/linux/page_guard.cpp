#include "app/program/linux/page_guard.h"

#include <algorithm>

namespace gridlens {

void PageGuard::add(const Write& write, bool ownsPages) {
  constexpr std::size_t kMostWrites = 4096;
  for (Guarded& known : writes_) {
    if (known.ticket.stream != write.ticket.stream || known.begin != write.begin || known.end != write.end) continue;
    static_cast<Write&>(known) = write;
    return;
  }
  const Word page = pageBytes();
  const Word first = ownsPages ? write.begin / page * page : ptx::roundUp(write.begin, page);
  const Word end = ownsPages ? ptx::roundUp(write.end, page) : write.end / page * page;
  if (first >= end || writes_.size() == kMostWrites) return;
  writes_.push_back({write, first, end});
  host_.order(runtime::Order::forbid, first, end - first);
}

void PageGuard::forbidAgain(Word begin, Word end) {
  for (const Guarded& write : writes_) {
    if (write.firstPage >= end || write.endOfPages <= begin) continue;
    host_.order(runtime::Order::forbid, write.firstPage, write.endOfPages - write.firstPage);
  }
}

void PageGuard::drop(const std::function<bool(const Guarded&)>& isOver) {
  const auto over = std::ranges::stable_partition(writes_, std::not_fn(isOver));
  const std::vector<Guarded> dropped(over.begin(), over.end());
  writes_.erase(over.begin(), over.end());
  for (const Guarded& write : dropped) {
    host_.order(runtime::Order::allow, write.firstPage, write.endOfPages - write.firstPage);
    forbidAgain(write.firstPage, write.endOfPages);
  }
}

void PageGuard::dropWaitedFor(const Streams& streams) {
  drop([&](const Guarded& write) { return streams.isWaitedFor(write.ticket); });
}

void PageGuard::dropWithin(Word begin, Word end) {
  drop([&](const Guarded& write) { return write.begin < end && write.end > begin; });
}

bool PageGuard::protects(Word address) const {
  return std::ranges::any_of(
      writes_, [&](const Guarded& write) { return address >= write.firstPage && address < write.endOfPages; });
}

std::optional<PageGuard::Write> PageGuard::letPass(Word address) {
  std::optional<Write> met;
  for (const Guarded& write : writes_) {
    if (address >= write.begin && address < write.end) met = write;
  }
  dropWithin(address, address + 1);
  host_.order(runtime::Order::allow, address / pageBytes() * pageBytes(), pageBytes());
  return met;
}

void PageGuard::lifted(Word begin, Word end, const std::function<void()>& use) {
  for (const Guarded& write : writes_) {
    if (write.firstPage >= end || write.endOfPages <= begin) continue;
    host_.order(runtime::Order::allow, write.firstPage, write.endOfPages - write.firstPage);
  }
  use();
  forbidAgain(begin, end);
}

}  // namespace gridlens
