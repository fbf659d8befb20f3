#include "app/device/streams.h"

#include <algorithm>

namespace gridlens {
namespace {

using runtime::kLegacyStream;

constexpr unsigned kNonBlocking = 1;

template <class Map>
auto& named(Map& map, Streams::Handle handle) {
  const auto found = map.find(handle);
  if (found == map.end()) throw CallFailed(runtime::kInvalidResourceHandle);
  return found->second;
}

}  // namespace

Streams::Stream& Streams::streamAt(Handle stream) { return named(streams_, stream); }

Streams::Event& Streams::eventAt(Handle event) {
  if (event > kFirstHandle && event <= lastBeforeReset_) throw CallFailed(runtime::kContextIsDestroyed);
  return named(events_, event);
}

// It takes time for the streams of `other` alone, however many `into` has.
void Streams::merge(Past& into, const Past& other) const {
  for (const auto& [stream, number] : other) {
    if (!isFinished({stream, number})) into[stream] = std::max(into[stream], number);
  }
}

void Streams::dropFinished(Past& past) const {
  std::erase_if(past, [&](const auto& each) { return isFinished({each.first, each.second}); });
}

void Streams::waitForDevice() {
  allFinishedUpTo_ = submitted_;
  finished_.clear();
}

bool Streams::holds(const Past& past, Ticket ticket) {
  const auto last = past.find(ticket.stream);
  return last != past.end() && ticket.number <= last->second;
}

Streams::Handle Streams::createStream(runtime::StreamFacts facts) {
  if (facts.flags > kNonBlocking) throw CallFailed(runtime::kInvalidValue);
  canRace_ = true;
  streams_[++lastHandle_] = {facts};
  return lastHandle_;
}

// Like any blocking stream, it waits for the legacy one and for no other.
Streams::Handle Streams::ofThread(std::uint32_t thread) {
  if (!ofThreads_.contains(thread)) ofThreads_[thread] = createStream({});
  return ofThreads_[thread];
}

void Streams::destroyStream(Handle stream) {
  if (stream <= kFirstHandle || streams_.erase(stream) == 0) throw CallFailed(runtime::kInvalidResourceHandle);
  askedAbout_.erase(stream);
}

void Streams::reset() {
  streams_ = {{kLegacyStream, {}}};
  ofThreads_.clear();
  events_.clear();
  lastBeforeReset_ = lastHandle_;
}

// The legacy stream and the blocking ones wait for each other.
Streams::Ticket Streams::submit(Handle stream) {
  Stream& to = streamAt(stream);
  const bool blocks = to.facts.flags != kNonBlocking;
  dropFinished(to.past);
  dropFinished(stream == kLegacyStream ? ofBlockingStreams_ : streams_[kLegacyStream].past);
  if (blocks) merge(to.past, stream == kLegacyStream ? ofBlockingStreams_ : streams_[kLegacyStream].past);
  to.past[stream] = ++submitted_;
  if (blocks) merge(ofBlockingStreams_, to.past);
  return {stream, submitted_};
}

bool Streams::comesBefore(Ticket earlier, Handle stream) {
  return isFinished(earlier) || (streams_.contains(stream) && holds(streamAt(stream).past, earlier));
}

bool Streams::isFinished(const Past& past) const {
  return std::ranges::all_of(past, [&](const auto& each) { return isFinished({each.first, each.second}); });
}

Streams::Past Streams::pastOf(Handle stream) {
  return stream == kLegacyStream ? ofBlockingStreams_ : streamAt(stream).past;
}

const Streams::Past& Streams::pastOfLastIn(Handle stream) const {
  static const Past nothing;
  const auto found = streams_.find(stream);
  return found == streams_.end() ? nothing : found->second.past;
}

bool Streams::isAskedAgain(Handle streamOrEvent, const Past& past) {
  // A loop may add work between its questions, and must end all the same.
  const auto [asked, isFirst] = askedAbout_.try_emplace(streamOrEvent, past);
  if (isFirst || isFinished(asked->second)) {
    asked->second = past;
    return false;
  }
  askedAbout_.erase(asked);
  return true;
}

Streams::Handle Streams::createEvent(bool isTimed) {
  events_[++lastHandle_] = {isTimed};
  return lastHandle_;
}

void Streams::destroyEvent(Handle event) {
  eventAt(event);
  events_.erase(event);
  askedAbout_.erase(event);
}

void Streams::record(Handle event, Handle stream, const std::function<double(Ticket)>& timeOf) {
  Event& recorded = eventAt(event);
  recorded.time = timeOf(submit(stream));
  recorded.after = streamAt(stream).past;
}

void Streams::follow(Handle stream, Handle event) {
  merge(streamAt(stream).past, eventAt(event).after);
  submit(stream);
}

float Streams::millisecondsBetween(Handle start, Handle end) {
  const Event& first = eventAt(start);
  const Event& last = eventAt(end);
  if (!first.isTimed || !last.isTimed || !first.time || !last.time) throw CallFailed(runtime::kInvalidResourceHandle);
  return static_cast<float>((*last.time - *first.time) / 1000);
}

Streams::Handle Streams::queueFunction(Handle stream) {
  submit(stream);
  functions_[++lastHandle_] = streamAt(stream).past;
  return lastHandle_;
}

Streams::Past Streams::enterFunction(Handle function) {
  functions_.erase(functions_.begin(), functions_.lower_bound(function));
  Past past = named(functions_, function);
  merge(beforeFunctions_, past);
  isInFunction_ = true;
  return past;
}

}  // namespace gridlens
