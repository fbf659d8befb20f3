#pragma once

// The order that CUDA promises between pieces of work, as a vector clock for each stream and one for the host. The
// host's threads share theirs, since how they wait for each other cannot be seen.

#include <map>
#include <optional>

#include <functional>
#include "app/base/phrase.h"
#include "app/model/image.h"
#include "app/runtime/commands.h"

namespace gridlens {

// Ends a call of the runtime with an error.
struct CallFailed : std::exception {
  explicit CallFailed(runtime::CudaError itsError, bool reported = false) : error(itsError), isReported(reported) {}

  runtime::CudaError error;
  bool isReported;  // by a finding that says more than api_error would, or it is no mistake
  Phrase why;
};

// A handle that names nothing throws CallFailed.
class Streams {
 public:
  using Handle = runtime::Word;
  struct Ticket {
    Handle stream = 0;
    Count number = 0;
  };
  // For each stream, the last of its tickets that comes before.
  using Past = std::map<Handle, Count>;

  Streams() { streams_[runtime::kLegacyStream]; }

  Handle createStream(runtime::StreamFacts facts);
  Handle ofThread(std::uint32_t thread);
  runtime::StreamFacts describe(Handle stream) { return streamAt(stream).facts; }
  void destroyStream(Handle stream);
  // Whether there has ever been more than the legacy stream.
  bool canRace() const { return canRace_; }
  // All but the legacy stream go, and the events.
  void reset();

  Ticket submit(Handle stream);
  // Whether it comes before the last work in that stream.
  bool comesBefore(Ticket earlier, Handle stream);
  // Whether the host has waited for it.
  bool isFinished(Ticket ticket) const { return ticket.number <= allFinishedUpTo_ || holds(finished_, ticket); }
  bool isFinished(const Past& past) const;
  // What a wait for the stream waits for.
  Past pastOf(Handle stream);
  // What the last work in the stream follows, and that work itself. Empty once the stream is destroyed.
  const Past& pastOfLastIn(Handle stream) const;
  static bool holds(const Past& past, Ticket ticket);

  Handle createEvent(bool isTimed);
  void destroyEvent(Handle event);
  // `timeOf` gives the microseconds at which it happens.
  void record(Handle event, Handle stream, const std::function<double(Ticket)>& timeOf);
  void follow(Handle stream, Handle event);
  const Past& pastOfEvent(Handle event) { return eventAt(event).after; }
  float millisecondsBetween(Handle start, Handle end);

  void waitFor(const Past& past) { merge(finished_, past); }
  void waitForDevice();
  // A GPU takes some time, so the first question about unfinished work gets "not ready", and the next waits.
  bool isAskedAgain(Handle streamOrEvent, const Past& past);

  // Host functions. What one follows is over while it runs, and the host may have learnt that from it.
  Handle queueFunction(Handle stream);
  Past enterFunction(Handle function);
  void leaveFunction() { isInFunction_ = false; }
  bool isInFunction() const { return isInFunction_; }
  const Past& pastOfFunctions() const { return beforeFunctions_; }

 private:
  static constexpr Handle kFirstHandle = 0x1000;

  struct Stream {
    runtime::StreamFacts facts{};
    Past past;
  };
  struct Event {
    bool isTimed;
    Past after;
    std::optional<double> time;
  };

  Stream& streamAt(Handle stream);
  Event& eventAt(Handle event);
  void merge(Past& into, const Past& other) const;
  void dropFinished(Past& past) const;

  std::map<Handle, Stream> streams_;
  std::map<std::uint32_t, Handle> ofThreads_;
  std::map<Handle, Event> events_;
  std::map<Handle, Past> functions_;
  std::map<Handle, Past> askedAbout_;
  Past ofBlockingStreams_;
  Past finished_;
  Past beforeFunctions_;
  Count submitted_ = 0;
  Count allFinishedUpTo_ = 0;
  Handle lastHandle_ = kFirstHandle;
  Handle lastBeforeReset_ = 0;
  bool canRace_ = false;
  bool isInFunction_ = false;
};

}  // namespace gridlens
