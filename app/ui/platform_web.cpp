#include <utility>

#include "app/base/files.h"
#include "app/base/text.h"
#include "app/ui/own_code/editor.h"
#include "app/ui/sharing.h"
#include "app/ui/shell/commands.h"
#include "app/ui/shell/platform.h"
#include "app/ui/state/worker_job.h"
#include "app/ui/toolkit/browser.h"

namespace gridlens {
namespace {

FileAction awaitedFile;

void download(Workspace& work, const std::string& name, std::string_view bytes) {
  browserDownload(name.c_str(), bytes.data(), bytes.size());
  work.notify("Downloaded {0}"_t(excerpt(name)));
}

bool belongsToBrowser(ImGuiKeyChord chord) {
  constexpr std::array kAlone{ImGuiKey_F3, ImGuiKey_F4,  ImGuiKey_F5, ImGuiKey_F6,
                              ImGuiKey_F8, ImGuiKey_F11, ImGuiKey_F12};
  constexpr std::array kWithCtrl{ImGuiKey_L, ImGuiKey_U};
  constexpr std::array kAlsoWithShift{ImGuiKey_N, ImGuiKey_Q,     ImGuiKey_R,    ImGuiKey_T,
                                      ImGuiKey_W, ImGuiKey_Equal, ImGuiKey_Minus};
  const ImGuiKeyChord withoutCtrl = chord ^ ImGuiMod_Ctrl;
  return std::ranges::count(kAlone, chord) > 0 || std::ranges::count(kWithCtrl, withoutCtrl) > 0 ||
         std::ranges::count(kAlsoWithShift, withoutCtrl & ~ImGuiMod_Shift) > 0;
}

// Ctrl and a digit chooses a browser's tab, so Shift takes the place of Ctrl.
ImGuiKeyChord avoidingTabKeys(ImGuiKeyChord chord) {
  const ImGuiKeyChord key = chord ^ ImGuiMod_Ctrl;
  return key >= ImGuiKey_0 && key <= ImGuiKey_9 ? key | ImGuiMod_Shift : chord;
}

bool isAboutCode(const Workspace& work) {
  return !work.course.isOpen() && (showsEditorsCode(work) || work.document.awaitsRun());
}

void addEditorCommands(std::vector<WindowCommand>& commands) {
  // A kernel's compile outlives its launch, or each move of a slider would start it again.
  WindowCommand& stop = *std::ranges::find(commands, "cancel", &WindowCommand::id);
  stop.run = [usual = stop.run](Workspace& work) {
    usual(work);
    WorkerJob::cancel();
  };
  // Only the editor can make the link to its code.
  WindowCommand& copy = *std::ranges::find(commands, "copy-link", &WindowCommand::id);
  copy.run = [usual = copy.run](Workspace& work) { isAboutCode(work) ? browserTellEditor("link", "") : usual(work); };
  copy.enabled = [usual = copy.enabled](Workspace& work) { return isAboutCode(work) || usual(work); };
  commands.insert(std::ranges::find(commands, "edit-program", &WindowCommand::id) + 1,
                  {{"programs", Menu::file, "Your programs"_t, {}, [](Workspace&) { browserTellEditor("show", ""); }},
                   {"go-to-code",
                    Menu::file,
                    "Go to the editor"_t,
                    {ImGuiKey_E},
                    [](Workspace&) { browserTellEditor("focus", ""); },
                    [](Workspace& work) { return work.layout.hasEditor; }},
                   {"run-code",
                    Menu::file,
                    "Run the code"_t,
                    {ImGuiMod_Ctrl | ImGuiKey_Enter},
                    [](Workspace&) { browserTellEditor("run", ""); },
                    [](Workspace& work) { return work.layout.hasEditor; }}});
}

void openInNewTab(Workspace& work) {
  if (isAboutCode(work)) return browserTellEditor("tab", "");
  const bool embedded = std::exchange(work.layout.embedded, false);
  browserOpenTab((work.page->address + "#" + currentFragment(work).value_or("")).c_str());
  work.layout.embedded = embedded;
}

}  // namespace

void askToOpen(Workspace& /*work*/, Phrase /*title*/, std::vector<std::string> extensions, FileAction open) {
  awaitedFile = std::move(open);
  browserChooseFile(join(extensions, ",").c_str());
}

void openChosenFile(Workspace& work, const char* path) {
  work.attempt([&] { awaitedFile(work, path); });
}

void askToSave(Workspace& work, Phrase /*title*/, const std::string& name, FileAction save) {
  work.attempt([&] {
    // Beside the files that were opened, so that a scene names its image without a folder.
    const Path file = homeFolder() / name;
    save(work, file);
    download(work, name, readFile(file, SIZE_MAX));
  });
}

void saveBeside(const Path& path, std::string_view bytes) {
  browserDownload(utf8(path.filename()).c_str(), bytes.data(), bytes.size());
}

void keepScreenshot(Workspace& work, std::string_view png) { download(work, "gridlens.png", png); }

void fitToPlatform(std::vector<WindowCommand>& commands) {
  // A lesson that grows step by step needs a file that stays.
  const std::set<std::string> meaningless{"quit", "site", "add-scene"};
  std::erase_if(commands, [&](const WindowCommand& entry) { return meaningless.contains(entry.id); });
  for (WindowCommand& entry : commands) {
    std::erase_if(entry.keys, belongsToBrowser);
    std::ranges::transform(entry.keys, entry.keys.begin(), avoidingTabKeys);
  }
  addEditorCommands(commands);
  commands.push_back({"licences", Menu::help, "Licences"_t, {}, [](Workspace&) { browserOpenTab("licences.txt"); }});
  commands.push_back({"new-tab", Menu::file, "Open in a new tab"_t, {}, openInNewTab});
}

}  // namespace gridlens
