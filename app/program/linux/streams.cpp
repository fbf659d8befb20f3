#include "app/program/linux/streams.h"

namespace gridlens {
namespace {

constexpr unsigned kNonBlocking = 1;
constexpr Streams::Handle kLastDefaultStream = 2;  // cudaStreamLegacy and cudaStreamPerThread name it too

template <class Map>
auto& named(Map& map, Streams::Handle handle) {
  const auto found = map.find(handle);
  if (found == map.end()) throw CallFailed(runtime::kInvalidResourceHandle);
  return found->second;
}

}  // namespace

Streams::Stream& Streams::streamAt(Handle stream) { return named(streams_, stream <= kLastDefaultStream ? 0 : stream); }
Streams::Event& Streams::eventAt(Handle event) { return named(events_, event); }

void Streams::merge(Past& into, const Past& other) const {
  for (const auto& [stream, number] : other) into[stream] = std::max(into[stream], number);
  std::erase_if(into, [&](const auto& each) { return each.second <= allWaitedUpTo_; });
}

Streams::Handle Streams::createStream(runtime::StreamFacts facts) {
  if (facts.flags > kNonBlocking) throw CallFailed(runtime::kInvalidValue);
  streams_[++lastHandle_] = {facts};
  return lastHandle_;
}

void Streams::destroyStream(Handle stream) {
  if (stream <= kLastDefaultStream || streams_.erase(stream) == 0) throw CallFailed(runtime::kInvalidResourceHandle);
}

// The default stream and the blocking ones wait for each other.
Streams::Ticket Streams::submit(Handle stream) {
  Stream& to = streamAt(stream);
  const bool blocks = to.facts.flags != kNonBlocking;
  if (blocks) merge(to.past, stream <= kLastDefaultStream ? ofBlockingStreams_ : streams_[0].past);
  to.past[stream] = ++submitted_;
  if (blocks) merge(ofBlockingStreams_, to.past);
  return {stream, submitted_};
}

bool Streams::isWaitedFor(Ticket ticket) const {
  const auto waited = waited_.find(ticket.stream);
  return ticket.number <= allWaitedUpTo_ || (waited != waited_.end() && ticket.number <= waited->second);
}

void Streams::waitForStream(Handle stream) {
  submit(stream);
  merge(waited_, streamAt(stream).past);
}

Streams::Handle Streams::createEvent(bool isTimed) {
  events_[++lastHandle_] = {isTimed};
  return lastHandle_;
}

void Streams::destroyEvent(Handle event) {
  if (events_.erase(event) == 0) throw CallFailed(runtime::kInvalidResourceHandle);
}

void Streams::record(Handle event, Handle stream) {
  Event& recorded = eventAt(event);
  submit(stream);
  recorded.after = streamAt(stream).past;
  recorded.time = std::chrono::steady_clock::now();
}

void Streams::follow(Handle stream, Handle event) { merge(streamAt(stream).past, eventAt(event).after); }

float Streams::millisecondsBetween(Handle start, Handle end) {
  const Event& first = eventAt(start);
  const Event& last = eventAt(end);
  if (!first.isTimed || !last.isTimed || !first.time || !last.time) throw CallFailed(runtime::kInvalidResourceHandle);
  return std::chrono::duration<float, std::milli>(*last.time - *first.time).count();
}

}  // namespace gridlens
