#pragma once

// A launch runs to its end within its own call, unless it polls memory that the host or a later launch is to change.
// Then the call returns, and the launch goes on beside the calls that follow.

#include <list>
#include <set>

#include "app/base/slices.h"
#include "app/base/task.h"
#include "app/device/host.h"
#include "app/device/streams.h"

namespace gridlens {

// Thrown by a command that cannot be carried out until this launch has ended.
struct NeedsLaunch : std::exception {
  NeedsLaunch(Count itsTicket, bool waits, FileLine itsPlace)
      : ticket(itsTicket), hostWaits(waits), place(std::move(itsPlace)) {}

  Count ticket;
  bool hostWaits;
  FileLine place;
};

// How a launch and its list tell each other.
struct LaunchControl {
  ptx::Waiting waiting = ptx::Waiting::no;
  bool hasWaited = false;
  std::optional<FileLine> blockedCall;  // once set, the launch is to give up
};

class RunningLaunches {
 public:
  using Which = std::function<bool(Streams::Ticket)>;

  explicit RunningLaunches(Host& host) : host_(host) {}

  // It starts once those that it `follows` have ended.
  void add(Streams::Ticket ticket, const Which& follows, std::shared_ptr<LaunchControl> control, Task<Done> task);
  bool isAlone() const { return launches_.size() == 1; }
  bool has(const Which& which) const;
  // Throws NeedsLaunch if it has any of these.
  void requireEnded(const Which& which, bool hostWaits, const FileLine& place) const;
  // Until each has ended or waits, and the needed one has ended. Throws BadInput if that takes more than gridlens has.
  Task<Done> advance(std::optional<NeedsLaunch> needed);
  // One slice of each. Returns whether any is left.
  bool poll();
  // Returns whether there were any.
  bool abandon() { return !std::exchange(launches_, {}).empty(); }

 private:
  struct Running {
    Streams::Ticket ticket;
    std::shared_ptr<LaunchControl> control;
    Task<Done> task;
    std::set<Count> ahead;  // the tickets of those that it follows
  };

  Host& host_;
  std::list<Running> launches_;
};

}  // namespace gridlens
