#include "app/ptx/checks/undefined.h"

#include "app/ptx/checks/follower.h"
#include "app/ptx/cpu/replay.h"

namespace gridlens::ptx {
namespace {

// Once there is something to tell, further blocks are followed for this many instructions of their warps.
constexpr std::uint64_t kStepsAfterStore = 1 << 16;
constexpr std::uint64_t kStepsForPicture = 1 << 20;
constexpr std::size_t kBlocksAtOnce = 16;

// The first and the last come first, since the edges of the data lie there.
std::vector<std::int64_t> inOrderOfInterest(std::vector<std::int64_t> blocks) {
  if (blocks.size() > 2) std::rotate(blocks.begin() + 1, blocks.end() - 1, blocks.end());
  return blocks;
}

// Places count in the PTX that they come from.
void dropPlaces(std::optional<UndefinedUse>& use) {
  if (!use) return;
  use->site.place = 0;
  for (Site& site : use->value.way) site.place = 0;
}

class Search {
 public:
  Search(const Replay& replay, const Unwritten& read, const FollowOptions& options)
      : replay_(replay), read_(read), options_(options), following_(startOn(*replay.setup(), found)) {}

  // Returns whether more blocks may tell more.
  bool follow(std::span<const std::int64_t> blocks) {
    replay_.trace(blocks, *replay_.setup(), makeFollower(following_));
    for (const UndefinedUse& use : std::exchange(following_.uses, {})) {
      if (!found.use) found.use = inSource(use);
    }
    const bool hasEnough = options_.isRepeat || (!found.stored.empty() && !options_.findsAll);
    return !found.use && (!hasEnough || following_.steps <= kStepsAfterStore);
  }

  // The optimiser may fold an unset variable away. Such a mistake is the same in most blocks, so two are enough.
  void sampleVariables() {
    if (!debugBuild()) return;
    Undefined sampled;
    Following following{*debugBuild(), options_, sampled, nullptr};
    const std::int64_t last = replay_.setup()->blocks - 1;
    const auto sample = [&](std::int64_t block) { replay_.trace({&block, 1}, *debugBuild(), makeFollower(following)); };
    sample(0);
    if (last > 0) sample(last);
    for (std::int64_t block = 1;
         block < last && options_.findsAll && !sampled.stored.empty() && following.steps < kStepsForPicture; ++block)
      sample(block);
    if (!following.uses.empty()) dropPlaces(found.use = following.uses.front());
    for (auto& [allocation, bytes] : sampled.stored) {
      dropPlaces(bytes.store);
      const auto known = found.stored.find(allocation);
      if (known != found.stored.end() && known->second.store->value.state < bytes.store->value.state)
        found.stored.erase(known);
    }
    found.stored.merge(sampled.stored);
  }

  Undefined found;

 private:
  Following startOn(const Setup& code, Undefined& into) const { return {code, options_, into, &read_}; }

  const Setup* debugBuild() {
    if (!debug_) debug_ = options_.debugBuild ? options_.debugBuild() : nullptr;
    return debug_->get();
  }

  // The compiler and its maths library have branches and tables of their own, which only compute.
  std::optional<UndefinedUse> inSource(const UndefinedUse& use) {
    if (use.kind == UndefinedUse::Kind::print || !debugBuild()) return use;
    Undefined ignored;
    Following following = startOn(*debugBuild(), ignored);
    const std::array block{use.thread / replay_.setup()->threadsPerBlock};
    if (!confirmed_.insert(block[0]).second) return std::nullopt;
    const bool hasEnded = replay_.trace(block, *debugBuild(), makeFollower(following));
    if (following.uses.empty()) return hasEnded ? std::nullopt : std::optional(use);
    std::optional<UndefinedUse> real = following.uses.front();
    dropPlaces(real);
    return real->site.line == use.site.line ? use : real;
  }

  const Replay& replay_;
  const Unwritten& read_;
  const FollowOptions& options_;
  Following following_;
  std::optional<std::shared_ptr<const Setup>> debug_;
  std::set<std::int64_t> confirmed_;  // blocks
};

}  // namespace

Task<Undefined> followUndefined(const Replay& replay, const Unwritten& read, FollowOptions options,
                                std::stop_token stop) {
  Search search(replay, read, options);
  const std::vector<std::int64_t> blocks = inOrderOfInterest(read.blocks);
  for (std::size_t done = 0, count = 2; done < blocks.size(); done += std::exchange(count, kBlocksAtOnce)) {
    if (!search.follow(std::span(blocks).subspan(done, std::min(count, blocks.size() - done)))) break;
    if (stop.stop_requested()) throw Cancelled();
    const TaskProgress progress{"Following undefined values…"_t,
                                static_cast<double>(done) / static_cast<double>(blocks.size())};
    co_yield progress;
  }
  if (options.looksAtVariables && !search.found.use) search.sampleVariables();
  co_return std::move(search.found);
}

}  // namespace gridlens::ptx
