#pragma once

// Where addresses come from, as far as the code alone shows it.

#include <set>
#include "app/ptx/program.h"

namespace gridlens::ptx {

// A bit for each array that an address may have been worked out from. 0 if it may point anywhere.
using Origins = std::uint64_t;

// By SlotId. `ofConstant` and `ofParameter`, which gets an offset, say where the addresses start.
std::vector<Origins> traceOrigins(const Program& program, const std::function<Origins(const Slot&)>& ofConstant,
                                  const std::function<Origins(Word offset, Word bytes)>& ofParameter);

// Whether it may reach global memory through anything but these parameters, which are given by their offsets, and the
// module's variables.
bool followsOtherPointers(const Program& program, const std::set<Word>& parameters, const std::set<Word>& variables);

// Narrows the bounds of each access to those of the __shared__, __constant__ or local arrays that its address comes
// from.
void boundArrayAccesses(Program& program);

}  // namespace gridlens::ptx
