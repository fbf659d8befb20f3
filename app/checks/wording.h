#pragma once

// Words and places that several checks of the user's code share.

#include "app/model/finding.h"
#include "app/model/kernel/launch.h"

namespace gridlens {

// Gives the finding the places of these sites, the one most to blame first.
void placeAt(Finding& finding, const Trace& trace, std::initializer_list<ptx::Site> sites);
// And the thread to show.
void pointAt(Finding& finding, const Trace& trace, Count thread, std::initializer_list<ptx::Site> sites);
// "The first is thread (2, 1) of block (1, 1), at blur.cu:12."
Phrase firstIs(const Trace& trace, Count thread, ptx::Site site);

struct NamedElement {
  std::string array;
  std::string element;  // "tile[17]"

  // So that a name such as "a" or "in" is not read as a word.
  std::string title() const { return array.size() > 2 ? array : array + "[]"; }
};
// In an allocation, or in ptx::kSharedMemory.
NamedElement elementAt(const Trace& trace, int allocation, Count offset, Count accessBytes);
// The first that ends after this offset, or null.
const ptx::SharedArray* sharedArrayAt(const Trace& trace, Count offset);

// "reads", "writes" or "updates"
Phrase verbOf(ptx::AccessKind kind);

// Which checks the launch went without, if any, and that a GPU made none.
Phrase checksLeftOut(const Trace& trace);

}  // namespace gridlens
