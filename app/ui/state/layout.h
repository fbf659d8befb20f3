#pragma once

#include <map>
#include <set>

#include "app/view/cost/cost_subject.h"
#include "app/view/table/views.h"

namespace gridlens {

// A plot as it last stood in the window.
struct PlotState {
  const Plot* plot = nullptr;
  Camera camera;
  Framing framing;
  bool visible = false;
};

// Narrows the window to some views and controls, by their ids. An unset list allows all.
struct Restriction {
  std::optional<std::set<std::string>> views;
  std::optional<std::set<std::string>> controls;
  std::set<std::string> lockedCommands;
  bool explains = true;             // whether pointing at a cell tells its story
  std::optional<CellLabel> labels;  // in place of CellLabel::automatic
};

// The 1D/2D/3D switch, which stays where the user put it while they drag an axis of `block` down to 1.
struct ChosenDimensions {
  Dim3 block{0, 0, 0};
  int dimensions = 1;
  bool array = false;  // the controls show a length, and no width and height
};

// What presenter mode shows besides the main view.
struct PresenterCards {
  bool controls = true;
  bool code = true;
  bool images = true;
  bool memory = false;
  Part inUse = Part::grid;  // what was changed last: its controls are open, and its lines are marked
};

// The room that the cards around the main one have got. A length of 0 means that they have folded into tabs.
struct CardSizes {
  double lower = 0;
  double strip = 0;
  double side = 0;
  bool sideIsStacked = true;  // or else its views are tabs of one card
};

enum class WindowShape : std::uint8_t { roomy, low, narrow };

// What the window shows of the document, and where.
struct Layout {
  bool showsView(const std::string& name) const { return !restriction.views || restriction.views->contains(name); }
  bool showsControl(const std::string& id) const { return !restriction.controls || restriction.controls->contains(id); }
  // A lesson chooses its own views, in presenter mode too.
  bool presentsCards() const { return presenting && !restriction.views && shape != WindowShape::narrow; }
  // Opens its tab. In Compare, every plot is a tab of the main card.
  void bringForward(const View& view, bool comparing);
  // Opens the code that this part is in.
  void putInUse(Part part);
  void resetCameras();

  Restriction restriction;
  bool concealed = false;
  Backdrop backdrop = Backdrop::automatic;
  bool embedded = false;   // the link says that the page is a frame in someone's notes
  bool hasEditor = false;  // it is open beside the page's canvas
  bool presenting = false;
  PresenterCards presenterCards;
  ChosenDimensions blockDimensions;

  std::string mainTab = "coverage";
  std::string sideTab = "output";
  std::string lowerTab = "code";
  std::string narrowTab = "controls";  // a narrow window has one card for all but the main views
  const View* maximised = nullptr;
  bool wantsLowerCard = false;           // the user has opened it, so it does not fold
  std::optional<double> lowerCardShare;  // of the height, once the user has chosen one
  std::map<std::string, PlotState> plots;
  std::optional<TimeRange> times;       // that the timeline is zoomed to
  std::size_t rivalLaunch = 0;          // of the program, to set beside the chosen one
  std::string activePlot = "coverage";  // takes the arrow and zoom keys

  // As of the last frame.
  WindowShape shape = WindowShape::roomy;
  CardSizes cards;
  double bannerHeight = 0;  // in ems
};

}  // namespace gridlens
