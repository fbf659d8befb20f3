#include "app/device/journal.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/base/text.h"

namespace gridlens {
namespace {

std::pair<FindingCode, FileLine> identityOf(const Finding& finding) {
  return {finding.code, finding.places.empty() ? FileLine() : finding.places.front()};
}

}  // namespace

Journal::Entry Journal::add(const Step& step, const CallSite& site) {
  constexpr std::size_t kMostSteps = 10000;
  const bool isLaunch = step.kind == Step::Kind::launch;
  const std::pair key{
      site.lines, fmt::format("{} {} {} {} {}", static_cast<int>(step.kind), step.name, sizeText(step.scene.gridByHand),
                              sizeText(step.scene.block), isLaunch ? step.bytes : 0)};
  changed_ = true;
  if (const auto known = positions_.find(key); known != positions_.end()) {
    ++run.timeline[known->second].times;
    if (isLaunch) lastLaunch_ = known->second;
    return {known->second, false};
  }
  if (run.timeline.size() == kMostSteps) {
    note("Only the first {0} different steps are listed. All were checked."_t(grouped(kMostSteps)));
    return {kMostSteps, false};
  }
  run.timeline.push_back(step);
  if (isLaunch) {
    launches_.push_back(lastLaunch_ = run.timeline.size() - 1);
    run.timeline.back().launch = launches_.size();
  }
  return {positions_[key] = run.timeline.size() - 1, true};
}

bool Journal::isNew(const Finding& finding) const {
  const auto known = reported_.find(identityOf(finding));
  return !allows(finding.code) && (known == reported_.end() || finding.severity < known->second);
}

void Journal::report(Finding finding, const std::vector<FileLine>& places) {
  finding.addPlaces(places);
  if (!isNew(finding)) return;
  reported_[identityOf(finding)] = finding.severity;
  std::vector<Finding>& list = finding.severity == Severity::hint ? run.hints : run.findings;
  std::erase_if(list, [&](const Finding& milder) { return identityOf(milder) == identityOf(finding); });
  list.push_back(std::move(finding));
  siftFindings(list, checks_);
  changed_ = true;
}

void Journal::note(const Phrase& note) {
  if (noted_.insert(note.english()).second) run.notes.push_back(note);
}

void Journal::showProgress(const TaskProgress& progress) {
  const auto now = std::chrono::steady_clock::now();
  if (now < nextProgress || launches_.empty()) return;
  nextProgress = now + std::chrono::milliseconds(200);
  const Step& step = run.timeline[lastLaunch_];
  const Phrase name =
      step.times > 1 ? "{0}, repeat {1}"_t(excerpt(step.name), grouped(step.times - 1)) : Phrase(excerpt(step.name));
  run.progress = "Launch {0} ({1}): {2}"_t(*step.launch, name, progress.text());
  changed_ = true;
}

void Journal::endProgress() { changed_ |= !std::exchange(run.progress, {}).empty(); }

bool Journal::hasChanged() {
  changed_ |= std::exchange(outputSeen_, run.output.size()) != run.output.size();
  return std::exchange(changed_, false);
}

}  // namespace gridlens
