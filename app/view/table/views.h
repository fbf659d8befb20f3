#pragma once

// Every view, for the window, figures, lessons and links.

#include "app/model/hardware/lens.h"
#include "app/view/plot.h"

namespace gridlens {

class BlockView;
class CostView;

// Where the window puts a view when it has room. Main and lower views are tabs of one card each.
enum class Slot : std::uint8_t { main, side, strip, lower, lens, none };

struct View {
  std::string name;
  Phrase title;
  Slot slot = Slot::none;
  // A view with one of these four is drawn by it. Any other has its contents in app/ui/panel_contents.cpp, and in
  // app/figure/figure_views.cpp if it is in figures.
  const Plot* plot = nullptr;
  const BlockView* blockView = nullptr;
  const CostView* costView = nullptr;
  std::optional<Lens> lens;
  int digitKey = 0;       // 0 for none
  std::string comesWith;  // the view that a lesson names to allow this one, if that is another
  bool inFigures = true;
  bool inLessons = true;

  const std::string& allowedAs() const { return comesWith.empty() ? name : comesWith; }
};

const std::vector<View>& views();
// Null if there is none of that name.
const View* findView(std::string_view name);
// Of those with this flag set.
std::vector<std::string> viewNames(bool View::* flag);

}  // namespace gridlens
