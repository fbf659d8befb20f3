#pragma once

// The time of a GPU that the device stands in for: a clock for the host, for each stream and for each engine.

#include <deque>

#include "app/device/stream_timeline.h"
#include "app/device/streams.h"
#include "app/model/cost/gpu_model.h"

namespace gridlens {

class ModelledClock {
 public:
  ModelledClock(const GpuModel& gpu, const Streams& streams, StreamTimeline& timeline);

  // `span` says what the work is; its lane, times and order are filled in here.
  void kernel(Streams::Ticket ticket, TimeSpan span, double milliseconds, double busyMs);
  // A copy or a fill.
  void transfer(Streams::Ticket ticket, TimeSpan span, double bytes);
  // Gives the event's time, in microseconds.
  double record(Streams::Ticket ticket);
  // Of the host.
  void waitFor(const Streams::Past& past, std::string_view call, const FileLine& place);
  void waitForAll(std::string_view call, const FileLine& place);

  // Whether the timeline takes another span. If not, one needs only its kind.
  bool hasRoom() const { return timeline_.spans.size() < StreamTimeline::kMostSpans; }

 private:
  enum Engine : std::uint8_t { copiesIn, copiesOut, kernels };
  struct Queued {
    Count ticket;
    double end;
    std::optional<std::size_t> span;  // its own, or else the last in its stream
  };
  using Followed =
      std::map<Streams::Handle, std::size_t>;  // the last span of each stream that a lane is known to follow
  struct Lane {
    std::size_t number = 0;
    std::deque<Queued> queue;
    Followed followed;
  };

  const Queued* lastUpTo(Streams::Handle stream, Count ticket) const;
  double endOf(const Streams::Past& past) const;
  double readyAt(Streams::Ticket ticket);
  void run(Streams::Ticket ticket, TimeSpan span, Engine engine, double microseconds, double busy);
  void enqueue(Streams::Ticket ticket, double end, std::optional<std::size_t> span);
  std::optional<std::size_t> list(TimeSpan span, const Streams::Past& past, Followed& followed);

  const GpuModel& gpu_;
  const Streams& streams_;
  StreamTimeline& timeline_;
  double host_ = 0;
  std::array<double, kernels + 1> freeAt_{};
  std::map<Streams::Handle, Lane> lanes_;
  std::size_t lastLane_ = TimeSpan::kDefaultStream;
  Streams::Past unawaited_;  // since the last wait for all
  Followed awaited_;
};

}  // namespace gridlens
