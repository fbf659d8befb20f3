#pragma once

// What the checks of app/ptx/checks have found, in words.

#include "app/model/analysis.h"
#include "app/ptx/checks/sighting.h"

namespace gridlens {

void pointAt(Finding& finding, const Trace& trace, Count thread, std::uint32_t line, std::uint32_t otherLine = 0);

// Whether two writers of one element are no `duplicate`: a lock or a barrier orders them, or they are a program's,
// where only a race counts.
bool writersTakeTurns(const Trace& trace);
// Races, unwritten memory and barriers. `findings` has those of the map, and may lose a cause that a race explains.
void addCheckFindings(const Trace& trace, std::vector<Finding>& findings);
Finding explainSharedOverrun(const ptx::Sighting& access, const Trace& trace);

// Remarks on speed: the worst line of each kind.
std::vector<Finding> hintsOf(const Trace& trace);
std::optional<WarpCosts> costsOf(const Trace& trace);

// Which checks the launch went without, if any, and that a GPU made none.
Phrase checksLeftOut(const Trace& trace);

// "reads", "writes" or "updates"
Phrase verbOf(ptx::AccessKind kind);

// How much dynamic shared memory the launch has, and where that is set.
Phrase dynamicSharedNote(const Trace& trace);

}  // namespace gridlens
