#pragma once

#include "app/figure/figure.h"

namespace gridlens {

enum class ExportKind : std::uint8_t { svg, pdf, png, gif, frames, program };

// Kept from one export to the next, since a lecturer makes several figures alike.
struct ExportChoices {
  std::vector<std::string> views = FigureOptions().views;
  ExportKind kind = ExportKind::svg;
  StepUnit stepUnit = StepUnit::block;
  Backdrop backdrop = Backdrop::automatic;
  CellLabel labels = CellLabel::automatic;
  Theme theme = Theme::light;
  std::string width;
  bool transparent = false;
  bool blank = false;
  bool bilingual = false;
  std::string caption;
  std::map<FigurePart, bool> chosen;
};

}  // namespace gridlens
