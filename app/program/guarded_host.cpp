#include "app/program/guarded_host.h"

#include "app/program/messages.h"
#include "app/program/modules.h"

namespace gridlens {

bool GuardedHost::isShared(Word address) const {
  const auto after = sharedEnds_.upper_bound(address);
  return after != sharedEnds_.begin() && address < std::prev(after)->second;
}

Call GuardedHost::callOf(const runtime::Message& message, CallSite site) const {
  Call call{commandIn(message), std::move(site), functionIn(message), message.thread, message.defaultsToPerThread != 0};
  const auto* crash = std::get_if<runtime::Crash>(&call.command);
  if (!crash || (crash->cause != runtime::Crash::badAddress && crash->cause != runtime::Crash::stackOverflow))
    return call;
  // A page that allows nothing may have been read. If it was written, it faults again. Another thread may have had the
  // page opened since this one ran into it.
  const Word address = crash->address;
  const PageGuard::Level level = guard_.levelAt(address);
  if (level != PageGuard::Level::open || isShared(address))
    call.command = runtime::HostAccess{address, 1, level == PageGuard::Level::noWrites};
  return call;
}

void GuardedHost::beforeCall(const Call& call) {
  if (std::holds_alternative<runtime::HostAccess>(call.command)) return;
  close(openForOneAccess_);
  if (!call.function.empty()) close(openUntilCall_);
}

void GuardedHost::close(OpenPages& pages) {
  for (const auto& [address, level] : std::exchange(pages, {})) guard_.raise(address, address + 1, level, true);
}

void GuardedHost::afterCall(const Call& call) {
  // Each takes as long as thousands of plain accesses.
  constexpr Count kMostSinglePasses = 1 << 14;
  const auto* access = std::get_if<runtime::HostAccess>(&call.command);
  if (!access) return;
  // A system call may take its time, while another thread makes the next call.
  if (access->bytes == 1) {
    OpenPages& pages = ++passesAt_[call.site.address] <= kMostSinglePasses ? openForOneAccess_ : openUntilCall_;
    pages.try_emplace(access->address, guard_.levelAt(access->address));
  }
  guard_.lower(access->address, access->address + access->bytes,
               access->writes ? PageGuard::Level::open : PageGuard::Level::noWrites);
}

void GuardedHost::unwatch(Word begin, Word end) {
  for (OpenPages* pages : {&openForOneAccess_, &openUntilCall_})
    pages->erase(pages->lower_bound(begin / pageBytes_ * pageBytes_),
                 pages->lower_bound(ptx::roundUp(end, pageBytes_)));
  guard_.lower(begin, end, PageGuard::Level::open);
}

std::shared_ptr<std::uint8_t> GuardedHost::share(Word address, Count bytes) {
  std::shared_ptr<std::uint8_t> data = map(address, bytes);
  sharedEnds_[address] = ptx::roundUp(address + bytes, pageBytes_);
  return data;
}

void GuardedHost::unshare(Word address, Count bytes) {
  sharedEnds_.erase(address);
  unmap(address, bytes);
}

void GuardedHost::watch(Word begin, Word end, bool readsToo) {
  guard_.raise(begin, end, readsToo ? PageGuard::Level::noAccess : PageGuard::Level::noWrites, isShared(begin));
}

std::string GuardedHost::sourceText(const Path& file) { return textOfSource(file); }

}  // namespace gridlens
