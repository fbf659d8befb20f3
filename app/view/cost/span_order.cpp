#include "app/view/cost/span_order.h"

namespace gridlens {
namespace {

// The latest span from `place` that `later` need not follow.
std::optional<std::size_t> unorderedBefore(const std::vector<TimeSpan>& spans, std::size_t later,
                                           const FileLine& place) {
  // For each lane, how many of the spans reach up to the last there that comes before `later`.
  std::vector<std::size_t> ordered(std::ranges::max_element(spans, {}, &TimeSpan::lane)->lane + 1);
  ordered[TimeSpan::kHost] = ordered[spans[later].lane] = later + 1;
  for (std::size_t i = later + 1; i-- > 0;) {
    const TimeSpan& span = spans[i];
    if (i >= ordered[span.lane]) {
      if (span.place == place) return i;
      continue;
    }
    for (const std::size_t before : span.after)
      ordered[spans[before].lane] = std::max(ordered[spans[before].lane], before + 1);
  }
  return std::nullopt;
}

}  // namespace

std::vector<MissingArrow> missingArrows(const ProgramRun& run) {
  const std::vector<TimeSpan>& spans = run.streams.spans;
  std::vector<MissingArrow> arrows;
  for (const Finding& finding : run.findings) {
    if (finding.code != FindingCode::streamRace || finding.places.empty()) continue;
    for (std::size_t later = 0; later < spans.size(); ++later) {
      if (spans[later].lane == TimeSpan::kHost || spans[later].place != finding.places.front()) continue;
      const std::optional<std::size_t> earlier = unorderedBefore(spans, later, finding.places.back());
      if (!earlier) continue;
      arrows.push_back({*earlier, later, &finding});
      break;
    }
  }
  return arrows;
}

double overlapShare(const std::vector<TimeSpan>& spans, TimeRange times) {
  std::vector<std::pair<double, int>> changes;
  for (const TimeSpan& span : spans) {
    if (span.lane == TimeSpan::kHost) continue;
    changes.emplace_back(std::clamp(span.start, times.from, times.to), 1);
    changes.emplace_back(std::clamp(span.end, times.from, times.to), -1);
  }
  std::ranges::sort(changes);
  double busy = 0, overlapping = 0, last = 0;
  int working = 0;
  for (const auto& [time, change] : changes) {
    if (working > 0) busy += time - last;
    if (working > 1) overlapping += time - last;
    working += change;
    last = time;
  }
  return busy > 0 ? overlapping / busy : 0;
}

}  // namespace gridlens
