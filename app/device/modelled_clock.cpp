#include "app/device/modelled_clock.h"

#include <algorithm>

namespace gridlens {
namespace {

// With so much work in a stream, the driver makes the host wait.
constexpr std::size_t kLongestQueue = 1024;

}  // namespace

ModelledClock::ModelledClock(const GpuModel& gpu, const Streams& streams, StreamTimeline& timeline)
    : gpu_(gpu), streams_(streams), timeline_(timeline) {
  timeline.gpuTitle = gpu.title;
  timeline.gpuSource = gpu.source;
}

const ModelledClock::Queued* ModelledClock::lastUpTo(Streams::Handle stream, Count ticket) const {
  const auto lane = lanes_.find(stream);
  if (lane == lanes_.end()) return nullptr;
  const std::deque<Queued>& queue = lane->second.queue;
  const auto next = std::ranges::upper_bound(queue, ticket, {}, &Queued::ticket);
  return next == queue.begin() ? nullptr : &next[-1];
}

double ModelledClock::endOf(const Streams::Past& past) const {
  double end = 0;
  for (const auto& [stream, ticket] : past) {
    if (const Queued* last = lastUpTo(stream, ticket)) end = std::max(end, last->end);
  }
  return end;
}

// The host's call takes time too.
double ModelledClock::readyAt(Streams::Ticket ticket) {
  host_ += gpu_.callUs;
  return std::max(host_, endOf(streams_.pastOfLastIn(ticket.stream)));
}

void ModelledClock::enqueue(Streams::Ticket ticket, double end, std::optional<std::size_t> span) {
  std::deque<Queued>& queue = lanes_[ticket.stream].queue;
  if (!queue.empty()) {
    // A launch that polls memory is told of only when it ends, perhaps after later work of its stream.
    ticket.number = std::max(ticket.number, queue.back().ticket);
    if (!span) span = queue.back().span;
  }
  queue.push_back({unawaited_[ticket.stream] = ticket.number, end, span});
  if (queue.size() <= kLongestQueue) return;
  host_ = std::max(host_, queue.front().end);
  queue.pop_front();
}

std::optional<std::size_t> ModelledClock::list(TimeSpan span, const Streams::Past& past, Followed& followed) {
  timeline_.isCut = !hasRoom();
  if (timeline_.isCut) return std::nullopt;
  for (const auto& [stream, ticket] : past) {
    const Queued* last = lastUpTo(stream, ticket);
    if (!last || !last->span || timeline_.spans[*last->span].lane == span.lane) continue;
    const auto [known, isNew] = followed.try_emplace(stream, *last->span);
    if (isNew || known->second < *last->span) span.after.push_back(known->second = *last->span);
  }
  if (span.kind == TimeSpan::Kind::wait && span.after.empty()) return std::nullopt;
  timeline_.spans.push_back(std::move(span));
  return timeline_.spans.size() - 1;
}

void ModelledClock::run(Streams::Ticket ticket, TimeSpan span, Engine engine, double microseconds, double busy) {
  Lane& lane = lanes_[ticket.stream];
  if (lane.number == 0) lane.number = ticket.stream == runtime::kLegacyStream ? TimeSpan::kDefaultStream : ++lastLane_;
  span.lane = lane.number;
  span.start = std::max(readyAt(ticket), freeAt_[engine]);
  span.queued = host_;
  freeAt_[engine] = span.start + busy;
  const double end = span.end = span.start + microseconds;
  enqueue(ticket, end, list(std::move(span), streams_.pastOfLastIn(ticket.stream), lane.followed));
}

void ModelledClock::kernel(Streams::Ticket ticket, TimeSpan span, double milliseconds, double busyMs) {
  run(ticket, std::move(span), kernels, 1000 * milliseconds, 1000 * busyMs);
}

void ModelledClock::transfer(Streams::Ticket ticket, TimeSpan span, double bytes) {
  using Kind = TimeSpan::Kind;
  if (span.kind == Kind::copy || span.kind == Kind::fill) {
    const double busy = (span.kind == Kind::copy ? 2 : 1) * bytes / gpu_.dramRate / 1000;
    return run(ticket, std::move(span), kernels, gpu_.launchUs + busy, busy);
  }
  const bool goesIn = span.kind == Kind::copyIn;
  const double rate = span.isPageable ? (goesIn ? gpu_.pageableInRate : gpu_.pageableOutRate)
                                      : (goesIn ? gpu_.pinnedInRate : gpu_.pinnedOutRate);
  const double microseconds = gpu_.copyUs + bytes / rate / 1000;
  run(ticket, std::move(span), goesIn ? copiesIn : copiesOut, microseconds, microseconds);
}

double ModelledClock::record(Streams::Ticket ticket) {
  const double time = readyAt(ticket) + gpu_.eventUs;
  enqueue(ticket, time, std::nullopt);
  return time;
}

void ModelledClock::waitFor(const Streams::Past& past, std::string_view call, const FileLine& place) {
  const double start = host_;
  if (const double end = endOf(past); end > host_) host_ = end + gpu_.waitUs;
  if (!hasRoom()) return;
  list({.name = std::string(call), .place = place, .queued = start, .start = start, .end = host_}, past, awaited_);
}

void ModelledClock::waitForAll(std::string_view call, const FileLine& place) {
  waitFor(unawaited_, call, place);
  for (const auto& [stream, ticket] : unawaited_) lanes_[stream].queue.clear();
  unawaited_.clear();
}

}  // namespace gridlens
