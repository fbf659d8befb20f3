#pragma once

// The allocations of a program, with what has happened to them.

#include <deque>

#include "app/model/kernel/program.h"
#include "app/program/run.h"
#include "runtime/protocol.h"

namespace gridlens {

using ptx::Word;
using runtime::MemoryKind;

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

struct PastLaunch {
  std::shared_ptr<const LaunchInput> input;  // with the memory as it is now
  FileLine place;
  std::size_t step = 0;
};

// The last launch that had a region as an output.
struct LastWriter : PastLaunch {
  Count begin = 0;  // its stores lie between these offsets
  Count end = 0;
  bool stopsEarly = false;  // as under a short grid
  PointerUse use;
};

// A copy or a fill of only the start of a region.
struct PartFill {
  FileLine place;
  Count bytes = 0;
};

// It is reported when the region ends, unless later copies take the rest.
struct ShortCopy {
  Finding finding;
  FileLine place;
  FileLine launch;
};

struct LiveRegion : Region {
  // By launches and copies, since the last fill. Null if that is not followed.
  std::shared_ptr<ptx::ByteSet> produced;
  std::optional<LastWriter> lastWriter;
  std::optional<PastLaunch> shortReader;  // the only launch that has used it, if its grid is rounded down
  bool wasUsed = false;
  bool wasOutput = false;  // of a kernel, which may have found nothing to write
  std::optional<PartFill> partFill;
  std::optional<ShortCopy> shortCopy;
  bool tookAtomics = false;
  bool isVisible = true;  // to kernels; registered memory becomes so when it is first handed to one
  std::weak_ptr<const Region> unchangedCopy;
};

class Heap {
 public:
  struct Freed {
    Region region;  // without its bytes
    FileLine place;
  };

  // Gives it an address, unless it has one.
  LiveRegion& add(const Region& region);
  void remove(Word address, const FileLine& place);

  // Null if none holds the address.
  LiveRegion* find(Word address);
  const Freed* findFreed(Word address) const;
  // The one that an address just outside it was most likely meant for.
  LiveRegion* findNear(Word address);
  // Whether only device, managed and pinned memory can be there.
  static bool isOurs(Word address);

  std::map<Word, LiveRegion>& regions() { return regions_; }
  Count usedBytes() const { return usedBytes_; }

 private:
  Word freeAddress(Count bytes);

  std::map<Word, LiveRegion> regions_;
  std::deque<Freed> freed_;
  Word next_ = 0;
  Count usedBytes_ = 0;
};

}  // namespace gridlens
