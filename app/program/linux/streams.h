#pragma once

// Work is done at once, in the order of its calls. This keeps what a GPU would promise: which work the host has waited
// for.

#include <chrono>
#include <map>
#include <optional>

#include "app/model/image.h"
#include "runtime/errors.h"
#include "runtime/protocol.h"

namespace gridlens {

// Ends a call of the runtime with an error.
struct CallFailed : std::exception {
  explicit CallFailed(runtime::CudaError itsError, bool reported = false) : error(itsError), isReported(reported) {}

  runtime::CudaError error;
  bool isReported;  // by a finding that says more than api_error would
};

// A handle that names nothing throws CallFailed.
class Streams {
 public:
  using Handle = runtime::Word;
  struct Ticket {
    Handle stream;
    Count number;
  };

  Streams() { streams_[0]; }

  Handle createStream(runtime::StreamFacts facts);
  runtime::StreamFacts describe(Handle stream) { return streamAt(stream).facts; }
  void destroyStream(Handle stream);
  Ticket submit(Handle stream);
  bool isWaitedFor(Ticket ticket) const;

  Handle createEvent(bool isTimed);
  void destroyEvent(Handle event);
  void record(Handle event, Handle stream);
  void follow(Handle stream, Handle event);
  float millisecondsBetween(Handle start, Handle end);

  void waitForStream(Handle stream);
  void waitForEvent(Handle event) { merge(waited_, eventAt(event).after); }
  void waitForDevice() { allWaitedUpTo_ = submitted_; }

 private:
  // For each stream, the last of its tickets that comes before.
  using Past = std::map<Handle, Count>;
  struct Stream {
    runtime::StreamFacts facts{};
    Past past;
  };
  struct Event {
    bool isTimed;
    Past after;
    std::optional<std::chrono::steady_clock::time_point> time;
  };

  Stream& streamAt(Handle stream);
  Event& eventAt(Handle event);
  void merge(Past& into, const Past& other) const;

  std::map<Handle, Stream> streams_;
  std::map<Handle, Event> events_;
  Past ofBlockingStreams_;
  Past waited_;
  Count submitted_ = 0;
  Count allWaitedUpTo_ = 0;
  Handle lastHandle_ = 0x1000;
};

}  // namespace gridlens
