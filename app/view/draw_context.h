#pragma once

#include "app/base/language.h"
#include "app/view/block_position.h"
#include "app/view/canvas.h"
#include "app/view/focus.h"
#include "app/view/playback.h"

namespace gridlens {

// `automatic` is the index on the coverage map and the flat id on the launch map, each with threadIdx below.
enum class CellLabel : std::uint8_t { automatic, index, xy, threadIdx, flatId, none };
GRIDLENS_NAMES(CellLabel, "auto", "index", "xy", "thread", "id", "none")

// Where the code is known to be wrong: a line of a kernel's file, or a part of the lesson kernel.
struct CodeMistake {
  int line = 0;
  Part part = Part::other;
};

// The image under the map. `automatic` is the input, where that is a picture and the cells are too small for numbers.
enum class Backdrop : std::uint8_t { automatic, input, output, none };
GRIDLENS_NAMES(Backdrop, "auto", "input", "output", "none")

// A result and how to show it: all that a view may know.
struct DrawContext {
  const LaunchResult& result;
  const Palette& palette;
  const Language& language;
  double em;  // the size of body text, which sets every other length
  CellLabel labels = CellLabel::automatic;
  Playback playback;
  const Focus* focus = nullptr;
  bool concealed = false;  // show the question but not the answer
  bool onPaper = false;    // nothing invites a click
  bool hidesGrid = false;  // its size is part of the answer
  const Language* secondLanguage = nullptr;
  BlockPosition inside;
  bool namesCauses = true;             // a puzzle shows only the symptoms
  std::optional<CodeMistake> mistake;  // marked in place of the findings' lines, where it only shows
  Part changed = Part::other;          // by the control in use; its lines are marked
  Backdrop backdrop = Backdrop::automatic;
  const Focus* anchor = nullptr;        // picks the part of the launch that is shown; unlike `focus`, not the pointer's
  Span span = Span::automatic;          // of that part, unless the anchor names one
  std::optional<double> smallestLabel;  // where labels were asked for, in place of what suits the body text

  const Trace& trace() const { return result.trace; }
  const Scene& scene() const { return result.trace.scene; }
  BufferShape shape() const { return result.trace.shape(); }
  Count elementBytes() const { return trace().shownBuffer() ? trace().shownBuffer()->type.bytes : 1; }
  const Maps& maps() const { return result.maps; }
  std::string say(const Phrase& phrase, const char* betweenLanguages = " / ") const {
    std::string first = phrase.in(language);
    if (!secondLanguage) return first;
    const std::string second = phrase.in(*secondLanguage);
    return second == first ? first : first + betweenLanguages + second;
  }
  bool hasRun(Count record) const { return playback.hasRun(trace(), trace().threadOf(record)); }
  // The selected thread, unless that would give the answer away.
  const Visitor* thread() const { return focus && focus->thread && !concealed ? &*focus->thread : nullptr; }
};

}  // namespace gridlens
