#include "app/ptx/checks/checks.h"

#include "app/ptx/checks/contests.h"
#include "app/ptx/cpu/replay.h"
#include "app/ptx/cpu/run.h"

namespace gridlens::ptx {
namespace {

Task<Result> runAndFindRaces(std::shared_ptr<const Setup> setup, MakeObservers makeObservers, Checks& checks,
                             bool findsAll, std::stop_token stop) {
  const auto start = std::chrono::steady_clock::now();
  const MemoryUsage usage(*setup);
  Contests contests(*setup, usage);
  const MakeObservers withChecks = [&] {
    Observers observers = makeObservers();
    observers.push_back(contests.observer());
    observers.push_back(checks.unwritten.observer(*setup));
    observers.push_back(checks.barriers.observer());
    return observers;
  };
  Result result = co_await runOnCpu(setup, withChecks, stop);
  const std::set<int> contested = contests.take();
  if (!result.complete || contested.empty()) co_return result;

  checks.waitsOnAtomics = std::ranges::any_of(
      setup->program.code, [](const Instruction& each) { return each.op == Op::atomic && each.polls; });
  checks.hasLoop = std::ranges::count(repeatableOf(setup->program), true) > 0;
  for (const Instruction& each : setup->program.code) {
    if (each.isSyncThreads()) checks.barrierLines.insert(each.line);
  }
  Setup again = *setup;
  // What the launch has waited for may be gone by now.
  again.launch.goesOn = [](Waiting waiting) { return waiting != Waiting::certainly; };
  again.device = result.accesses->copyOfInput();
  if (auto& time = again.launch.limits.time) *time -= std::chrono::steady_clock::now() - start;
  Races races = co_await findRaces(std::move(again), usage, contested, findsAll, stop);
  checks.races = std::move(races.found);
  if (races.isLate) result.faults.insert(result.faults.begin(), {FaultKind::timeLimit});
  co_return result;
}

}  // namespace

Task<Result> runAndCheck(std::shared_ptr<const Setup> setup, MakeObservers makeObservers, Checks& checks,
                         FollowOptions following, std::stop_token stop) {
  Result result = co_await runAndFindRaces(setup, std::move(makeObservers), checks, following.findsAll, stop);
  if (!following.isWanted || (checks.unwritten.blocks.empty() && !following.looksAtVariables)) co_return result;
  for (const Race& race : checks.races) {
    if (race.kind == Race::unordered) following.racy.insert(race.allocation);
  }
  checks.undefined = co_await followUndefined(static_cast<const Replay&>(*result.accesses), checks.unwritten,
                                              std::move(following), stop);
  co_return result;
}

}  // namespace gridlens::ptx
