#pragma once

// What is told of a program that did not reach its end.

#include "app/model/finding.h"
#include "app/model/scene.h"

namespace gridlens {

Finding stoppedByTimeLimit(const CheckOptions& checks);
// For a crash of which the program could not tell. `how` may be empty.
Finding crashAfter(const FileLine& lastCall, const Phrase& how);

}  // namespace gridlens
