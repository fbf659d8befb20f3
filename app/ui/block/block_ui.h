#pragma once

// The inside of a block in the window.

#include "app/ui/commands.h"
#include "app/view/block/block_view.h"

namespace gridlens {

Panel blockPanel(const BlockView& view);
// The view in the main card, if that is one of a block.
const BlockView* openBlockView(Workspace& work);
// Opens the view that explains a race, a bank conflict or a divergence, at its place.
void showInsideBlock(Workspace& work, const Finding& finding);
// Its words, picture and legend, for the current result or the pinned one.
void drawBlockView(Ui& ui, const BlockView& view, const DrawContext& context, Rect body);
void drawBlockSteps(Ui& ui, const BlockView& view, Rect row);
// The buttons that take the selected thread from line to line. Cuts them off the right of `header`.
void drawLineSteps(Ui& ui, Rect& header);

std::vector<WindowCommand> blockCommands();

}  // namespace gridlens
