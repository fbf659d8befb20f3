#pragma once

#include "app/figure/figure.h"

namespace gridlens {

// Kept from one export to the next, since a lecturer makes several figures alike.
struct ExportChoices {
  std::vector<std::string> views = FigureOptions().views;
  std::size_t format = 0;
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
