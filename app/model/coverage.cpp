#include "app/model/coverage.h"

#include <algorithm>

#include "app/base/parallel.h"

namespace gridlens {
namespace {

constexpr Count kElementsPerPiece = 1 << 18;

struct Kind {
  ElementGroup CoverageCounts::* group;
  std::uint8_t mask;
  std::uint8_t wanted;
};
constexpr Kind kKinds[]{{&CoverageCounts::missed, kWritten, 0},
                        {&CoverageCounts::duplicate, kWrittenAgain, kWrittenAgain},
                        {&CoverageCounts::withoutThread, 0xFF, 0},
                        {&CoverageCounts::ownerWroteElsewhere, kWritten | kOwnerWroteElsewhere, kOwnerWroteElsewhere},
                        {&CoverageCounts::ownerLeft, 0xFF, kOwnerLeft},
                        {&CoverageCounts::partly, 0xFF, kPartlyWritten}};

void merge(ElementGroup& group, const ElementGroup& later) {
  if (group.count == 0) group.first = later.first;
  group.count += later.count;
}

// Each question is a loop without branches that the compiler vectorises; a right row costs only the first.
void countRow(std::span<const std::uint8_t> marks, Count y, CoverageCounts& counts) {
  std::uint8_t oddMarks = 0;
  for (const std::uint8_t mark : marks) oddMarks |= mark ^ kWritten;
  if (oddMarks == 0) return;
  for (const Kind& kind : kKinds) {
    const auto matches = [mask = kind.mask, wanted = kind.wanted](std::uint8_t mark) {
      return (mark & mask) == wanted;
    };
    std::uint32_t found = 0;
    for (const std::uint8_t mark : marks) found += matches(mark) ? 1 : 0;
    if (found > 0) merge(counts.*kind.group, {found, {std::ranges::find_if(marks, matches) - marks.begin(), y}});
  }
}

}  // namespace

CoverageCounts countCoverage(const Trace& trace, Projection projection, const std::stop_token& stop) {
  if (projection.buffer < 0) return {};
  const BufferShape& shape = trace.buffers[projection.buffer].shape;
  const Count total = shape.width * shape.rows();
  if (trace.refusal) return {.total = total, .missed = {total}, .withoutThread = {total}};
  if (trace.recording->hasWrittenEachOnce()) return {.total = total, .covered = total};
  return countMarks(trace.recording->marks(trace, projection).get(), shape, stop);
}

CoverageCounts countMarks(const std::uint8_t* marks, const BufferShape& shape, const std::stop_token& stop) {
  CoverageCounts counts{.total = shape.width * shape.rows()};
  const Count rowsPerPiece = ceilDivide(kElementsPerPiece, shape.width);
  std::vector<CoverageCounts> pieces(ceilDivide(shape.rows(), rowsPerPiece));
  const auto countPiece = [&](Count top, Count bottom) {
    for (Count y = top; y < bottom; ++y) {
      countRow(std::span(marks + y * shape.pitch, shape.width), y, pieces[top / rowsPerPiece]);
    }
  };
  parallelFor(shape.rows(), rowsPerPiece, countPiece, stop);
  for (const CoverageCounts& piece : pieces) {
    for (const Kind& kind : kKinds) merge(counts.*kind.group, piece.*kind.group);
  }
  counts.covered = counts.total - counts.missed.count - counts.duplicate.count;
  return counts;
}

}  // namespace gridlens
