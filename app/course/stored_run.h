#pragma once

// A lesson runs no host code. What `gridlens run` said of each variant of its program is kept in
// assets/generated, by scripts/compile-lessons.

#include <set>

#include "app/course/lesson.h"
#include "app/device/stream_timeline.h"

namespace gridlens {

struct StoredFinding {
  FindingCode code;
  Severity severity;
  std::vector<int> lines;  // all that its message names
  LessonText message;
};

struct StoredRun {
  SourceFile source;
  std::string printed;
  std::vector<StoredFinding> findings;  // worst first, and then the hints
  // The mistakes behind the findings. One of the host's often shows in a kernel that is right.
  std::set<int> wrongLines;
  StreamTimeline timeline;

  // No more than a hint, if there is nothing.
  Severity worst() const { return findings.empty() ? Severity::hint : findings.front().severity; }
  // Estimated, until the last work has ended.
  Count microseconds() const;
};

// The built-in program of this name, such as "copies.cu".
Path storedProgram(const std::string& name);
// The programs' kernel, launched as they mean to. A step with a program starts from it.
Scene sceneBehindRuns();
// Throws BadInput.
StoredRun storedRun(const Path& program, const CompileOptions& options);

}  // namespace gridlens
