#pragma once

#include "app/model/code/program.h"
#include "app/model/finding.h"
#include "app/runtime/commands.h"

namespace gridlens {

// Where in the user's own code a call was made.
struct CallSite {
  std::vector<FileLine> lines;  // innermost first
  runtime::Word address = 0;    // tells apart the calls on one line

  FileLine place() const { return lines.empty() ? FileLine() : lines.front(); }
};

// A command, as one of the host's threads has sent it.
struct Call {
  runtime::Command command;
  CallSite site;
  std::string function;  // of the runtime
  std::uint32_t thread = 0;
  bool defaultsToPerThread = false;  // stream 0 is then the thread's own
};

// The host ended, or crashed, in the middle of a call.
struct HostGone : std::exception {};

// All that a device needs of whoever sends it commands. Any call may throw HostGone.
class Host {
 public:
  using Word = runtime::Word;
  // Rows of `bytes` each: at `address` in the host's memory, and somewhere in ours.
  struct Rows {
    Word address;
    Word bytes;
    Word count = 1;
    Word pitch = 0;
    Word ourPitch = 0;
  };

  virtual ~Host() = default;

  virtual void read(const Rows& rows, std::uint8_t* ours) = 0;
  virtual void write(const Rows& rows, const std::uint8_t* ours) = 0;
  virtual std::string readText(Word address) = 0;
  // What the pointers in a list point to, one value after the other.
  virtual ptx::Bytes gather(Word list, const std::vector<Word>& sizes) = 0;
  virtual void print(std::string_view output, std::string_view errors) = 0;
  // Throws BadInput if it cannot be run.
  virtual std::shared_ptr<const KernelProgram> moduleAt(const runtime::LoadModule& where) = 0;

  // Zeros that the host can use at this address too. Throws std::bad_alloc.
  virtual std::shared_ptr<std::uint8_t> share(Word address, Count bytes) = 0;
  virtual void unshare(Word /*address*/, Count /*bytes*/) {}
  // Asks for a HostAccess before the host writes these bytes, and with `readsToo` before it reads them.
  virtual void watch(Word /*begin*/, Word /*end*/, bool /*readsToo*/) {}
  virtual void unwatch(Word /*begin*/, Word /*end*/) {}

  // Empty if it cannot be read.
  virtual std::string sourceText(const Path& /*file*/) { return {}; }
  // Whether anything of it can go on while a call waits.
  virtual bool hasOtherThreads() { return false; }
};

}  // namespace gridlens
