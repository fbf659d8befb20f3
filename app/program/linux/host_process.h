#pragma once

#include "app/base/process.h"
#include "app/device/host.h"
#include "app/program/linux/posix.h"
#include "app/program/run.h"
#include "app/runtime/mailboxes.h"

namespace gridlens {

using ptx::Word;

// None unless the program was built in one.
std::optional<Sandbox> sandboxOf(const Executable& executable);

// The program's process, and the device's end of app/runtime/wire.h.
class HostProcess {
 public:
  using Clock = std::chrono::steady_clock;

  // What it prints is added to `output`, if the options capture it.
  HostProcess(const Executable& executable, const RunOptions& options, std::string& output);

  const ChildProcess& process() const { return *process_; }
  SharedMemory& sharedMemory() { return shared_; }
  // Nothing if none has come by then, or if the program has ended.
  std::optional<runtime::Message> nextMessage(Clock::time_point until);
  void answer(const runtime::Reply& reply);
  void collectOutput();

  // The rest is for the time between a call and its answer, and throws HostGone.
  bool order(runtime::Order::Kind kind, Word address, Word bytes, Word rows = 0, Word pitch = 0);
  void read(const Host::Rows& rows, std::uint8_t* ours);
  void write(const Host::Rows& rows, const std::uint8_t* ours);
  ptx::Bytes gather(Word list, const std::vector<Word>& sizes);
  std::string readText(Word address);
  std::string readBytes(Word address, Word bytes);
  void print(runtime::Order::Kind stream, std::string_view text);

 private:
  runtime::Mailboxes& mailboxes();
  void post(const runtime::Order& order);
  // Until the program wakes us or prints. False if it has ended.
  bool sleep(std::chrono::milliseconds limit);

  std::string& output_;
  SharedMemory shared_;
  std::shared_ptr<std::uint8_t> staging_;
  Descriptor socket_;
  Descriptor outputPipe_;
  std::optional<ChildProcess> process_;
};

}  // namespace gridlens
