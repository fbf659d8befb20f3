#pragma once

#include <map>

#include "app/io/scene_options.h"
#include "app/view/camera.h"
#include "app/view/cost/cost_subject.h"
#include "app/view/lenses/lens_data.h"

namespace gridlens {

// What an author can leave out. The last four make up the caption.
enum class FigurePart : std::uint8_t { titles, legend, notes, listing, verdict, launch, grid, engine };
GRIDLENS_NAMES(FigurePart, "titles", "legend", "notes", "listing", "verdict", "launch", "grid", "engine")

struct FigureOptions {
  std::vector<std::string> views{"coverage", "output"};
  CellLabel labels = CellLabel::automatic;
  Theme theme = Theme::light;
  Backdrop backdrop = Backdrop::automatic;
  std::string selection;  // as parseTarget reads it
  BlockPosition inside;
  std::optional<CellRange> region;
  std::optional<TimeRange> times;  // of the timeline
  std::optional<double> width;     // in points
  std::optional<int> dpi;
  StepUnit stepUnit = StepUnit::block;  // of frames
  bool transparent = false;
  bool blank = false;
  bool bilingual = false;
  std::string caption;                // the author's own
  std::map<FigurePart, bool> chosen;  // whether to show a part, where the author has said so

  // A blank map without the real one beside it is a question too.
  bool isQuestion() const;
  // Left alone, a question has no verdict, no engine, and no grid that the student can work out.
  bool shows(FigurePart part, const Scene& scene) const;
};

// Sets one option from its flag: {"width", "8cm"}. Throws BadInput that names the flag.
void applyFigureOption(FigureOptions& options, const Option& flag);

struct Figure {
  const LaunchResult& result;
  const LaunchResult* other;  // what the view `compare` sets beside it
  const Language& language;
  FigureOptions options;
  LensData lenses{};    // where it has no schedule or measurement, the built-in recordings are drawn
  RunPosition inRun{};  // if the launch is one of a whole program
  // Is told what the figure itself says of an option that it could not follow.
  std::function<void(const Phrase&)> remark = [](const Phrase&) {};
};

enum class FigureFormat : std::uint8_t { svg, pdf, png };
GRIDLENS_NAMES(FigureFormat, "svg", "pdf", "png")

// The bytes of the file. Throws BadInput.
std::string renderFigure(const Figure& figure, FigureFormat format);

struct FigurePixels {
  Count width = 0;
  Count height = 0;
  std::vector<Color> pixels;
  Vec2 points;  // the figure's printed size
};
// As large as fits `room` pixels.
FigurePixels previewFigure(const Figure& figure, Vec2 room);
// As its PNG file has them.
FigurePixels figurePixels(const Figure& figure);

}  // namespace gridlens
