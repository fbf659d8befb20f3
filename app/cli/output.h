#pragma once

#include "app/cli/invocation.h"
#include "app/model/trace.h"

namespace gridlens {

// Writes to standard output at once. False if the reader has gone, as `head` does; any other failure throws BadInput.
bool print(std::string_view text);
// One line on standard error.
void printNote(std::string_view text);

// Why `auto` ran on the CPU; empty if it did not have to.
Phrase fallbackNote(const Trace& trace);
// Puts that on standard error, for commands whose output has no place for it.
void noteFallback(const Invocation& invocation, const Trace& trace);

}  // namespace gridlens
