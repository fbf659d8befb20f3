#include "app/ptx/shared_tags.h"

#include <algorithm>

#include "app/ptx/launch.h"
#include "app/ptx/narrow_pointers.h"

namespace gridlens::ptx {
namespace {

// An address belongs to the nearest tag, so an index may be far off in either direction.
constexpr int kTagShift = 19;
constexpr std::int64_t kHalfway = std::int64_t{1} << (kTagShift - 1);
static_assert(kHalfway > kMostSharedBytes);
constexpr std::size_t kMostArrays = (std::size_t{1} << (kNarrowWindowBits - 1 - kTagShift)) - 1;

// 0 is left for addresses that belong to no array, such as those of the toolkit's reserved memory.
Word tagOf(std::int64_t array) { return static_cast<Word>(array + 1) << kTagShift; }

}  // namespace

void tagSharedArrays(Program& program) {
  const auto isOpen = [&](const Instruction& each) {
    const auto isItsArray = [&](const SharedArray& array) { return array.bounds == each.arrayBounds; };
    return traitsOf(each.op).isAccess && (each.space == Space::shared || each.space == Space::generic) &&
           std::ranges::none_of(program.sharedArrays, isItsArray);
  };
  const std::size_t arrays = program.sharedArrays.size();
  program.hasSharedTags = arrays > 1 && arrays <= kMostArrays && std::ranges::any_of(program.code, isOpen);
  if (!program.hasSharedTags) return;
  for (Slot& slot : program.slots) {
    if (slot.sharedArray >= 0) slot.value += tagOf(slot.sharedArray);
  }
}

SharedTarget sharedTargetOf(const Program& program, Word address, ArrayBounds known) {
  const std::int64_t nearest = ((static_cast<std::int32_t>(address) + kHalfway) >> kTagShift) - 1;
  if (!program.hasSharedTags || nearest == -1) return {known};
  const auto isKnown = [&](const SharedArray& array) {
    return array.bounds.first >= known.first && array.bounds.end <= known.end;
  };
  const std::vector<SharedArray>& arrays = program.sharedArrays;
  const auto first = std::ranges::find_if(arrays, isKnown);
  const auto end = std::find_if_not(first, arrays.end(), isKnown);
  if (first == end) return {known};
  const std::int64_t array = std::clamp<std::int64_t>(nearest, first - arrays.begin(), end - arrays.begin() - 1);
  return {arrays[array].bounds, tagOf(array)};
}

}  // namespace gridlens::ptx
