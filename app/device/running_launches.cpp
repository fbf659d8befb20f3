#include "app/device/running_launches.h"

#include <algorithm>

#include "app/base/slices.h"

namespace gridlens {
namespace {

// Another thread of the host may yet change what the kernel waits for.
constexpr std::chrono::seconds kPatienceWithThreads(20);

}  // namespace

void RunningLaunches::add(Streams::Ticket ticket, const Which& follows, std::shared_ptr<LaunchControl> control,
                          Task<Done> task) {
  std::set<Count> ahead;
  for (const Running& other : launches_) {
    if (follows(other.ticket)) ahead.insert(other.ticket.number);
  }
  launches_.push_back({ticket, std::move(control), std::move(task), std::move(ahead)});
}

bool RunningLaunches::has(const Which& which) const { return std::ranges::any_of(launches_, which, &Running::ticket); }

void RunningLaunches::requireEnded(const Which& which, bool hostWaits, const FileLine& place) const {
  const auto found = std::ranges::find_if(launches_, which, &Running::ticket);
  if (found != launches_.end()) throw NeedsLaunch(found->ticket.number, hostWaits, place);
}

bool RunningLaunches::poll() {
  for (auto launch = launches_.begin(); launch != launches_.end();) {
    if (!launch->ahead.empty()) launch->control->waiting = ptx::Waiting::certainly;
    if (!launch->ahead.empty() || launch->task.advance()) {
      ++launch;
      continue;
    }
    Task<Done> ended = std::move(launch->task);
    const Count ticket = launch->ticket.number;
    launch = launches_.erase(launch);
    for (Running& other : launches_) {
      other.ahead.erase(ticket);
      other.control->waiting = ptx::Waiting::no;  // it may have been what they need
    }
    ended.take();
  }
  return !launches_.empty();
}

Task<Done> RunningLaunches::advance(std::optional<NeedsLaunch> needed) {
  using Clock = std::chrono::steady_clock;
  const auto allWait = [&](ptx::Waiting least) {
    return std::ranges::all_of(launches_, [&](const Running& each) { return each.control->waiting >= least; });
  };
  const auto isNeeded = [&](const Running& each) { return needed && each.ticket.number == needed->ticket; };
  // What was said of a launch before this call may no longer hold.
  for (Running& launch : launches_) {
    if (needed) launch.control->waiting = ptx::Waiting::no;
  }
  Clock::time_point lastProgress = Clock::now();
  while (!allWait(ptx::Waiting::perhaps) || std::ranges::any_of(launches_, isNeeded)) {
    if (!poll()) break;
    const auto launch = std::ranges::find_if(launches_, isNeeded);
    if (!allWait(ptx::Waiting::certainly)) {
      lastProgress = Clock::now();
    } else if (launch != launches_.end() &&
               (Clock::now() - lastProgress > kPatienceWithThreads || !host_.hasOtherThreads())) {
      if (!needed->hostWaits) {
        throw BadInput(
            "{0}: gridlens cannot queue a copy or a fill behind a kernel that waits for the host or for a later launch."_t(
                needed->place.text()));
      }
      launch->control->blockedCall = needed->place;
    }
    co_yield launches_.back().task.progress();
  }
  co_return Done();
}

}  // namespace gridlens
