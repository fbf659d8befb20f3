#pragma once

#include "app/program/linux/posix.h"
#include "app/program/run.h"
#include "runtime/protocol.h"

namespace gridlens {

using ptx::Word;

// The program ended, or crashed, in the middle of a call.
struct HostGone : std::exception {};

// The program's process, and the device's end of runtime/protocol.h.
class Host {
 public:
  using Clock = std::chrono::steady_clock;

  // What it prints is added to `output`, if the options capture it.
  Host(const Executable& executable, const RunOptions& options, std::string& output);

  const ChildProcess& process() const { return *process_; }
  SharedMemory& sharedMemory() { return shared_; }
  // Nothing if none has come by then, or if the program has ended.
  std::optional<runtime::Call> nextCall(Clock::time_point until);
  void answer(int error);
  void collectOutput();

  // The rest is for the time between a call and its answer, and throws HostGone.
  bool order(runtime::Order::Kind kind, Word address, Word bytes, Word rows = 0, Word pitch = 0);
  // Moves rows of `bytes` each between the program's memory and ours.
  void read(Word address, std::uint8_t* ours, Word bytes, Word rows = 1, Word pitch = 0, Word ourPitch = 0);
  void write(Word address, const std::uint8_t* ours, Word bytes, Word rows = 1, Word pitch = 0, Word ourPitch = 0);
  std::string readText(Word address);
  std::string readBytes(Word address, Word bytes);
  void print(runtime::Order::Kind stream, std::string_view text);

 private:
  // Whether the socket can be read. Meanwhile the program must not block on its output.
  bool waitForSocket(std::chrono::milliseconds limit);

  std::string& output_;
  SharedMemory shared_;
  std::shared_ptr<std::uint8_t> staging_;
  Descriptor socket_;
  Descriptor outputPipe_;
  std::optional<ChildProcess> process_;
};

}  // namespace gridlens
