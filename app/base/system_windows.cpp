#include <io.h>
#include <uv.h>
#include <windows.h>
// After windows.h.
#include <shlobj.h>

#include <algorithm>
#include <thread>

#include "app/base/system_details.h"
#include "app/base/text.h"

namespace gridlens {
namespace {

Path knownFolder(const KNOWNFOLDERID& which) {
  wchar_t* name = nullptr;
  Path folder = SUCCEEDED(SHGetKnownFolderPath(which, 0, nullptr, &name)) ? name : L"";
  CoTaskMemFree(name);
  return folder;
}

Path folderInVariable(const wchar_t* name) {
  const wchar_t* value = _wgetenv(name);
  return value ? value : L"";
}

}  // namespace

Path pathFromUtf8(std::string_view text) {
  std::wstring wide(text.size(), 0);
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), static_cast<int>(text.size()), wide.data(),
                                  static_cast<int>(wide.size())));
  return wide;
}

// With the slashes that every system reads. generic_u8string would make one of the two in \\server\share.
std::string utf8(const Path& path) {
  const int length = static_cast<int>(path.native().size());
  std::string text(3 * path.native().size(), 0);
  text.resize(WideCharToMultiByte(CP_UTF8, 0, path.c_str(), length, text.data(), 3 * length, nullptr, nullptr));
  std::ranges::replace(text, '\\', '/');
  return text;
}

// The language of Windows itself, not that of its dates and numbers.
std::string userLocale() {
  wchar_t name[LOCALE_NAME_MAX_LENGTH] = {};
  LCIDToLocaleName(GetUserDefaultUILanguage(), name, LOCALE_NAME_MAX_LENGTH, 0);
  return utf8(name);
}

Path homeFolder() { return folderInVariable(L"USERPROFILE"); }
Path configFolder() { return folderInVariable(L"APPDATA") / "gridlens"; }
Path cacheFolder() { return folderInVariable(L"LOCALAPPDATA") / "gridlens" / "cache"; }

Path picturesFolder() {
  const Path pictures = knownFolder(FOLDERID_Pictures);
  return pictures.empty() ? homeFolder() : pictures;
}

// "N" keeps a child from inheriting the file, which could then not be renamed while the child lives.
File openFile(const Path& path) { return File(_wfopen(path.c_str(), L"rbN")); }
File createFile(const Path& path) { return File(_wfopen(path.c_str(), L"wbxN")); }
bool flushToDisk(std::FILE* file) { return std::fflush(file) == 0 && _commit(_fileno(file)) == 0; }
bool isWriteProtected(const Path& file) { return _waccess(file.c_str(), W_OK) != 0; }

// A virus scanner holds a new file for a moment, and a viewer holds the old one for as long as it shows it.
std::error_code replaceFile(const Path& draft, const Path& target) {
  for (int tries = 0; tries < 10; ++tries) {
    if (MoveFileExW(draft.c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH)) return {};
    const DWORD error = GetLastError();
    if (error != ERROR_ACCESS_DENIED && error != ERROR_SHARING_VIOLATION) {
      return {static_cast<int>(error), std::system_category()};
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return make_error_code(std::errc::device_or_resource_busy);
}

// For PowerShell, where a comma makes a list and curly quotes count as straight ones.
std::string shellQuoted(const std::string& argument) {
  if (needsNoQuotes(argument) && argument.find(',') == std::string::npos) return argument;
  std::string text = argument;
  for (const std::string quote : {"'", "‘", "’", "‚", "‛"}) text = replaceAll(text, quote, quote + quote);
  return "'" + text + "'";
}

std::optional<std::int64_t> peakMemoryBytes() {
  uv_rusage_t usage{};
  if (uv_getrusage(&usage) != 0) return std::nullopt;
  return static_cast<std::int64_t>(usage.ru_maxrss) * 1024;
}

std::optional<FontFile> installedChineseFont() {
  const Path yahei = knownFolder(FOLDERID_Fonts) / "msyh.ttc";
  std::error_code error;
  return exists(yahei, error) ? std::optional(FontFile{yahei}) : std::nullopt;
}

// The C library would exit with 3, which has a meaning of its own here.
void endBySignal(int signal) { std::_Exit(128 + signal); }

ProcessHabits processHabits() { return {';', ".exe", UV_PROCESS_WINDOWS_HIDE}; }

// nvcc cannot use a folder outside ASCII, as that of a user with a Chinese name is.
Path temporaryFolder() {
  std::error_code error;
  const Path chosen = std::filesystem::temp_directory_path(error);
  const bool isAscii = std::ranges::all_of(chosen.native(), [](wchar_t letter) { return letter < 128; });
  return !error && isAscii ? chosen : knownFolder(FOLDERID_Windows) / "Temp";
}

// Windows has no gentle way to end a process, so every signal ends all of the job.
std::function<void(int)> signallerOfFamily(int child) {
  const std::shared_ptr<void> job(CreateJobObjectW(nullptr, nullptr), CloseHandle);
  const std::shared_ptr<void> process(OpenProcess(PROCESS_SET_QUOTA | PROCESS_TERMINATE, FALSE, child), CloseHandle);
  AssignProcessToJobObject(job.get(), process.get());
  return [job, process](int /*signal*/) {
    TerminateJobObject(job.get(), 1);
    TerminateProcess(process.get(), 1);
  };
}

}  // namespace gridlens
