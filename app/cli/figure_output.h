#pragma once

// Figures, for the commands that draw them.

#include "app/cli/command.h"
#include "app/figure/figure.h"

namespace gridlens {

std::vector<Flag> figureFlags();
bool isFigureFile(const Path& file);
// The options on top of these. Throws BadInput.
FigureOptions figureOptionsOf(const Invocation& invocation, FigureOptions options = {});
// One figure, an animated GIF, or numbered frames, by the file's name. No frame replaces one of `inputs`.
void writeFigure(Figure figure, const Path& file, const std::vector<Path>& inputs, const Invocation& invocation);

}  // namespace gridlens
