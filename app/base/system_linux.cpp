#include <fontconfig/fontconfig.h>
#include <sys/resource.h>
#include <uv.h>

#include "app/base/files.h"
#include "app/base/system_details.h"
#include "app/base/text.h"

namespace gridlens {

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
  const Path pictures = replaceAll(folder.empty() ? "$HOME/Pictures" : folder, "$HOME", utf8(homeFolder()));
  std::error_code error;
  return pictures.is_absolute() && is_directory(pictures, error) ? pictures : homeFolder();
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

ProcessHabits processHabits() { return {':', "", UV_PROCESS_DETACHED}; }  // a process group of its own

Path temporaryFolder() {
  std::error_code error;
  const Path chosen = canonical(std::filesystem::temp_directory_path(error), error);
  return error || !needsNoQuotes(chosen.string()) ? "/tmp" : chosen;
}

std::function<void(int)> signallerOfFamily(int child) {
  return [child](int signal) { uv_kill(-child, signal); };
}

}  // namespace gridlens
