#include "app/model/kernel/recording.h"

#include <algorithm>

#include "app/base/slices.h"
#include "app/base/zeroed.h"
#include "app/model/kernel/launch.h"
#include "app/model/warps.h"

namespace gridlens {
namespace {

constexpr Count kPiece = 1 << 16;
constexpr Count kNowhere = -1;

const ptx::Coverage* coverageOf(const Trace& trace, Projection projection) {
  return trace.refusal || projection.buffer < 0 ? nullptr : &trace.kernel->observed->coverage.at(projection);
}

ThreadState stateOfThread(const Trace& trace, Count thread) {
  const ptx::Bounds::Lanes lanes = trace.kernel->observed->bounds.ofWarp(warpOfThread(trace, thread));
  const Count lane = thread % trace.threadsPerBlock() % kWarpSize;
  return lanes.outside >> lane & 1  ? ThreadState::outOfBounds
         : lanes.active >> lane & 1 ? ThreadState::valid
                                    : ThreadState::idle;
}

Record placed(const Trace& trace, Dim3 block, Dim3 thread, Count element, ThreadState state) {
  const Point at = element < 0 ? Point{-1, -1} : placeOfElement(trace.shape(), element);
  return Record::of(block, thread, static_cast<int>(at.x), static_cast<int>(at.y), static_cast<int>(element), state,
                    false);
}

Record recordOf(const Trace& trace, Count id, Count element) {
  const Count perBlock = trace.threadsPerBlock();
  return placed(trace, unflatten(id / perBlock, trace.grid), unflatten(id % perBlock, trace.block), element,
                stateOfThread(trace, id));
}

// Calls visit(element) for what the accesses touch of the shown buffer, or past its end, until it returns false.
template <class Visit>
void forEachElement(const Trace& trace, std::span<const ptx::Access> accesses, Visit visit) {
  for (const ptx::Access& access : accesses) {
    if (access.buffer != trace.shown.buffer || !access.counts(trace.shown.reads)) continue;
    const Buffer& buffer = trace.buffers[access.buffer];
    auto [first, last] = buffer.elementsOf(access);
    if (!access.performed) first = std::max(first, buffer.count());
    for (Count element = first; element <= last && last <= INT32_MAX; ++element) {
      if (!visit(element)) return;
    }
  }
}

class KernelRecording final : public Recording {
  std::shared_ptr<const std::uint8_t> marks(const Trace& trace, Projection projection) const override {
    const Count elements = projection.buffer < 0 ? 1 : trace.buffers[projection.buffer].count();
    const auto marks = zeroedArray<std::uint8_t>(elements);
    if (const ptx::Coverage* coverage = coverageOf(trace, projection)) {
      const ptx::Coverage::Marks codes{kWritten, kWritten | kWrittenAgain, kPartlyWritten};
      parallelFor(elements, kPiece * 4, [&](Count begin, Count end) {
        coverage->mark(begin, std::span(marks.get() + begin, end - begin), codes);
      });
    }
    return marks;
  }

  std::vector<ptx::Access> accessesOf(const Trace& trace, Count thread) const override {
    return blockOf(trace, thread / trace.threadsPerBlock())->ofThread[thread % trace.threadsPerBlock()];
  }

  Task<WarpAnalysis> warps(const Trace& trace, std::stop_token /*stop*/) const override {
    if (trace.refusal) co_return WarpAnalysis{.stores = RequestCounts(), .loads = RequestCounts()};
    const ptx::Requests& requests = trace.kernel->observed->requests;
    if (!trace.kernel->result.complete) co_return WarpAnalysis{.kinds = requests.kinds};
    co_return WarpAnalysis{{}, requests.kinds, requests.stores, requests.loads};
  }

  std::span<const Record> records(const Trace& trace, Count first, Count count,
                                  std::vector<Record>& scratch) const override {
    scratch.clear();
    for (Count id = first; id < first + count; ++id) {
      Count element = kNowhere;
      forEachElement(trace, blockOf(trace, id / trace.threadsPerBlock())->ofThread[id % trace.threadsPerBlock()],
                     [&](Count found) {
                       element = found;
                       return false;
                     });
      scratch.push_back(recordOf(trace, id, element));
    }
    return scratch;
  }

  Task<Done> forEachState(const Trace& trace, VisitRun visit, std::stop_token stop) const override {
    const Count perBlock = trace.threadsPerBlock();
    std::vector<Dim3> threads;
    for (Count local = 0; local < perBlock && !trace.refusal; ++local) threads.push_back(unflatten(local, trace.block));
    std::vector<Record> run(threads.size());
    for (Count first = 0; first < trace.threads; first += perBlock) {
      throwIfStopped(stop);
      const Dim3 block = unflatten(first / perBlock, trace.grid);
      for (Count local = 0; local < perBlock; ++local) {
        run[local] = placed(trace, block, threads[local], kNowhere, stateOfThread(trace, first + local));
      }
      visit(first, run);
      if (first % kPiece < perBlock) co_yield TaskProgress();
    }
    co_return Done();
  }

  // A thread that reaches outside any buffer shows at the elements that it writes here.
  Task<Done> forEachPlace(const Trace& trace, VisitRun visit, std::stop_token stop) const override {
    const ptx::Coverage* coverage = coverageOf(trace, trace.shown);
    if (!coverage) co_return Done();
    const Count count = trace.shownBuffer()->count();
    const bool showsThreads = !trace.shown.reads && trace.tally.outOfBounds.count > 0;
    const auto visitThread = [&](Count element, Count thread) {
      const ThreadState state = element >= count ? ThreadState::outOfBounds
                                : showsThreads   ? stateOfThread(trace, thread)
                                                 : ThreadState::valid;
      const Record record = placed(trace, {}, {}, element, state);
      visit(thread, {&record, 1});
    };
    for (Count first = 0; first < count; first += kPiece) {
      throwIfStopped(stop);
      coverage->forEachThread(first, first + kPiece < count ? first + kPiece : INT32_MAX, visitThread);
      co_yield TaskProgress();
    }
    co_return Done();
  }

  Count listedElements(const Trace& trace) const override {
    const ptx::Coverage* coverage = coverageOf(trace, trace.shown);
    return coverage ? coverage->listedElements() : INT64_MAX;
  }

  std::optional<Record> recordAt(const Trace& trace, Count number, Count element) const override {
    return recordOf(trace, number, element);
  }

  std::vector<Record> placesOfBlock(const Trace& trace, Count block, Count most) const override {
    std::vector<Record> places;
    const std::shared_ptr<const ptx::BlockAccesses> accesses = blockOf(trace, block);
    for (const std::vector<ptx::Access>& ofThread : accesses->ofThread) {
      // Each thread gets its share, so that a long loop's outline still has the block's width.
      const Count end = std::ssize(places) + std::max<Count>(1, most / trace.threadsPerBlock());
      forEachElement(trace, ofThread, [&](Count element) {
        places.push_back(placed(trace, {}, {}, element, ThreadState::valid));
        return std::ssize(places) < end;
      });
    }
    return places;
  }

  static std::shared_ptr<const ptx::BlockAccesses> blockOf(const Trace& trace, Count block) {
    return trace.kernel->result.accesses->ofBlock(block);
  }
};

}  // namespace

std::shared_ptr<const Recording> kernelRecording() { return std::make_shared<KernelRecording>(); }

}  // namespace gridlens
