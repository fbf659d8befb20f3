#pragma once

// The allocations of a host.

#include <deque>

#include "app/model/code/program.h"
#include "app/model/finding.h"
#include "app/runtime/commands.h"

namespace gridlens {

using ptx::Word;
using runtime::MemoryKind;

// Null for null.
std::shared_ptr<ptx::ByteSet> copyOfSet(const std::shared_ptr<ptx::ByteSet>& set, Count size);

// An allocation as the program knows it.
struct Region : ptx::Allocation {
  MemoryKind kind = MemoryKind::device;
  std::string name;  // may be empty
  FileLine place;
  BufferShape rows;         // in bytes, if it is pitched; otherwise its pitch is 1
  DataType type;            // as the last kernel that was given it has declared it
  bool isVariable = false;  // of a module, so never freed

  bool holds(Word at) const { return at - address < static_cast<Word>(size); }
  bool isPitched() const { return rows.pitch > 1; }
  // Its bytes, without the padding of rows.
  Count payload() const { return isPitched() ? rows.width * rows.rows() : size; }
  bool isMappedByHost() const { return kind == MemoryKind::managed || kind == MemoryKind::pinned; }
  bool hostMayUse() const { return isMappedByHost() || kind == MemoryKind::registered; }
  Phrase title() const;
  // With bytes of its own.
  Region copy() const;
};

// A copy or a fill of only the start of a region.
struct PartFill {
  FileLine place;
  Count bytes = 0;
};

struct LiveRegion : Region {
  std::optional<PartFill> partFill;
  std::shared_ptr<const Finding> undefined;  // how undefined values came into it, if a launch has stored any
  std::shared_ptr<ptx::ByteSet> filled;      // by the host, if it is constant memory
  // To kernels. Registered and constant memory become so when they are first handed to one.
  bool isVisible = true;
  std::weak_ptr<const Region> unchangedCopy;
};

class Heap {
 public:
  struct Freed {
    Region region;  // without its bytes
    FileLine place;
  };

  explicit Heap(Count pointerBytes);

  // Gives it an address, unless it has one.
  LiveRegion& add(const Region& region);
  void remove(Word address, const FileLine& place);

  // Null if none holds the address.
  LiveRegion* find(Word address);
  const Freed* findFreed(Word address) const;
  // The one that an address just outside it was most likely meant for.
  LiveRegion* findNear(Word address);
  // Whether only device, managed and pinned memory can be there.
  bool isOurs(Word address) const { return address >= shared_.lowest && address < device_.end; }
  // No allocation gets this address.
  Word workspaceAddress() const { return device_.lowest; }

  std::map<Word, LiveRegion>& regions() { return regions_; }
  Count usedBytes() const { return usedBytes_; }

 private:
  struct Range {
    Word lowest;
    Word start;
    Word end;
    Word next = 0;
  };

  Word gapFor(const Range& range);
  Word freeAddress(Range& range, Count bytes);

  bool isNarrow_;
  Range device_;
  Range shared_;  // with 8-byte pointers, device_ has all kinds of memory
  std::map<Word, LiveRegion> regions_;
  std::deque<Freed> freed_;
  std::size_t everAdded_ = 0;
  Count usedBytes_ = 0;
};

}  // namespace gridlens
