#include "app/ui/commands.h"

#include <cmath>
#include <utility>

#include "app/io/scene_options.h"
#include "app/ui/actions.h"
#include "app/ui/block/block_ui.h"
#include "app/ui/course/course.h"
#include "app/ui/dialogs/dialogs.h"
#include "app/ui/kernel/kernel_ui.h"
#include "app/ui/lenses/lenses.h"
#include "app/ui/panels/panels.h"
#include "app/ui/program/program_ui.h"
#include "app/ui/sharing.h"
#include "app/view/backdrop.h"

namespace gridlens {
namespace {

using Work = Workspace&;
constexpr ImGuiKeyChord kCtrl = ImGuiMod_Ctrl;
constexpr ImGuiKeyChord kShift = ImGuiMod_Shift;

bool hasResult(Work work) { return work.result() != nullptr; }

// The data of a program's launch is in no scene.
bool sceneSaysAll(Work work) { return !work.program; }

void stopLaunchAndProgram(Work work) {
  work.launches.cancel();
  if (work.program) stopProgram(work);
}

WindowCommand repeating(WindowCommand entry) {
  entry.repeats = true;
  return entry;
}

WindowCommand newGroup(WindowCommand entry) {
  entry.startsGroup = true;
  return entry;
}

void rescale(Work work, double by) {
  work.settings.scale =
      std::clamp(std::round((work.settings.scale + by) * 10) / 10, Settings::kLeastScale, Settings::kMostScale);
}

// Flags go on top of a link, and only a link can ask the window to hide the answer.
std::string concealedCommandLine(const Scene& scene) {
  std::string line = commandLineOf(scene);
  return line.insert(commandLineOf({}).size(), " '#hide=1'");
}

void toggleComparison(Work work) {
  if (std::exchange(work.compared, nullptr)) return;
  afterLaunch(work, [](Work pinning) {
    if (!pinning.launches.isOfNewestScene()) return pinning.notify("This scene did not run, so it cannot be pinned."_t);
    pinning.compared = pinning.launches.result;
  });
}

std::vector<WindowCommand> fileCommands() {
  const auto copy = [](Work work) {
    work.attempt([&] {
      work.forClipboard = work.concealed ? concealedCommandLine(work.scene()) : commandLineOf(work.scene());
      work.notify("The command line is on the clipboard."_t);
    });
  };
  std::vector<WindowCommand> list{
      {"open", Menu::file, "Open…"_t, {kCtrl | ImGuiKey_O}, chooseFileToOpen},
      {"examples",
       Menu::file,
       "Example kernels…"_t,
       {kCtrl | ImGuiKey_K},
       [](Work work) { work.open(examplesDialog()); }},
      {"save", Menu::file, "Save scene…"_t, {kCtrl | ImGuiKey_S}, chooseWhereToSaveScene, sceneSaysAll},
      {"new", Menu::file, "New scene"_t, {kCtrl | ImGuiKey_N}, [](Work work) { work.edit({}); }},
      newGroup({"export",
                Menu::file,
                "Export…"_t,
                {kCtrl | ImGuiKey_E},
                [](Work work) { work.open(exportDialog(work)); },
                hasResult}),
      {"copy", Menu::file, "Copy as command line"_t, {kCtrl | ImGuiKey_C}, copy, sceneSaysAll}};
  std::ranges::move(sharingCommands(), std::back_inserter(list));
  list.insert(
      list.end(),
      {{"screenshot",
        Menu::file,
        "Save a screenshot"_t,
        {ImGuiKey_F12},
        [](Work work) { afterLaunch(work, [](Work shown) { shown.wantsScreenshot = true; }); }},
       newGroup({"quit", Menu::file, "Quit"_t, {kCtrl | ImGuiKey_Q}, [](Work work) { work.wantsToQuit = true; }})});
  return list;
}

std::vector<WindowCommand> editCommands() {
  const auto anyEngine = [](Work work) {
    Scene scene = work.scene();
    scene.engine = EngineChoice::automatic;
    work.edit(scene);
  };
  const auto takesPixels = [](Work work) { return work.showsControl("input") && sceneSaysAll(work); };
  return {
      repeating({"undo",
                 Menu::edit,
                 "Undo"_t,
                 {kCtrl | ImGuiKey_Z},
                 [](Work work) { work.history.undo(); },
                 [](Work work) { return work.history.canUndo(); }}),
      repeating({"redo",
                 Menu::edit,
                 "Redo"_t,
                 {kCtrl | ImGuiKey_Y, kCtrl | kShift | ImGuiKey_Z},
                 [](Work work) { work.history.redo(); },
                 [](Work work) { return work.history.canRedo(); }}),
      newGroup({"fix", Menu::edit, "Fix it"_t, {ImGuiKey_X}, applyFix, canFix}),
      {"type-pixels",
       Menu::edit,
       "Type pixels…"_t,
       {ImGuiKey_F2},
       [](Work work) { work.open(pixelsDialog(work)); },
       takesPixels},
      {"add-row",
       Menu::edit,
       "Add a row of pixels…"_t,
       {kShift | ImGuiKey_F2},
       [](Work work) { work.open(newRowDialog(work)); },
       takesPixels},
      {"compare",
       Menu::edit,
       "Pin this scene and compare"_t,
       {ImGuiKey_C},
       toggleComparison,
       hasResult,
       [](Work work) { return work.compared != nullptr; }},
      {"any-engine",
       Menu::edit,
       "Use the GPU if there is one, else the CPU"_t,
       {kCtrl | ImGuiKey_U},
       anyEngine,
       [](Work work) { return work.scene().engine != EngineChoice::automatic; }},
      {"cancel",
       Menu::edit,
       "Stop the launch"_t,
       {kCtrl | ImGuiKey_Period},
       stopLaunchAndProgram,
       [](Work work) { return !work.launches.upToDate() || programIsRunning(work); }},
      {"relaunch", Menu::edit, "Launch again"_t, {kCtrl | ImGuiKey_R}, [](Work work) { work.relaunch(); }},
  };
}

std::vector<WindowCommand> viewCommands() {
  std::vector<WindowCommand> list;
  for (const Panel& panel : makePanels()) {
    if (panel.digitKey == 0) continue;
    list.push_back({"show-" + panel.id,
                    Menu::view,
                    panel.title,
                    {ImGuiKey_0 + panel.digitKey},
                    [id = panel.id](Work work) { bringForward(work, *work.panel(id)); },
                    [id = panel.id](Work work) { return isOffered(work, *work.panel(id)); }});
  }
  const auto nextLabels = [](Work work) {
    const std::vector<CellLabel> all = allOf<CellLabel>();
    work.settings.labels = all[(static_cast<std::size_t>(work.settings.labels) + 1) % all.size()];
  };
  const auto nextBackdrop = [](Work work) {
    work.backdrop = static_cast<Backdrop>((static_cast<std::size_t>(work.backdrop) + 1) % namesOf<Backdrop>().size());
    work.notify("The map lies {0}."_t(backdropName(work.backdrop)));
  };
  const auto isDark = [](Work work) { return work.settings.theme == Theme::dark; };
  list.insert(
      list.end(),
      {newGroup({"fit",
                 Menu::view,
                 "Fit"_t,
                 {ImGuiKey_F},
                 [](Work work) {
                   for (auto& [id, state] : work.plots) state.camera = {};
                 }}),
       repeating({"zoom-in",
                  Menu::view,
                  "Zoom in"_t,
                  {ImGuiKey_Equal, kShift | ImGuiKey_Equal, ImGuiKey_KeypadAdd},
                  [](Work work) { zoom(work, 1.5); }}),
       repeating({"zoom-out",
                  Menu::view,
                  "Zoom out"_t,
                  {ImGuiKey_Minus, ImGuiKey_KeypadSubtract},
                  [](Work work) { zoom(work, 1 / 1.5); }}),
       {"labels", Menu::view, "Next cell labels"_t, {ImGuiKey_I}, nextLabels},
       {"backdrop", Menu::view, "Next image under the map"_t, {ImGuiKey_U}, nextBackdrop},
       newGroup({"conceal",
                 Menu::view,
                 "Hide the answer"_t,
                 {ImGuiKey_H},
                 [](Work work) { work.concealed = !work.concealed; },
                 {},
                 [](Work work) { return work.concealed; }}),
       {"taller",
        Menu::view,
        "Tall code panel"_t,
        {ImGuiKey_W},
        [](Work work) { work.lowerCardShare = work.lowerCardShare ? std::nullopt : std::optional(0.68); },
        [](Work work) { return !work.presenting; },
        [](Work work) { return work.lowerCardShare.has_value(); }},
       {"theme",
        Menu::view,
        "Dark theme"_t,
        {ImGuiKey_T},
        [=](Work work) { work.settings.theme = isDark(work) ? Theme::light : Theme::dark; },
        {},
        isDark},
       {"language", Menu::view, "Switch language"_t, {ImGuiKey_L}, switchLanguage},
       {"larger", Menu::view, "Larger interface"_t, {kCtrl | ImGuiKey_Equal}, [](Work work) { rescale(work, 0.1); }},
       {"smaller", Menu::view, "Smaller interface"_t, {kCtrl | ImGuiKey_Minus}, [](Work work) {
          rescale(work, -0.1);
        }}});
  return list;
}

std::vector<WindowCommand> presenterCommands() {
  const auto usesCards = [](Work work) { return work.presentsCards(); };
  const auto hasRoom = [](Work work) { return work.presentsCards() && !work.compared && !work.lenses.shown(work); };
  const auto showsControls = [](Work work) { return work.presenterCards.code && work.lowerTab == "controls"; };
  const auto toggleControls = [=](Work work) {
    bringForward(work, *work.panel(showsControls(work) ? "code" : "controls"));
  };
  const auto showsCode = [](Work work) { return work.presenterCards.code && work.lowerTab != "controls"; };
  const auto toggleCode = [=](Work work) {
    work.presenterCards.code = !showsCode(work);
    if (work.lowerTab == "controls") work.lowerTab = "code";
  };
  return {
      newGroup({"present",
                Menu::view,
                "Presenter mode"_t,
                {ImGuiKey_F11, ImGuiKey_P},
                [](Work work) { work.presenting = !work.presenting; },
                {},
                [](Work work) { return work.presenting; }}),
      {"present-controls", Menu::view, "Show the controls"_t, {ImGuiKey_9}, toggleControls, usesCards, showsControls},
      {"present-code", Menu::view, "Show the code"_t, {ImGuiKey_0}, toggleCode, hasRoom, showsCode},
      {"present-images",
       Menu::view,
       "Show input and output"_t,
       {ImGuiKey_O},
       [](Work work) { work.presenterCards.images = !presentsImages(work); },
       hasRoom,
       presentsImages}};
}

std::vector<WindowCommand> selectCommands() {
  const auto walker = [](const char* id, const Phrase& label, ImGuiKey key, Point by) {
    return repeating({id, Menu::select, label, {key}, [by](Work work) { walk(work, by); }, hasResult});
  };
  const auto escape = [](Work work) {
    if (!work.selection.pinned.target) work.presenting = false;
    if (!openBlockView(work)) work.inside = {};
    work.selection.pinned.target.reset();
  };
  return {
      {"go-to",
       Menu::select,
       "Go to…"_t,
       {ImGuiKey_G, kCtrl | ImGuiKey_G},
       [](Work work) { work.open(goToDialog()); },
       hasResult},
      {"first-fault",
       Menu::select,
       "Go to the first fault"_t,
       {ImGuiKey_J},
       [](Work work) { showFinding(work, *firstFault(work)); },
       [](Work work) { return firstFault(work) != nullptr; }},
      {"findings",
       Menu::select,
       "All findings…"_t,
       {ImGuiKey_D},
       [](Work work) { work.open(findingsDialog()); },
       [](Work work) { return (work.result() || work.program) && !work.concealed; }},
      {"next-thread",
       Menu::select,
       "Next thread or write here"_t,
       {ImGuiKey_N},
       selectNextThreadHere,
       [](Work work) { return work.focus() != nullptr; }},
      {"unpin", Menu::select, "Clear the selection"_t, {ImGuiKey_Escape}, escape},
      newGroup(walker("left", "Move left"_t, ImGuiKey_LeftArrow, {-1, 0})),
      walker("right", "Move right"_t, ImGuiKey_RightArrow, {1, 0}),
      walker("up", "Move up"_t, ImGuiKey_UpArrow, {0, -1}),
      walker("down", "Move down"_t, ImGuiKey_DownArrow, {0, 1}),
      {"next-plot", Menu::select, "Move in the next view"_t, {ImGuiKey_V}, activateNextPlot},
  };
}

std::vector<WindowCommand> stepCommands() {
  const auto seeker = [](Count to) {
    return [to](Work work) {
      work.playing = false;
      work.seek(to);
    };
  };
  const auto shuffle = [](Work work) {
    work.playback.shuffled = !work.playback.shuffled;
    work.notify(orderCaveat());
  };
  return {
      {"reset", Menu::step, "Reset"_t, {ImGuiKey_F3, ImGuiKey_Home}, seeker(0), canPlay},
      repeating(
          {"back", Menu::step, "Back"_t, {ImGuiKey_F4, ImGuiKey_Comma}, [](Work work) { step(work, -1); }, canPlay}),
      repeating(
          {"step", Menu::step, "Step"_t, {ImGuiKey_F5, ImGuiKey_Period}, [](Work work) { step(work, 1); }, canPlay}),
      {"play", Menu::step, "Play or pause"_t, {ImGuiKey_F6, ImGuiKey_Space}, togglePlay, canPlay},
      {"finish", Menu::step, "Run to the end"_t, {ImGuiKey_F8, ImGuiKey_End}, seeker(INT64_MAX), canPlay},
      newGroup({"shuffle",
                Menu::step,
                "Shuffle the blocks"_t,
                {ImGuiKey_S},
                shuffle,
                {},
                [](Work work) { return work.playback.shuffled; }}),
  };
}

std::vector<WindowCommand> helpCommands() {
  return {
      {"help", Menu::help, "Keys and colours…"_t, {ImGuiKey_F1}, [](Work work) { work.open(helpDialog()); }},
      {"menu", Menu::help, "Open the menus"_t, {ImGuiKey_F10}, [](Work work) { work.wantsMenu = true; }},
  };
}

}  // namespace

const std::vector<Phrase>& menuTitles() {
  static const std::vector<Phrase> titles{"File"_t,   "Edit"_t,     "View"_t,    "Lenses"_t,
                                          "Select"_t, "Playback"_t, "Lessons"_t, "Help"_t};
  return titles;
}

const std::vector<WindowCommand>& commands() {
  static const std::vector<WindowCommand> table = [] {
    std::vector<WindowCommand> all;
    for (const auto section : {fileCommands, editCommands, viewCommands, presenterCommands, lensCommands,
                               selectCommands, stepCommands, blockCommands, courseCommands, helpCommands}) {
      for (WindowCommand& entry : section()) all.push_back(std::move(entry));
    }
    fitToPlatform(all);
    return all;
  }();
  return table;
}

}  // namespace gridlens
