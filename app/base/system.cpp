#include "app/base/system.h"

#include <cstdlib>

#include "app/base/files.h"
#include "app/base/text.h"

#ifdef _WIN32
#define NOMINMAX
#include <io.h>
#include <windows.h>
#else
#include <fontconfig/fontconfig.h>
#include <sys/resource.h>
#include <unistd.h>
#endif

namespace gridlens {
namespace {

bool needsNoQuotes(const std::string& argument) {
  const char* plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./,=:+";
  return !argument.empty() && argument.find_first_not_of(plain) == std::string::npos;
}

Path existingOrHome(const Path& folder) {
  std::error_code error;
  return folder.is_absolute() && is_directory(folder, error) ? folder : homeFolder();
}

}  // namespace

std::string environmentVariable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

#ifdef _WIN32

Path pathFromUtf8(std::string_view text) { return std::u8string(text.begin(), text.end()); }

std::string utf8(const Path& path) {
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

std::string userLocale() {
  wchar_t name[LOCALE_NAME_MAX_LENGTH] = {};
  GetUserDefaultLocaleName(name, LOCALE_NAME_MAX_LENGTH);
  return utf8(name);
}

Path homeFolder() { return environmentVariable("USERPROFILE"); }
Path configFolder() { return Path(environmentVariable("APPDATA")) / "gridlens"; }
Path cacheFolder() { return Path(environmentVariable("LOCALAPPDATA")) / "gridlens" / "cache"; }
Path picturesFolder() { return existingOrHome(homeFolder() / "Pictures"); }
File openFile(const Path& path) { return File(_wfopen(path.c_str(), L"rb")); }
File createFile(const Path& path) { return File(_wfopen(path.c_str(), L"wbx")); }
bool flushToDisk(std::FILE* file) { return std::fflush(file) == 0 && _commit(_fileno(file)) == 0; }
bool isWriteProtected(const Path& file) { return _waccess(file.c_str(), 2) != 0; }

std::string shellQuoted(const std::string& argument) {
  return needsNoQuotes(argument) ? argument : "'" + replaceAll(argument, "'", "''") + "'";  // PowerShell
}

std::optional<std::int64_t> peakMemoryBytes() { return std::nullopt; }

std::optional<FontFile> installedChineseFont() {
  const Path yahei = Path(environmentVariable("WINDIR")) / "Fonts" / "msyh.ttc";
  return exists(yahei) ? std::optional(FontFile{yahei, 0}) : std::nullopt;
}

#else

Path pathFromUtf8(std::string_view text) { return text; }
std::string utf8(const Path& path) { return path.string(); }

std::string userLocale() {
  for (const char* name : {"LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"}) {
    if (std::string locale = environmentVariable(name); !locale.empty()) return locale;
  }
  return {};
}

Path homeFolder() { return environmentVariable("HOME"); }

Path configFolder() {
  const Path chosen = environmentVariable("XDG_CONFIG_HOME");
  return (chosen.is_absolute() ? chosen : homeFolder() / ".config") / "gridlens";
}

Path cacheFolder() {
  const Path chosen = environmentVariable("XDG_CACHE_HOME");
  return (chosen.is_absolute() ? chosen : homeFolder() / ".cache") / "gridlens";
}

Path picturesFolder() {
  std::string folder = environmentVariable("XDG_PICTURES_DIR");
  // Desktops keep it in a file, as XDG_PICTURES_DIR="$HOME/图片".
  const std::string userFolders = startOfFile(configFolder().parent_path() / "user-dirs.dirs", 1 << 16);
  for (const std::string_view line : split(userFolders, '\n')) {
    const std::vector<std::string_view> parts = split(trim(line), '"');
    if (folder.empty() && parts.size() > 2 && parts[0] == "XDG_PICTURES_DIR=") folder = parts[1];
  }
  return existingOrHome(replaceAll(folder.empty() ? "$HOME/Pictures" : folder, "$HOME", utf8(homeFolder())));
}

File openFile(const Path& path) { return File(std::fopen(path.c_str(), "rb")); }
File createFile(const Path& path) { return File(std::fopen(path.c_str(), "wbx")); }
bool flushToDisk(std::FILE* file) { return std::fflush(file) == 0 && fsync(fileno(file)) == 0; }

bool isWriteProtected(const Path& file) {
  using std::filesystem::perms;
  std::error_code error;
  const perms writers =
      status(file, error).permissions() & (perms::owner_write | perms::group_write | perms::others_write);
  return writers == perms::none || access(file.c_str(), W_OK) != 0;  // root has access to all
}

std::string shellQuoted(const std::string& argument) {
  return needsNoQuotes(argument) ? argument : "'" + replaceAll(argument, "'", "'\\''") + "'";
}

std::optional<std::int64_t> peakMemoryBytes() {
  rusage usage{};
  if (getrusage(RUSAGE_SELF, &usage) != 0) return std::nullopt;
  return std::int64_t{usage.ru_maxrss} * 1024;
}

std::optional<FontFile> installedChineseFont() {
  using Pattern = std::unique_ptr<FcPattern, decltype(&FcPatternDestroy)>;
  const Pattern wanted(FcNameParse(reinterpret_cast<const FcChar8*>("sans:lang=zh-cn:charset=7f51")), FcPatternDestroy);
  if (!wanted || !FcConfigSubstitute(nullptr, wanted.get(), FcMatchPattern)) return std::nullopt;
  FcDefaultSubstitute(wanted.get());
  FcResult result{};
  const Pattern match(FcFontMatch(nullptr, wanted.get(), &result), FcPatternDestroy);
  FcCharSet* characters = nullptr;
  FcChar8* file = nullptr;
  int face = 0;
  if (!match || FcPatternGetCharSet(match.get(), FC_CHARSET, 0, &characters) != FcResultMatch ||
      !FcCharSetHasChar(characters, U'网') || FcPatternGetString(match.get(), FC_FILE, 0, &file) != FcResultMatch) {
    return std::nullopt;
  }
  FcPatternGetInteger(match.get(), FC_INDEX, 0, &face);
  return FontFile{reinterpret_cast<const char*>(file), face & 0xFFFF};  // the high bits name a variation
}

#endif

}  // namespace gridlens
