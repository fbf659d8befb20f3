#include "app/view/cost/cost_subject.h"

#include "app/base/text.h"
#include "app/device/program_run.h"
#include "app/model/kernel/launch.h"
#include "app/view/scene_text.h"

namespace gridlens {
namespace {

Phrase whatSetsApart(const Trace& own, const Trace* other) {
  if (!other || !own.kernel || !other->kernel || !own.kernel->cost || !other->kernel->cost) return {};
  const std::string& gpu = own.kernel->cost->gpu.title;
  if (gpu != other->kernel->cost->gpu.title) return gpu;
  if (own.kernel->signature->name != other->kernel->signature->name) return {};
  return own.block != other->block ? "block {0}"_t(sizeText(own.block)) : differences(own, *other);
}

}  // namespace

Phrase CostedLaunch::label() const {
  const std::string name = (number > 0 ? "#" + std::to_string(number) + " " : "") + excerpt(kernel, 32);
  return detail.empty() ? name : "{0} · {1}"_t(name, detail);
}

CostSubject::CostSubject(const LaunchResult& result, const LaunchResult* other, const RunPosition& position,
                         std::optional<TimeRange> shownTimes)
    : shown(result.trace), run(position.run.get()), times(shownTimes) {
  for (const Step& step : run ? std::span(run->timeline) : std::span<const Step>()) {
    if (step.launch && step.cost)
      launches.push_back({*step.launch, step.name, &*step.cost, step.scene.gridByHand, step.scene.block});
  }
  const std::optional<std::size_t> asItRan = chosenAt = find(position.launch);
  if (position.isWhatIf || !asItRan)
    chosenAt = add(shown, asItRan ? "what if"_t : whatSetsApart(shown, other ? &other->trace : nullptr));
  if (!chosenAt) return;
  if (other) {
    rivalAt = add(other->trace, run ? "Pinned"_t : whatSetsApart(other->trace, &shown));
    return;
  }
  rivalAt = find(position.rival);
  if (!rivalAt || rivalAt == chosenAt) rivalAt = asItRan;
  if (rivalAt != chosenAt) return;
  rivalAt = launches.size() < 2 ? std::nullopt : std::optional(*chosenAt > 0 ? *chosenAt - 1 : 1);
}

std::optional<std::size_t> CostSubject::find(std::size_t number) const {
  const auto found = std::ranges::find(launches, number, &CostedLaunch::number);
  if (number == 0 || found == launches.end()) return std::nullopt;
  return found - launches.begin();
}

std::optional<std::size_t> CostSubject::add(const Trace& trace, const Phrase& detail) {
  if (!trace.kernel || !trace.kernel->cost) return std::nullopt;
  launches.push_back({0, trace.kernel->signature->name, trace.kernel->cost.get(), trace.grid, trace.block, detail,
                      trace.provenance.device});
  return launches.size() - 1;
}

}  // namespace gridlens
