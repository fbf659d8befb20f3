#include "app/ptx/access_log.h"

#include <atomic>

#include "app/base/parallel.h"

namespace gridlens::ptx {

// Puts the accesses of a warp's lanes together again.
class AccessLog::Warp {
 public:
  Warp(const Setup& setup, const Observers& observers)
      : setup_(setup), observers_(observers), sites_(setup.program.code.size()) {}

  // The usual case, which needs no sorting: all lanes ran the same instructions in the same order.
  bool addInStep(const std::uint32_t* starts, const Access* log, LaneMask lanes) {
    const std::uint32_t count = starts[1] - starts[0];
    const int width = std::popcount(lanes);
    for (int lane = 1; lane < width; ++lane) {
      if (starts[lane + 1] - starts[lane] != count) return false;
    }
    requests_.resize(count);
    for (std::uint32_t i = 0; i < count; ++i) {
      const Access* first = log + starts[0] + i;
      bool differs = false;
      for (int lane = 0; lane < width; ++lane) {
        requests_[i].accesses[lane] = first + std::size_t{count} * lane;
        differs |= requests_[i].accesses[lane]->line != first->line;
      }
      if (differs) {
        requests_.clear();
        return false;
      }
      requests_[i].lanes = lanes;
    }
    return true;
  }

  void addLane(int lane, std::span<const Access> accesses) {
    for (const std::uint32_t site : used_) sites_[site].visits = 0;
    for (const Access& access : accesses) {
      Site& site = sites_[access.line];
      if (site.requests.empty()) used_.push_back(access.line);
      if (site.visits == site.requests.size()) {
        site.requests.push_back(requests_.size());
        requests_.emplace_back();
      }
      Request& request = requests_[site.requests[site.visits++]];
      request.lanes |= 1U << lane;
      request.accesses[lane] = &access;
    }
  }

  void announce(std::uint32_t warp) {
    for (Request& request : requests_) {
      while (request.lanes != 0) announceFirstBuffer(request, warp);
    }
    requests_.clear();
    for (const std::uint32_t site : used_) {
      sites_[site].requests.clear();
      sites_[site].visits = 0;
    }
    used_.clear();
  }

 private:
  struct Request {
    LaneMask lanes = 0;
    std::array<const Access*, kLanes> accesses;
  };
  struct Site {
    std::vector<std::size_t> requests;
    std::size_t visits = 0;  // by the lane at hand
  };

  void announceFirstBuffer(Request& request, std::uint32_t warp) {
    const Access& first = *request.accesses[std::countr_zero(request.lanes)];
    const std::int64_t size = setup_.device.allocations[first.buffer].size;
    AccessEvent event{setup_.program.code[first.line], pattern_, first.offset, first.buffer, warp};
    AddressPattern::Offsets offsets{};
    LaneMask lanes = 0;
    LaneMask performed = 0;
    LaneMask outside = 0;
    bool isNewPattern = first.bytes != pattern_.bytes();
    forEachLane(request.lanes, [&](int lane) {
      const Access& access = *request.accesses[lane];
      if (access.buffer != first.buffer) return;
      lanes |= 1U << lane;
      offsets[lane] = static_cast<std::int64_t>(Word(access.offset) - Word(first.offset));
      isNewPattern |= offsets[lane] != pattern_.offset(lane);
      performed |= LaneMask{access.performed} << lane;
      outside |= LaneMask{access.offset < 0 || access.offset > size - access.bytes} << lane;
    });
    request.lanes &= ~lanes;
    event.performed = performed;
    event.outside = outside;
    // A pattern remembers its sectors, so it is worth keeping.
    if (isNewPattern || lanes != pattern_.lanes()) pattern_.set(lanes, offsets, first.bytes);
    for (const auto& observer : observers_) {
      if (observer->watches(event.instruction, event.allocation)) observer->access(event);
    }
  }

  const Setup& setup_;
  const Observers& observers_;
  std::vector<Site> sites_;
  std::vector<std::uint32_t> used_;
  std::vector<Request> requests_;
  AddressPattern pattern_;
};

void AccessLog::showTo(const MakeObservers& makeObservers, const std::stop_token& stop) const {
  const std::int64_t blocksPerPiece = std::max<std::int64_t>(8192 / setup_->threadsPerBlock, 1);
  std::vector<Observers> cores(std::min<std::int64_t>(coreCount(), setup_->blocks / blocksPerPiece + 1));
  std::ranges::generate(cores, makeObservers);
  std::atomic<std::int64_t> next = 0;
  parallelFor(std::ssize(cores), 1, [&](std::int64_t core, std::int64_t /*end*/) {
    Warp lanes(*setup_, cores[core]);
    for (std::int64_t first = 0; (first = next.fetch_add(blocksPerPiece)) < setup_->blocks; throwIfStopped(stop)) {
      for (std::int64_t block = first; block < std::min(first + blocksPerPiece, setup_->blocks); ++block) {
        const BlockStart start{block, setup_->threadsPerBlock};
        for (const auto& observer : cores[core]) observer->running = start;
        for (std::uint32_t warp = 0; warp < start.warps(); ++warp) {
          if (!lanes.addInStep(starts_.get() + start.threadAt(warp), log_.get(), start.lanesOf(warp))) {
            forEachLane(start.lanesOf(warp),
                        [&](int lane) { lanes.addLane(lane, ofThread(start.threadAt(warp, lane))); });
          }
          lanes.announce(warp);
        }
        for (const auto& observer : cores[core]) observer->endBlock();
      }
    }
  });
  for (const Observers& observers : cores) {
    for (const auto& observer : observers) observer->finish();
  }
}

BlockAccesses AccessLog::list(std::int64_t block) const {
  BlockAccesses accesses;
  for (std::uint32_t local = 0; local < setup_->threadsPerBlock; ++local) {
    const std::span<const Access> logged = ofThread(block * setup_->threadsPerBlock + local);
    for (Access& access : accesses.ofThread.emplace_back(logged.begin(), logged.end())) {
      access.line = setup_->program.code[access.line].line;
    }
  }
  return accesses;
}

void AccessLog::forEachBlock(const std::function<bool(std::int64_t, const BlockAccesses&)>& visit) const {
  for (std::int64_t block = 0; block < setup_->blocks && visit(block, list(block));) ++block;
}

}  // namespace gridlens::ptx
