#pragma once

// The two ways to mark. Each tries the reference first, since one that does not work is no student's error. The
// `mark...` functions then run in a process of their own for each submission.

#include <chrono>

#include "app/cli/invocation.h"
#include "app/cli/mark/mark.h"
#include "app/cli/mark/submissions.h"

namespace gridlens {

using Seconds = std::chrono::duration<double>;

struct Assignment {
  Scene scene;           // with its time limit
  nlohmann::json facts;  // what the reference has shown
  Phrase note;           // how the class was marked
};

// What that process is given.
struct MarkingJob {
  Scene scene;
  nlohmann::json facts;
  Path folder;                // has the submission's files
  std::vector<Path> sources;  // relative to it
  bool wantsFeedback = false;
};

// Both throw BadInput or Error.
Assignment tryReferenceKernel(Scene scene, const Invocation& invocation);
Assignment tryReferenceProgram(Scene scene, const Invocation& invocation);

// Both throw what keeps the submission from being checked.
void markKernel(MarkingJob job, const Invocation& invocation, const TellMark& tell);
void markProgram(const MarkingJob& job, const Invocation& invocation, const TellMark& tell);

}  // namespace gridlens
