#pragma once

#include "app/program/linux/host.h"
#include "app/program/linux/streams.h"

namespace gridlens {

// Protects the host's pages that a GPU could still be writing, so that a use of them shows.
class PageGuard {
 public:
  struct Write {
    Streams::Ticket ticket;
    Word begin;
    Word end;
    Phrase writer;
    FileLine place;
  };

  explicit PageGuard(Host& host) : host_(host) {}

  // Of memory that has its pages to itself, all of them; otherwise those that the write fills.
  void add(const Write& write, bool ownsPages);
  void dropWaitedFor(const Streams& streams);
  void dropWithin(Word begin, Word end);
  // Lets the host use the address. Gives the write that it has run into, unless that only shares the page.
  std::optional<Write> letPass(Word address);
  bool protects(Word address) const;
  // For the runtime's own use of the host's memory.
  void lifted(Word begin, Word end, const std::function<void()>& use);

 private:
  struct Guarded : Write {
    Word firstPage;
    Word endOfPages;
  };

  void drop(const std::function<bool(const Guarded&)>& isOver);
  void forbidAgain(Word begin, Word end);

  Host& host_;
  std::vector<Guarded> writes_;
};

}  // namespace gridlens
