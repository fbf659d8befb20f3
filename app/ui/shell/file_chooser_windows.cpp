#include <windows.h>
// After windows.h.
#include <commdlg.h>
#include <objbase.h>
#include <utf8.h>

#include "app/base/files.h"
#include "app/base/text.h"
#include "app/ui/shell/chosen_file.h"
#include "app/ui/shell/dialogs.h"
#include "app/ui/toolkit/display.h"

namespace gridlens {
namespace {

std::wstring wide(const std::string& text) {
  const std::u16string units = utf8::utf8to16(text);
  return {units.begin(), units.end()};
}

// Saves if there is a name to start with. Empty if the user cancels.
Path askWindows(Workspace& work, const Phrase& title, const std::vector<std::string>& extensions,
                const std::string& name) {
  constexpr DWORD kLongestPath = 32768;
  const std::string patterns = "*" + join(extensions, ";*");
  std::vector<std::string> filter{replaceAll(patterns, ";", " "), patterns};
  if (name.empty()) filter.insert(filter.end(), {"all files"_t.in(work.language()), "*.*"});
  const std::wstring filters = wide(join(filter, std::string(1, '\0')) + '\0');
  const std::wstring heading = wide(title.in(work.language()));
  const std::wstring extension = wide(extensions.front().substr(1));
  const Path folder = pathFromUtf8(work.settings.folder).make_preferred();
  std::wstring chosen = wide(name);
  chosen.resize(kLongestPath);

  OPENFILENAMEW request{.lStructSize = sizeof request,
                        .hwndOwner = GetActiveWindow(),
                        .lpstrFilter = filters.c_str(),
                        .lpstrFile = chosen.data(),
                        .nMaxFile = kLongestPath,
                        .lpstrInitialDir = folder.empty() ? nullptr : folder.c_str(),
                        .lpstrTitle = heading.c_str(),
                        .Flags = OFN_NOCHANGEDIR | OFN_HIDEREADONLY | OFN_PATHMUSTEXIST,
                        .lpstrDefExt = name.empty() ? nullptr : extension.c_str()};
  request.Flags |= name.empty() ? OFN_FILEMUSTEXIST : OFN_OVERWRITEPROMPT;
  CoInitializeEx(nullptr, COINIT_APARTMENTTHREADED);  // for the shell's extensions, and left so
  const BOOL wasChosen = name.empty() ? GetOpenFileNameW(&request) : GetSaveFileNameW(&request);
  work.skipTo(Display::now());
  return wasChosen ? chosen.c_str() : L"";
}

}  // namespace

void askToOpen(Workspace& work, Phrase title, std::vector<std::string> extensions, FileAction open) {
  const Path path = askWindows(work, title, extensions, "");
  if (!path.empty()) openChosenFile(work, path, open);
}

void askToSave(Workspace& work, Phrase title, const std::string& name, FileAction save) {
  const std::string extension = extensionOf(pathFromUtf8(name));
  Path path = askWindows(work, title, {extension}, name);
  if (path.empty()) return;
  // Windows has asked about the name as it was typed.
  const bool mayReplace = extensionOf(path) == extension;
  if (!mayReplace) path += extension;
  saveChosenFile(work, path, mayReplace, save, [] {});
}

}  // namespace gridlens
