#pragma once

#include <map>
#include <set>

#include "app/ui/course/course_state.h"
#include "app/ui/dialogs/dialog.h"
#include "app/ui/dialogs/export_choices.h"
#include "app/ui/history.h"
#include "app/ui/kernel/file_watcher.h"
#include "app/ui/launch_queue.h"
#include "app/ui/lenses/lens_state.h"
#include "app/ui/open_window.h"
#include "app/ui/panels/panel.h"
#include "app/ui/selection.h"
#include "app/ui/settings.h"

namespace gridlens {

class ProgramState;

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
  bool code = true;
  std::optional<bool> images;  // unless the user has chosen, they give way to what needs their room
  bool memory = false;
};

// All of the window's state. It knows nothing of ImGui or OpenGL.
class Workspace {
 public:
  Workspace(const WindowRequest& request, std::function<void()> wakeFrameLoop);

  const Scene& scene() const { return history.current(); }
  void edit(Scene scene) { history.edit(std::move(scene)); }
  // Null until the first launch is back.
  const LaunchResult* result() const { return launches.result.get(); }
  const Focus* focus() { return result() ? selection.focusIn(*result()) : nullptr; }
  const Language& language() const;
  DrawContext contextOf(const LaunchResult& shown, double em);

  // Null if there is none of that id.
  const Panel* panel(const std::string& id) const;
  // A lesson chooses its own views, in presenter mode too.
  bool presentsCards() const { return presenting && !restriction.views; }
  bool showsView(const std::string& id) const { return !restriction.views || restriction.views->contains(id); }
  bool showsControl(const std::string& id) const { return !restriction.controls || restriction.controls->contains(id); }

  // Hands a changed scene to the launch queue and takes in what has finished.
  void update(double time);
  void relaunch();
  // Launches again if the kernel's file or a header was saved. False if the scene has no file to follow.
  bool followKernelFile(double time);
  // Quick launches come and go without a flicker of "Launching".
  bool launchIsSlow() const;
  // Whether the result, or the failure, is still that of an older scene.
  bool launchIsPending() const { return submitted_ != scene() || !launches.upToDate(); }
  void wake() const { scheduler.wake(); }
  // Pins a target and brings it into view in every plot.
  void select(const Target& target, bool zoomIn);
  void seek(Count stepsDone);

  void notify(Phrase message);
  void open(std::unique_ptr<Dialog> dialog) { dialogs.push_back(std::move(dialog)); }
  // Runs `action`, and shows why if it fails.
  bool attempt(const std::function<void()>& action);
  // Saves the settings and the scene if they have changed.
  void store();

  // First, since the tasks of the members below use them.
  Scheduler scheduler;
  Engines engines;

  LaunchQueue launches{engines, scheduler};
  History history;
  Settings settings;
  std::string languageOverride;  // from --lang or a scene file, until the user switches
  std::optional<WebPage> page;
  bool embedded = false;  // the link says that the page is a frame in someone's notes

  Selection selection;
  BlockPosition inside;
  Span span = Span::automatic;
  Backdrop backdrop = Backdrop::automatic;
  Playback playback;
  bool playing = false;
  Count stepsPerSecond = 2;
  std::shared_ptr<const LaunchResult> compared;
  bool concealed = false;
  bool presenting = false;
  PresenterCards presenterCards;
  Restriction restriction;

  std::shared_ptr<ProgramState> program;  // null until the user asks for one to run
  bool fileHasMain = false;
  CourseState course;
  LensState lenses;
  ExportChoices exportChoices;
  ChosenDimensions blockDimensions;

  const std::vector<Panel> panels = makePanels();
  std::string mainTab = "coverage";
  std::string lowerTab = "code";
  std::optional<double> lowerCardShare;  // of the height, once the user has chosen one
  double bannerHeight = 0;               // in ems
  std::map<std::string, PlotState> plots;
  std::string activePlot = "coverage";  // takes the arrow and zoom keys
  std::vector<std::unique_ptr<Dialog>> dialogs;

  double now = 0;
  Phrase notice;
  double noticeEnds = 0;
  std::optional<std::string> forClipboard;
  bool wantsMenu = false;
  bool wantsScreenshot = false;
  bool wantsToQuit = false;

 private:
  void pollLaunches();
  void play(double seconds);

  std::optional<Scene> submitted_;
  std::optional<Scene> storedScene_;
  Settings storedSettings_;
  bool storeFailed_ = false;
  double submittedAt_ = 0;
  double stepsOwed_ = 0;
  FileWatcher kernelFile_;
};

}  // namespace gridlens
