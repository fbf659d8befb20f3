#include "app/view/block_subject.h"

#include "app/model/kernel/launch.h"
#include "app/ptx/checks/checks.h"
#include "app/ptx/cost/costs.h"

namespace gridlens {
namespace {

// The worst first.
std::vector<const ptx::Race*> racesWithinBlocks(const Trace& trace) {
  std::vector<const ptx::Race*> races;
  const ptx::Checks* checks = trace.kernel->observed->checks.get();
  if (!checks) return races;
  for (const ptx::Race& race : checks->races) {
    if (!race.acrossBlocks && race.kind != ptx::Race::sameValue) races.push_back(&race);
  }
  std::ranges::stable_sort(races, std::greater(), &ptx::Race::kind);
  return races;
}

Count threadWorthALook(const Trace& trace) {
  const Observations& observed = *trace.kernel->observed;
  if (const auto& outside = observed.bounds.firstInShared()) return outside->thread;
  if (const auto races = racesWithinBlocks(trace); !races.empty()) return races.front()->later.thread;
  if (!observed.checks || !observed.sharedArrays.empty()) return 0;
  const Count divergent = observed.costs->total(ptx::Costs::branch).firstThread;
  return divergent < trace.threads ? divergent : 0;
}

}  // namespace

Subject::Subject(const DrawContext& context)
    : result(context.result),
      isSelected(context.focus && context.focus->thread),
      thread(isSelected ? context.focus->thread->id : threadWorthALook(result.trace)),
      block(thread / result.trace.threadsPerBlock()),
      inBlock(thread % result.trace.threadsPerBlock()),
      warp(static_cast<std::uint32_t>(inBlock / kWarpSize)),
      lane(static_cast<int>(inBlock % kWarpSize)) {}

Phrase Subject::nameOf(Count threadInBlock) const {
  return "thread {0}"_t(positionText(unflatten(threadInBlock, result.trace.block), result.trace.block));
}

Phrase Subject::blockName() const {
  return "block {0}"_t(positionText(unflatten(block, result.trace.grid), result.trace.grid));
}

std::optional<BlockRace> raceIn(const Subject& subject, const ReplayedBlock& run) {
  const Count perBlock = subject.result.trace.threadsPerBlock();
  for (const ptx::Race* race : racesWithinBlocks(subject.result.trace)) {
    const int array = run.arrayAt(race->allocation, race->offset);
    if (race->later.thread / perBlock != subject.block || array < 0) continue;
    for (Count phase = 0; phase < run.phases(); ++phase) {
      const auto happens = [&](const ptx::Race::Side& side) {
        return std::ranges::any_of(run.history.requestsOf(phase), [&](const ptx::Request& request) {
          if (request.allocation != race->allocation || !request.hasThread(side.thread % perBlock)) return false;
          const Count into = race->offset - request.offset(static_cast<int>(side.thread % perBlock % kWarpSize));
          return request.instruction->line == side.site.line && into >= 0 && into < request.instruction->accessBytes();
        });
      };
      if (happens(race->earlier) && happens(race->later))
        return BlockRace{*race, phase, array, run.arrays[array].elementAt(race->offset)};
    }
  }
  return std::nullopt;
}

std::optional<Count> chosenPhase(const BlockPosition& position, const ReplayedBlock& run) {
  if (position.phase) return std::clamp<Count>(*position.phase, 0, run.phases() - 1);
  if (position.line == 0) return std::nullopt;
  const auto first = std::ranges::find(run.history.requests, static_cast<std::uint32_t>(position.line),
                                       [](const ptx::Request& request) { return request.instruction->line; });
  return first == run.history.requests.end() ? std::nullopt : std::optional<Count>(first->phase);
}

std::optional<Count> chosenVisit(const BlockPosition& position, const ReplayedWarp& run) {
  const std::vector<ptx::LineVisit>& visits = run.lines.visits;
  if (visits.empty()) return std::nullopt;
  if (position.visit) return std::clamp<Count>(*position.visit, 0, std::ssize(visits) - 1);
  const auto atLine = std::ranges::find_if(visits, [&](const ptx::LineVisit& visit) {
    return static_cast<int>(visit.line) == position.line && visit.phase >= position.phase.value_or(0);
  });
  if (atLine != visits.end()) return atLine - visits.begin();
  if (!position.phase) return std::nullopt;
  const auto later = std::ranges::upper_bound(visits, *position.phase, {}, &ptx::LineVisit::phase);
  return std::max<Count>(later - visits.begin() - 1, 0);
}

BlockPosition positionOfVisit(const BlockPosition& from, const ReplayedWarp& run, Count visit) {
  const ptx::LineVisit& there = run.lines.visits[visit];
  return {.phase = there.phase, .line = static_cast<int>(there.line), .visit = visit, .stacked = from.stacked};
}

BlockPosition afterLineStep(const DrawContext& context, Count direction) {
  const Subject subject(context);
  const std::shared_ptr<const ReplayedWarp> run = subject.warpRun();
  const std::vector<ptx::LineVisit>& visits = run->lines.visits;
  const Count count = std::ssize(visits);
  const auto next = [&](Count at, Count by) {
    do at += by;
    while (at >= 0 && at < count && (visits[at].lanes >> subject.lane & 1) == 0);
    return at;
  };
  // Other lanes may part from the thread within a line. For the thread that is one step, which ends with the last part.
  const auto endsStep = [&](Count at) {
    const Count after = next(at, 1);
    return after >= count || visits[after].line != visits[at].line || visits[at].waitsAtBarrier;
  };
  Count at = chosenVisit(context.inside, *run).value_or(direction > 0 ? -1 : count);
  do at = next(at, direction);
  while (at >= 0 && at < count && !endsStep(at));
  if (at < 0 || at >= count) return {.stacked = context.inside.stacked};
  return positionOfVisit(context.inside, *run, at);
}

}  // namespace gridlens
