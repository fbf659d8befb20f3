#pragma once

// Says where a verdict rests on what gridlens guessed. Both are empty if it guessed nothing, and for the examples.

#include "app/model/findings.h"

namespace gridlens {

Phrase guessedLaunchNote(const Trace& trace);
// The guesses that could have caused this finding.
Phrase guessesBehind(const Trace& trace, const Finding& finding);

}  // namespace gridlens
