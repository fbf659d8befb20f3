#pragma once

#include "app/program/linux/host_process.h"

namespace gridlens {

// Reads stacks with the addr2line that comes with the host compiler. Without one, no line is known.
class CallSites {
 public:
  explicit CallSites(const Executable& executable);

  CallSite find(const runtime::Stack& stack);

 private:
  const std::vector<FileLine>& linesAt(Word address);
  std::string nextAnswer();

  Descriptor socket_;
  std::optional<ChildProcess> reader_;
  std::string unread_;
  std::map<Word, std::vector<FileLine>> lines_;
};

}  // namespace gridlens
