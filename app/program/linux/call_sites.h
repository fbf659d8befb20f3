#pragma once

#include "app/program/linux/host.h"

namespace gridlens {

// Where in the user's own code a call was made.
struct CallSite {
  std::vector<FileLine> lines;  // innermost first
  Word address = 0;             // tells apart the calls on one line

  FileLine place() const { return lines.empty() ? FileLine() : lines.front(); }
};

// Reads stacks with the addr2line that comes with the host compiler. Without one, no line is known.
class CallSites {
 public:
  explicit CallSites(const Path& executable);

  CallSite find(const runtime::Stack& stack);
  // The "d_out" of cudaMalloc((void**)&d_out, n). Empty if the source does not show it.
  std::string nameAllocatedAt(const CallSite& site);

 private:
  const std::vector<FileLine>& linesAt(Word address);
  std::string nextAnswer();

  Descriptor socket_;
  std::optional<ChildProcess> reader_;
  std::string unread_;
  std::map<Word, std::vector<FileLine>> lines_;
  std::map<Word, std::string> names_;
  std::map<FileLine, std::size_t> allocationsOn_;
};

// Empty if it cannot be read.
std::string sourceText(const Path& file);

}  // namespace gridlens
