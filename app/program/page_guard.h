#pragma once

#include <functional>
#include <map>

#include "app/ptx/type.h"

namespace gridlens {

// Protects the program's pages that the device has asked to watch, so that a use of them faults.
class PageGuard {
 public:
  enum class Level : std::uint8_t { open, noWrites, noAccess };

  using Word = ptx::Word;
  using Protect = std::function<void(Word first, Word end, Level level)>;

  PageGuard(Word pageBytes, Protect protect) : pageBytes_(pageBytes), protect_(std::move(protect)) {}

  // Of memory that has its pages to itself, all that the bytes lie in; otherwise those that they fill.
  void raise(Word begin, Word end, Level level, bool ownsPages);
  Level levelAt(Word address) const;
  void lower(Word begin, Word end, Level level);
  // For the runtime's own use of the program's memory.
  void lifted(Word begin, Word end, const std::function<void()>& use);

 private:
  void change(Word first, Word end, const std::function<Level(Level)>& wanted);
  Word pageOf(Word address) const { return address / pageBytes_ * pageBytes_; }
  Word pageAfter(Word address) const { return ptx::roundUp(address, pageBytes_); }

  Word pageBytes_;
  Protect protect_;
  std::map<Word, Level> levels_{{0, Level::open}};  // each holds up to the next
};

}  // namespace gridlens
