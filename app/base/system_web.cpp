// The files are in memory. app/web/site/files.js keeps those of the config folder from one visit to the next.

#include "app/base/system.h"

namespace gridlens {

std::string userLocale() { return environmentVariable("LANG"); }  // emscripten takes it from the browser
Path homeFolder() { return "/files"; }
Path configFolder() { return "/config"; }
// Under Node, the files are the machine's own.
Path cacheFolder() {
  const Path chosen = environmentVariable("GRIDLENS_WEB_CACHE");
  return chosen.empty() ? "/tmp/cache" : chosen;
}
std::optional<std::int64_t> peakMemoryBytes() { return std::nullopt; }
std::optional<FontFile> installedChineseFont() { return std::nullopt; }

}  // namespace gridlens
