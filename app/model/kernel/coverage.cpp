#include <algorithm>
#include <atomic>
#include <numeric>

#include "app/base/memory_pool.h"
#include "app/base/parallel.h"
#include "app/model/kernel/run.h"

namespace gridlens {
namespace {

constexpr Count kPiece = 1 << 15;

// A grain's owner is 0, this, or a thread's id plus 2.
constexpr std::uint32_t kOnlyAtomics = 1;

template <class T>
std::shared_ptr<T> zeros(Count count) {
  static const std::shared_ptr<MemoryPool> pool = MemoryPool::onHost();
  auto values = pool->take<T>(count);
  parallelFor(count, kPiece * 4,
              [&](Count begin, Count end) { std::fill(values.get() + begin, values.get() + end, 0); });
  return values;
}

// Follows a buffer in grains, the largest pieces of an element that no access splits.
struct Grains {
  Count bytes;
  Count perElement;
  std::shared_ptr<std::uint32_t> owners;
  std::shared_ptr<std::uint8_t> marks;

  void touch(Count grain, Count thread, bool atomic) const {
    const std::atomic_ref owner(owners.get()[grain]);
    if (atomic) {
      std::uint32_t nobody = 0;
      owner.compare_exchange_strong(nobody, kOnlyAtomics, std::memory_order_relaxed);
      return;
    }
    const auto self = static_cast<std::uint32_t>(thread + 2);
    const std::uint32_t before = owner.exchange(self, std::memory_order_relaxed);
    if (before <= kOnlyAtomics || before == self) return;
    std::atomic_ref(marks.get()[grain / perElement]).store(kWrittenAgain, std::memory_order_relaxed);
  }
};

// Returns the grain size that the accesses need; if that is smaller than the one tried, the result is void.
Count follow(const KernelRun& run, int buffer, bool reads, const Grains& grains, const std::stop_token& stop) {
  std::atomic<Count> needed = grains.bytes;
  const auto followThreads = [&](Count begin, Count end) {
    const auto size = static_cast<std::uint32_t>(grains.bytes);
    for (Count thread = begin; thread < end && needed == grains.bytes; ++thread) {
      for (const ptx::Access& access : run.outcome.accessesOf(thread)) {
        if (access.buffer != buffer || !access.performed || !counts(access, reads)) continue;
        const auto offset = static_cast<std::uint32_t>(access.offset);
        if (offset % size != 0 || access.bytes % size != 0) {
          needed = std::gcd(size, std::gcd(offset, std::uint32_t{access.bytes}));
          return;
        }
        for (std::uint32_t done = 0, grain = offset / size; done < access.bytes; done += size) {
          grains.touch(grain++, thread, access.kind == ptx::AccessKind::atomic);
        }
      }
    }
  };
  parallelFor(run.outcome.threads, kPiece, followThreads, stop);
  return needed;
}

void add(PixelGroup& group, const PixelGroup& later) {
  if (group.count == 0) group.first = later.first;
  group.count += later.count;
}

void judgeRow(const Grains& grains, const BufferShape& shape, Count y, Coverage& coverage) {
  for (Count x = 0; x < shape.pitch; ++x) {
    const Count element = y * shape.pitch + x;
    const std::uint32_t* owners = grains.owners.get() + element * grains.perElement;
    const Count untouched =
        grains.perElement == 1 ? Count{*owners == 0} : std::count(owners, owners + grains.perElement, 0U);
    std::uint8_t& mark = grains.marks.get()[element];
    mark = untouched > 0 ? 0 : mark | kWritten;
    if (mark == kWritten || x >= shape.width) continue;
    add(mark == 0 ? coverage.census.missed : coverage.census.duplicate, {1, {x, y}});
    if (mark == 0 && untouched < grains.perElement) ++coverage.partly;
  }
}

}  // namespace

Coverage coverageOf(const KernelRun& run, int buffer, bool reads, const std::stop_token& stop) {
  if (buffer < 0) return {zeros<std::uint8_t>(1), {}};
  const KernelBuffer& followed = run.binding.buffers[buffer];
  const BufferShape& shape = followed.shape;
  Grains grains{};
  for (Count bytes = followed.type.bytes; bytes != grains.bytes; bytes = follow(run, buffer, reads, grains, stop)) {
    grains = {bytes, followed.type.bytes / bytes, zeros<std::uint32_t>(followed.bytes() / bytes),
              zeros<std::uint8_t>(followed.count())};
  }
  const Count rowsPerPiece = ceilDivide(kPiece, shape.pitch);
  std::vector<Coverage> pieces(ceilDivide(shape.rows(), rowsPerPiece));
  const auto judgeRows = [&](Count top, Count bottom) {
    for (Count y = top; y < bottom; ++y) judgeRow(grains, shape, y, pieces[y / rowsPerPiece]);
  };
  parallelFor(shape.rows(), rowsPerPiece, judgeRows, stop);

  Coverage coverage{grains.marks, {}};
  PixelCensus& census = coverage.census;
  for (const Coverage& piece : pieces) {
    add(census.missed, piece.census.missed);
    add(census.duplicate, piece.census.duplicate);
    coverage.partly += piece.partly;
  }
  census.total = shape.width * shape.rows();
  census.covered = census.total - census.missed.count - census.duplicate.count;
  census.withoutThread = census.missed;
  return coverage;
}

}  // namespace gridlens
