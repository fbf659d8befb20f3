#pragma once

// Each submission is marked by a process of its own, so that whatever it does costs only its row.

#include "app/cli/mark/marker.h"

namespace gridlens {

struct ChildTerms {
  Marked marked;
  Seconds timeLimit;
  Count memoryCap;
  int threads;
  bool wantsFeedback;
};

// Both throw BadInput if the disk is nearly full.
void requireRoomToMark();
Mark markInChild(const Submission& submission, const Assignment& assignment, const ChildTerms& terms,
                 const Invocation& invocation);
// The other end: `mark --child FOLDER`.
void markAsChild(Invocation& invocation);

}  // namespace gridlens
