#include "app/model/block/inspector.h"

#include <set>

#include "app/base/recent.h"
#include "app/model/block/replayed_block.h"
#include "app/model/block/replayed_warp.h"
#include "app/model/kernel/launch.h"
#include "app/model/warps.h"
#include "app/ptx/cpu/replay.h"

namespace gridlens {
namespace {

// The search for sources looks at no further block after this many instructions.
constexpr std::size_t kInstructionsSearched = std::size_t{1} << 17;
constexpr std::size_t kReplaysKept = 2;

const ptx::Replay* replayOf(const Trace& trace) {
  return trace.kernel ? dynamic_cast<const ptx::Replay*>(trace.kernel->result.accesses.get()) : nullptr;
}

}  // namespace

struct BlockInspector::Kept {
  Recent<Count, std::shared_ptr<const ReplayedBlock>> blocks{kReplaysKept};
  Recent<Count, std::shared_ptr<const ReplayedWarp>> warps{kReplaysKept};
  std::shared_ptr<const SourceBuild> build;
};

BlockInspector::BlockInspector(const Trace& trace) : trace_(trace), kept_(std::make_unique<Kept>()) {}

BlockInspector::~BlockInspector() = default;

bool BlockInspector::canReplay() const { return replayOf(trace_) != nullptr; }

std::shared_ptr<const ReplayedBlock> BlockInspector::block(Count number) const {
  return kept_->blocks.get(
      number, [&] { return std::make_shared<const ReplayedBlock>(trace_, recordBlock(*replayOf(trace_), number)); });
}

std::shared_ptr<const ReplayedWarp> BlockInspector::warpOf(Count thread) const {
  const ptx::Replay& replay = *replayOf(trace_);
  return kept_->warps.get(warpOfThread(trace_, thread), [&] {
    if (!kept_->build) kept_->build = std::make_shared<const SourceBuild>(trace_, replay.setup());
    std::vector<ptx::VariablePlace> places;
    places.reserve(kept_->build->variables.size());
    for (const LocalVariable& variable : kept_->build->variables) places.push_back(variable.place);
    const Count perBlock = trace_.threadsPerBlock();
    const auto warp = static_cast<std::uint32_t>(thread % perBlock / kWarpSize);
    return std::make_shared<const ReplayedWarp>(
        ReplayedWarp{kept_->build, recordLines(replay, *kept_->build->setup, thread / perBlock, warp, places)});
  });
}

ValueSources BlockInspector::sourcesOf(int buffer, Count element, const std::vector<Count>& writingBlocks) const {
  const Count bytes = trace_.buffers[buffer].type.bytes;
  std::map<int, std::set<Count>> found;
  ValueSources sources;
  std::size_t searched = 0;
  for (const Count number : writingBlocks) {
    sources.mayBeMore = searched > kInstructionsSearched;
    if (sources.mayBeMore) break;
    const std::shared_ptr<const ReplayedBlock> run = block(number);
    if (run->history.isCut) return {};
    searched += run->history.executed.size() + kWarpSize * kWarpSize;
    for (const ptx::GlobalByte& byte : ptx::sourcesOf(run->history, {buffer, element * bytes}, bytes)) {
      if (byte.allocation >= std::ssize(trace_.buffers)) continue;
      const Count source = byte.offset / trace_.buffers[byte.allocation].type.bytes;
      // A sum's own start is no input.
      const bool isOwnStart =
          byte.allocation == buffer && source == element && trace_.buffers[buffer].contents == Contents::zeros;
      if (!isOwnStart) found[byte.allocation].insert(source);
    }
  }
  for (const auto& [number, elements] : found) sources.elements[number].assign(elements.begin(), elements.end());
  return sources;
}

}  // namespace gridlens
