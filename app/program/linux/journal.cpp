#include "app/program/linux/journal.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/base/text.h"

namespace gridlens {

Journal::Entry Journal::add(const Step& step, const CallSite& site) {
  constexpr std::size_t kMostSteps = 10000;
  const bool isLaunch = step.kind == Step::Kind::launch;
  const std::pair key{
      site.lines, fmt::format("{} {} {} {} {}", static_cast<int>(step.kind), step.name, sizeText(step.scene.gridByHand),
                              sizeText(step.scene.block), isLaunch ? step.bytes : 0)};
  changed_ = true;
  if (const auto known = positions_.find(key); known != positions_.end()) {
    ++run.timeline[known->second].times;
    return {known->second, false};
  }
  if (run.timeline.size() == kMostSteps) {
    note("Only the first {0} different steps are listed. All were checked."_t(grouped(kMostSteps)));
    return {kMostSteps, false};
  }
  launches_ += isLaunch ? 1 : 0;
  run.timeline.push_back(step);
  return {positions_[key] = run.timeline.size() - 1, true};
}

void Journal::report(const Finding& finding, const Path& file) {
  if (!reported_.emplace(finding.code, FileLine{file, finding.line()}, finding.severity).second) return;
  std::vector<Finding>& list = finding.severity == Severity::hint ? run.hints : run.findings;
  list.push_back(finding);
  siftFindings(list, checks_);
  changed_ = true;
}

void Journal::report(Finding finding, std::initializer_list<FileLine> places) {
  for (const FileLine& place : places) {
    const bool fits = place.line > 0 && place.file == places.begin()->file;
    if (fits && std::ranges::count(finding.lines, place.line) == 0) finding.lines.push_back(place.line);
  }
  report(finding, places.begin()->file);
}

bool Journal::hasReported(FindingCode code, const FileLine& place) const {
  return checks_.allowed.contains(code) || reported_.contains({code, place, Severity::warning});
}

void Journal::note(const Phrase& note) {
  if (noted_.insert(note.english()).second) run.notes.push_back(note);
}

bool Journal::hasChanged() {
  changed_ |= std::exchange(outputSeen_, run.output.size()) != run.output.size();
  return std::exchange(changed_, false);
}

}  // namespace gridlens
