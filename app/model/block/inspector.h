#pragma once

#include <map>
#include <memory>
#include <vector>

#include "app/model/image.h"

namespace gridlens {

class ReplayedBlock;
struct Trace;
struct ReplayedWarp;

// The elements whose values went into one element, by buffer.
struct ValueSources {
  std::map<int, std::vector<Count>> elements;
  bool mayBeMore = false;  // in further blocks that write it
};

// Looks inside the blocks of a launch by replaying them, and keeps the last few. For one thread at a time.
class BlockInspector {
 public:
  explicit BlockInspector(const Trace& trace);
  BlockInspector(const BlockInspector&) = delete;
  BlockInspector& operator=(const BlockInspector&) = delete;
  ~BlockInspector();

  // Only a user's kernel whose launch was accepted can be replayed. The rest may be asked only then.
  bool canReplay() const;
  std::shared_ptr<const ReplayedBlock> block(Count number) const;
  std::shared_ptr<const ReplayedWarp> warpOf(Count thread) const;
  ValueSources sourcesOf(int buffer, Count element, const std::vector<Count>& writingBlocks) const;

 private:
  struct Kept;

  const Trace& trace_;
  std::unique_ptr<Kept> kept_;
};

}  // namespace gridlens
