#include "app/cli/figure_output.h"

#include <set>

#include "app/base/files.h"
#include "app/base/text.h"
#include "app/cli/output.h"
#include "app/cli/progress_line.h"
#include "app/figure/figure_views.h"
#include "app/figure/frames.h"

namespace gridlens {

std::vector<Flag> figureFlags() {
  return {{"view", "LIST", "A figure's panels, in order (coverage,output): " + join(viewNames(&View::inFigures), ", ")},
          {"labels", "KIND", "What the cells say: " + join(namesOf<CellLabel>(), ", ")},
          {"backdrop", "IMAGE", "What lies under the map: " + join(namesOf<Backdrop>(), ", ")},
          {"select", "PLACE",
           "Mark a thread (5,4 or 41 or 'id 57' or 'block 1,2 thread 1,0'), or pick a part ('row 1' or 'block 1,2' or "
           "'block 1,2 warp 0')"},
          {"phase", "N", "Inside the selected block, show what runs up to its Nth barrier"},
          {"line", "N", "Inside the selected block, stop at this line of the source"},
          {"step", "N", "The step of the view lanes, or the request of the view banks, as the window counts them"},
          {"stack", "yes|no", "Whether the view shared shows each phase below the one before"},
          {"region", "X,Y,WxH", "Show only these pixels"},
          {"between", "FROM,TO", "Show only this part of the view timeline, in milliseconds"},
          {"width", "LENGTH", "The printed width, such as 8cm; type keeps a readable size"},
          {"theme", "NAME", "light, dark, or grey for print"},
          {"dpi", "N", "The resolution of a PNG (300) or a GIF (120)"},
          {"by", "UNIT", "The step from one frame to the next: thread, warp or block (block)"},
          {"transparent", "", "Leave the background out"},
          {"blank", "", "Leave the answers out, for an exam"},
          {"hide", "LIST", "Parts to leave out: " + join(namesOf<FigurePart>(), ", ")},
          {"show", "LIST", "Parts to keep that an exam figure leaves out"},
          {"caption", "TEXT", "A caption of your own; \\n starts a new line"},
          {"bilingual", "", "Write in English and Chinese"}};
}

bool isFigureFile(const Path& file) {
  return std::ranges::count(std::array{".svg", ".pdf", ".png", ".gif"}, extensionOf(file)) > 0;
}

FigureOptions figureOptionsOf(const Invocation& invocation, FigureOptions options) {
  for (const auto& [key, value] : invocation.flags) applyFigureOption(options, {key, value});
  const Path file = pathFromUtf8(invocation.value("output"));
  if (invocation.has("by") && extensionOf(file) != ".gif" && !framePath(file, 1))
    throw BadInput("--by is for frames, as in -o steps.gif or -o 'frame-%d.png'."_t);
  return options;
}

void writeFigure(Figure figure, const Path& file, const std::vector<Path>& inputs, const Invocation& invocation) {
  figure.remark = [&invocation, told = std::make_shared<std::set<std::string>>()](const Phrase& remark) {
    if (told->insert(invocation.say(remark)).second) printNote(invocation.say(remark));
  };
  if (extensionOf(file) == ".gif") return writeFile(file, finish(renderGif(figure), invocation));
  const auto format = parseChoice<FigureFormat>(extensionOf(file).substr(1));
  if (!framePath(file, 1)) return writeFile(file, renderFigure(figure, format));
  const auto pathOf = [&](Count number) { return framePath(file, number).value_or(file); };
  for (Count number = frameCount(figure); number > 0; --number) refuseToReplace(pathOf(number), inputs);
  finish(
      renderFrames(figure, format, [&](Count number, const std::string& bytes) { writeFile(pathOf(number), bytes); }),
      invocation);
}

}  // namespace gridlens
