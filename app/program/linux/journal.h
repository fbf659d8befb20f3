#pragma once

#include <set>

#include "app/program/linux/call_sites.h"

namespace gridlens {

// Writes down a run. What repeats is folded, so that it grows with the program's text and not with its work.
class Journal {
 public:
  explicit Journal(KernelChoice checks) : checks_(std::move(checks)) {}

  struct Entry {
    std::size_t position;  // in the timeline, unless that is full
    bool isFirst;
  };
  Entry add(const Step& step, const CallSite& site);
  // Null if the timeline had no room for it.
  Step* stepAt(std::size_t position) { return position < run.timeline.size() ? &run.timeline[position] : nullptr; }
  std::size_t launchCount() const { return launches_; }

  // The first of each code at each line of each file.
  void report(const Finding& finding, const Path& file);
  // Takes its lines from these places.
  void report(Finding finding, std::initializer_list<FileLine> places);
  bool hasReported(FindingCode code, const FileLine& place) const;
  void note(const Phrase& note);
  // Since the last call.
  bool hasChanged();

  ProgramRun run;

 private:
  KernelChoice checks_;
  std::map<std::pair<std::vector<FileLine>, std::string>, std::size_t> positions_;
  std::set<std::tuple<FindingCode, FileLine, Severity>> reported_;
  std::set<std::string> noted_;
  std::size_t launches_ = 0;
  std::size_t outputSeen_ = 0;
  bool changed_ = false;
};

}  // namespace gridlens
