// What app/web/site/page.js calls. The browser owns the loop, so there is no main.

#include <imgui_internal.h>

#include <nlohmann/json.hpp>

#include "app/base/files.h"
#include "app/base/shown_path.h"
#include "app/ui/own_code/editor.h"
#include "app/ui/own_work.h"
#include "app/ui/sharing.h"
#include "app/ui/shell/commands.h"
#include "app/ui/state/exercise_run.h"
#include "app/ui/state/program_actions.h"
#include "app/ui/toolkit/browser.h"
#include "app/ui/window.h"

namespace gridlens {
namespace {

Window* window = nullptr;  // lives as long as the page
std::string lastAnswer;
bool hasChineseFont = false;

const char* answer(std::string text) { return (lastAnswer = std::move(text)).c_str(); }

void tell(Phrase message) {
  window->work.notify(std::move(message));
  window->work.wake();
}

}  // namespace

extern "C" {

// Gives why the window did not open, or else nothing.
const char* GRIDLENS_EXPORT(pageStart)(const char* address, const char* link) {
  try {
    WindowRequest request;
    request.link = link;
    request.page = WebPage{address, "/site"};
    window = new Window(request);
    window->canvas.transcript.emplace();
    window->work.language();  // so that the page knows before the first frame whether it needs the Chinese font
    return "";
  } catch (const std::exception& failure) {
    const Language* language = Language::find(userLocale());
    return answer(describe(failure).in(language ? *language : Language::english()));
  }
}

// Draws a frame if there is a reason to, and gives the seconds until the next turn.
double GRIDLENS_EXPORT(pageTurn)() {
  window->turn(0);
  return window->rest(3600);
}

void GRIDLENS_EXPORT(pageWake)() { window->display.onNeedsFrame(); }
void GRIDLENS_EXPORT(pageStore)() { window->work.store(); }
void GRIDLENS_EXPORT(pageStoreFailed)(const char* why) {
  tell("Settings and progress are not being kept: {0}"_t(std::string(why)));
}
void GRIDLENS_EXPORT(pagePictureNotCopied)() {
  tell("This browser does not let the page copy a picture, so it was downloaded."_t);
}
void GRIDLENS_EXPORT(pageLeftFullScreen)() { window->work.layout.presenting = false; }
bool GRIDLENS_EXPORT(pageIsEmbedded)() { return window->work.layout.embedded; }

void GRIDLENS_EXPORT(pageFileDropped)(const char* path) { window->display.onDrop(path); }
void GRIDLENS_EXPORT(pageFileChosen)(const char* path) { openChosenFile(window->work, path); }
void GRIDLENS_EXPORT(pageFileUnreadable)(const char* name) {
  window->work.attempt([&] { throw BadInput("The browser could not read {0}."_t(std::string(name))); });
}

const char* GRIDLENS_EXPORT(pageFileOfLink)(const char* link) { return answer(fileOfLink(link)); }
void GRIDLENS_EXPORT(pageOpenLink)(const char* link) { openLink(window->work, link); }
void GRIDLENS_EXPORT(pageDownloadFailed)(const char* file, int status) {
  reportFailedDownload(window->work, file, status);
}

const char* GRIDLENS_EXPORT(pageOwnWork)() { return answer(ownWorkOf(window->work)); }
void GRIDLENS_EXPORT(pageOpenOwnWork)(const char* kept) { openOwnWork(window->work, kept); }
void GRIDLENS_EXPORT(pageFileNotKept)(const char* path, int mostMegabytes) {
  const Phrase why = mostMegabytes > 0 ? "The page keeps up to {0} MB of files."_t(mostMegabytes)
                                       : "The browser's storage is full or switched off."_t;
  tell("{0} will be gone after a reload."_t(shownPath(path)).then(why));
}

// With its #. Empty if no link can bring the scene back.
const char* GRIDLENS_EXPORT(pageLink)() {
  const std::optional<std::string> fragment = currentFragment(window->work);
  return answer(fragment ? "#" + *fragment : "");
}

// For the editor.
const char* GRIDLENS_EXPORT(pageEditorLook)() { return answer(editorLook(window->work)); }
const char* GRIDLENS_EXPORT(pageEditorReport)() { return answer(editorReport(window->work)); }
bool GRIDLENS_EXPORT(pageShowsCode)() { return showsEditorsCode(window->work); }
void GRIDLENS_EXPORT(pageRunCode)(const char* request) { runEditorsCode(window->work, request); }
void GRIDLENS_EXPORT(pageExerciseTyped)(const char* text) { keepExerciseText(window->work, text); }
void GRIDLENS_EXPORT(pageStopCode)() { command("cancel").run(window->work); }
void GRIDLENS_EXPORT(pageLeaveCode)(bool waits) { leaveEditorsCode(window->work, waits); }
void GRIDLENS_EXPORT(pageShowFinding)(std::size_t number) { showReportedFinding(window->work, number); }
void GRIDLENS_EXPORT(pageCopyLinkToCode)(const char* code) { copyLinkToCode(window->work, code); }
void GRIDLENS_EXPORT(pageEditorNotLoaded)() {
  tell("The editor could not be loaded. Check the network, then try again."_t);
}

void GRIDLENS_EXPORT(pageHasEditor)(bool has) {
  window->work.layout.hasEditor = has;
  if (!has) window->work.document.sceneBeforeRun.reset();
}

// In whatever encoding it has. Empty if it is no text.
const char* GRIDLENS_EXPORT(pageTextOfFile)(const char* path) {
  std::string text;
  window->work.attempt([&] { text = readTextFile(path); });
  return answer(text);
}

// Chinese may also turn up in a kernel's comments, a file's name or a text box.
bool GRIDLENS_EXPORT(pageMissesChineseFont)() {
  if (hasChineseFont) return false;
  for (const auto& drawn : *window->canvas.transcript) canDraw(drawn.words);
  if (const ImGuiInputTextState* box = ImGui::GetInputTextState(ImGui::GetActiveID())) canDraw(box->TextA.Data);
  return chineseFontWasMissed();
}

void GRIDLENS_EXPORT(pageChineseFontAsked)() { tell("Loading the Chinese font…"_t); }

// The bytes stay. None means that the font could not be fetched.
void GRIDLENS_EXPORT(pageChineseFontCame)(const char* bytes, std::size_t size) {
  hasChineseFont = adoptChineseFont({bytes, size});
  if (!hasChineseFont) {
    window->work.languageOverride = "en";
    return tell("The Chinese font could not be loaded. Check the network, then try again."_t);
  }
  window->canvas.loadFonts();
  window->work.messages.noticeEnds = 0;
}

// A canvas has no elements, so this tells the tests what is on it.
const char* GRIDLENS_EXPORT(pageContents)() {
  const Workspace& work = window->work;
  nlohmann::json contents{
      {"idle", window->isIdle() && work.document.launches.upToDate() && !work.document.launches.searchingFix()},
      {"running", programIsRunning(work)},
      {"frames", window->framesDrawn},
      {"texts", nlohmann::json::array()}};
  for (const auto& [id, rect] : window->widgetRects) contents["widgets"][id] = {rect.x, rect.y, rect.w, rect.h};
  for (const auto& [id, plot] : work.layout.plots) contents["zoom"][id] = plot.camera.zoom;
  for (const auto& drawn : *window->canvas.transcript) contents["texts"].push_back(drawn.words);
  return answer(contents.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}
}

}  // namespace gridlens
