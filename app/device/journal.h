#pragma once

#include <set>

#include <chrono>
#include "app/device/host.h"
#include "app/device/program_run.h"

namespace gridlens {

// Writes down a run. What repeats is folded, so that it grows with the program's text and not with its work.
class Journal {
 public:
  explicit Journal(CheckOptions checks) : checks_(std::move(checks)) {}

  struct Entry {
    std::size_t position;  // in the timeline, unless that is full
    bool isFirst;
  };
  Entry add(const Step& step, const CallSite& site);
  // Null if the timeline had no room for it.
  Step* stepAt(std::size_t position) { return position < run.timeline.size() ? &run.timeline[position] : nullptr; }
  Step* launch(std::optional<std::size_t> number) { return number ? stepAt(launches_.at(*number - 1)) : nullptr; }

  // The first of each code at each first place, with these places added. A fault takes the place of a warning.
  void report(Finding finding, const std::vector<FileLine>& places = {});
  bool isNew(const Finding& finding) const;
  bool allows(FindingCode code) const { return checks_.allowed.contains(code); }
  bool hasFault() const { return !run.findings.empty() && run.findings.front().isFault(); }
  void note(const Phrase& note);
  // Of the last launch, for as long as the host waits for it. A short run tells nothing.
  void showProgress(const TaskProgress& progress);
  void endProgress();
  // Since the last call.
  bool hasChanged();

  ProgramRun run;
  std::chrono::steady_clock::time_point nextProgress = std::chrono::steady_clock::now() + std::chrono::seconds(2);

 private:
  CheckOptions checks_;
  std::map<std::pair<std::vector<FileLine>, std::string>, std::size_t> positions_;
  std::map<std::pair<FindingCode, FileLine>, Severity> reported_;
  std::set<std::string> noted_;
  std::vector<std::size_t> launches_;  // their positions
  std::size_t lastLaunch_ = 0;         // its position
  std::size_t outputSeen_ = 0;
  bool changed_ = false;
};

}  // namespace gridlens
