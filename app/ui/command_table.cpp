#include "app/ui/command_table.h"

#include <utility>

#include "app/io/scene_options.h"
#include "app/ui/course/course.h"
#include "app/ui/lenses/lenses.h"
#include "app/ui/opening.h"
#include "app/ui/own_code/kernel_ui.h"
#include "app/ui/own_code/program_ui.h"
#include "app/ui/sharing.h"
#include "app/ui/shell/dialogs.h"
#include "app/ui/state/actions.h"
#include "app/ui/state/offered_views.h"

namespace gridlens {
namespace {

bool hasResult(Work work) { return work.result() != nullptr; }

// The data of a program's launch is in no scene.
bool sceneSaysAll(Work work) { return !work.document.program; }

void stopLaunchAndProgram(Work work) {
  work.document.launches.cancel();
  if (work.document.program) stopProgram(work);
}

// Flags go on top of a link, and only a link can ask the window to hide the answer.
std::string concealedCommandLine(const Scene& scene) {
  std::string line = commandLineOf(scene);
  return line.insert(commandLineOf({}).size(), " '#hide=1'");
}

void toggleComparison(Work work) {
  if (std::exchange(work.document.compared, nullptr)) return;
  afterLaunch(work, [](Work pinning) {
    if (!pinning.document.launches.isOfNewestScene())
      return pinning.notify("This scene did not run, so it cannot be pinned."_t);
    pinning.document.compared = pinning.document.launches.result;
  });
}

std::vector<WindowCommand> fileCommands() {
  const auto copy = [](Work work) {
    work.attempt([&] {
      work.messages.forClipboard =
          work.layout.concealed ? concealedCommandLine(work.scene()) : commandLineOf(work.scene());
      work.notify("The command line is on the clipboard."_t);
    });
  };
  std::vector<WindowCommand> list{
      {"open", Menu::file, "Open…"_t, {kCtrl | ImGuiKey_O}, chooseFileToOpen},
      {"open-image", Menu::file, "Open an image…"_t, {}, chooseImage},
      {"examples",
       Menu::file,
       "Example kernels…"_t,
       {kCtrl | ImGuiKey_K},
       [](Work work) { work.open(examplesDialog()); }},
      {"edit-program",
       Menu::file,
       "Edit this launch as code"_t,
       {},
       [](Work work) { work.messages.wantsToEdit = true; },
       [](Work work) { return !work.course.isOpen() && !work.layout.concealed; }},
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
  list.insert(list.end(),
              {{"screenshot",
                Menu::file,
                "Save a screenshot"_t,
                {ImGuiKey_F12},
                [](Work work) { afterLaunch(work, [](Work shown) { shown.messages.wantsScreenshot = true; }); }},
               newGroup({"quit", Menu::file, "Quit"_t, {kCtrl | ImGuiKey_Q}, [](Work work) {
                           work.messages.wantsToQuit = true;
                         }})});
  return list;
}

std::vector<WindowCommand> editCommands() {
  const auto anyEngine = [](Work work) {
    Scene scene = work.scene();
    scene.engine = EngineChoice::automatic;
    work.edit(scene);
  };
  const auto takesPixels = [](Work work) { return work.layout.showsControl("input") && sceneSaysAll(work); };
  return {
      repeating({"undo",
                 Menu::edit,
                 "Undo"_t,
                 {kCtrl | ImGuiKey_Z},
                 [](Work work) { work.document.history.undo(); },
                 [](Work work) { return work.document.history.canUndo(); }}),
      repeating({"redo",
                 Menu::edit,
                 "Redo"_t,
                 {kCtrl | ImGuiKey_Y, kCtrl | kShift | ImGuiKey_Z},
                 [](Work work) { work.document.history.redo(); },
                 [](Work work) { return work.document.history.canRedo(); }}),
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
       [](Work work) { return work.document.compared != nullptr; }},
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
       [](Work work) { return !work.document.launches.upToDate() || programIsRunning(work); }},
      {"relaunch", Menu::edit, "Launch again"_t, {kCtrl | ImGuiKey_R}, [](Work work) { work.document.relaunch(); }},
  };
}

std::vector<WindowCommand> selectCommands() {
  const auto walker = [](const char* id, const Phrase& label, ImGuiKey key, Point by) {
    return repeating({id, Menu::select, label, {key}, [by](Work work) { walk(work, by); }, hasResult});
  };
  const auto escape = [](Work work) {
    if (std::exchange(work.layout.maximised, nullptr)) return;
    if (!work.selection.pinned.target) work.layout.presenting = false;
    if (!openBlockView(work)) work.selection.inside = {};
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
       [](Work work) { return (work.result() || work.document.program) && !work.layout.concealed; }},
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
      work.selection.playing = false;
      work.seek(to);
    };
  };
  const auto shuffle = [](Work work) {
    work.selection.playback.shuffled = !work.selection.playback.shuffled;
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
                [](Work work) { return work.selection.playback.shuffled; }}),
  };
}

std::vector<WindowCommand> helpCommands() {
  return {
      {"help", Menu::help, "Keys and colours…"_t, {ImGuiKey_F1}, [](Work work) { work.open(helpDialog()); }},
      {"menu", Menu::help, "Open the menus"_t, {ImGuiKey_F10}, [](Work work) { work.messages.wantsMenu = true; }},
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
    for (const auto section : {fileCommands, editCommands, viewCommands, lensCommands, selectCommands, stepCommands,
                               blockCommands, courseCommands, helpCommands}) {
      for (WindowCommand& entry : section()) all.push_back(std::move(entry));
    }
    fitToPlatform(all);
    return all;
  }();
  return table;
}

}  // namespace gridlens
