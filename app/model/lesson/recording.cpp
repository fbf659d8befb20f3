#include "app/model/lesson/recording.h"

#include <algorithm>
#include <mutex>

#include "app/base/slices.h"
#include "app/model/input.h"
#include "app/model/warps.h"

namespace gridlens {
namespace {

constexpr Count kMostWritesListed = 1 << 12;
constexpr Count kThreadsPerPiece = 1 << 16;
constexpr Count kPixelsPerPiece = 1 << 18;

// On purpose not the kernel's own function.
std::uint8_t expectedOutput(std::uint8_t input, std::uint8_t threshold) { return input >= threshold ? 255 : 0; }

std::optional<Mismatch> mismatchInRow(const Trace& trace, Count y) {
  const Count width = trace.scene.width;
  const std::uint8_t* input = trace.buffers[kInputBuffer].values.get() + y * trace.scene.pitch();
  const std::uint8_t* output = trace.buffers[kOutputBuffer].values.get() + y * trace.scene.pitch();
  const auto threshold = static_cast<std::uint8_t>(trace.scene.threshold);
  std::uint8_t wrong = 0;
  for (Count x = 0; x < width; ++x) wrong |= output[x] ^ expectedOutput(input[x], threshold);
  for (Count x = 0; wrong != 0; ++x) {
    const std::uint8_t expected = expectedOutput(input[x], threshold);
    if (output[x] != expected) return Mismatch{{x, y}, 1.0 * expected, 1.0 * output[x]};
  }
  return std::nullopt;
}

}  // namespace

std::shared_ptr<const std::uint8_t> LessonRecording::marks(const Trace& /*trace*/, Projection /*projection*/) const {
  return marks_;
}

std::span<const Record> LessonRecording::records(const Trace& /*trace*/, Count /*first*/, Count /*count*/,
                                                 std::vector<Record>& /*scratch*/) const {
  return {};
}

std::vector<ptx::Access> LessonRecording::accessesOf(const Trace& trace, Count thread) const {
  const Count first = trace.firstRecordOf(thread);
  std::vector<ptx::Access> accesses;
  std::vector<Record> scratch;
  for (const Record& record :
       records(trace, first, std::min(kMostWritesListed, trace.firstRecordOf(thread + 1) - first), scratch)) {
    if (!record.writes()) continue;
    const bool performed = record.state() != ThreadState::outOfBounds;
    accesses.push_back({record.index, kInputBuffer, 1, ptx::AccessKind::load, 0, performed});
    accesses.push_back({record.index, kOutputBuffer, 1, ptx::AccessKind::store, 0, performed});
  }
  return accesses;
}

Task<WarpAnalysis> LessonRecording::warps(const Trace& trace, std::stop_token stop) const {
  WarpAnalysis analysis{.kinds = std::vector<WarpKind>(warpCount(trace)), .stores = RequestCounts()};
  std::mutex mutex;
  const auto analysePiece = [&](Count begin, Count end) {
    RequestCounts stores;
    ptx::AddressPattern pattern;
    ptx::AddressPattern::Offsets indices{};
    const Count first = firstThreadOfWarp(trace, begin);
    Count warp = begin;
    Count start = first;
    Count next = firstThreadOfWarp(trace, warp + 1);
    ptx::LaneMask writers = 0;
    Count fewest = INT64_MAX;
    Count most = 0;
    forEachThread(trace, first, firstThreadOfWarp(trace, end) - first, [&](Count id, std::span<const Record> made) {
      const Count writes = made.front().writes() ? trace.firstRecordOf(id + 1) - trace.firstRecordOf(id) : 0;
      fewest = std::min(fewest, writes);
      most = std::max(most, writes);
      indices[id - start] = made.front().index;
      writers |= ptx::LaneMask{writes > 0} << (id - start);
      if (id + 1 < next) return;
      analysis.kinds[warp++] = warpKindOf(std::exchange(fewest, INT64_MAX), std::exchange(most, 0));
      start = std::exchange(next, firstThreadOfWarp(trace, warp + 1));
      if (writers == 0) return;
      pattern.set(std::exchange(writers, 0), indices, 1);
      stores.add(pattern, 0);
    });
    const std::scoped_lock lock(mutex);
    analysis.stores->merge(stores);
  };
  co_await parallelForInSlices({}, warpCount(trace), kThreadsPerPiece / kWarpSize, analysePiece, stop);
  // The hardware may regroup the stores of a loop.
  if (trace.scene.coords == Coords::stride) analysis.stores.reset();
  co_return analysis;
}

std::optional<Mismatch> firstMismatchOf(const Trace& trace, const std::stop_token& stop) {
  const Scene& scene = trace.scene;
  if (trace.refusal) {
    std::uint8_t corner = 0;
    fillInputRow(scene, 0, {&corner, 1});
    return Mismatch{{}, 1.0 * expectedOutput(corner, static_cast<std::uint8_t>(scene.threshold)), kUntouchedOutput};
  }
  const Count rowsPerPiece = ceilDivide(kPixelsPerPiece, scene.width);
  std::vector<std::optional<Mismatch>> pieces(ceilDivide(scene.rows(), rowsPerPiece));
  const auto searchPiece = [&](Count top, Count bottom) {
    std::optional<Mismatch>& found = pieces[top / rowsPerPiece];
    for (Count y = top; y < bottom && !found; ++y) found = mismatchInRow(trace, y);
  };
  parallelFor(scene.rows(), rowsPerPiece, searchPiece, stop);
  const auto first = std::ranges::find_if(pieces, [](const auto& found) { return found.has_value(); });
  return first == pieces.end() ? std::nullopt : *first;
}

}  // namespace gridlens
