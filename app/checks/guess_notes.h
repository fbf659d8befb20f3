#pragma once

// Says where a verdict rests on what gridlens guessed. The words are empty if it guessed nothing, and for the examples.

#include "app/model/finding.h"

namespace gridlens {

bool leavesMainUnrun(const Trace& trace);
Phrase guessedLaunchNote(const Trace& trace);
// The guesses that could have caused this finding.
Phrase guessesBehind(const Trace& trace, const Finding& finding);

}  // namespace gridlens
