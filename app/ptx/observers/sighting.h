#pragma once

#include "app/ptx/events.h"

namespace gridlens::ptx {

// One thread's access that a check objects to.
struct Sighting {
  Sighting(const BlockStart& block, const AccessEvent& event, int lane, ArrayBounds array = {})
      : thread(block.threadAt(event.warp, lane)),
        allocation(event.allocation),
        offset(event.offset(lane)),
        elementBytes(event.instruction.mode.type.bytes()),
        kind(event.instruction.accessKind()),
        site(event.instruction.site()),
        bounds(array) {}

  std::int64_t thread;
  int allocation;  // or kSharedMemory
  std::int64_t offset;
  std::uint32_t elementBytes;
  AccessKind kind;
  Site site;
  ArrayBounds bounds;  // of the __shared__ array that it has left
};

// Keeps the first of the lowest thread, which is the same however the blocks fall to the cores.
template <class Seen>
void keepLowest(std::optional<Seen>& kept, const std::optional<Seen>& other) {
  if (other && (!kept || other->thread < kept->thread)) kept = other;
}

}  // namespace gridlens::ptx
