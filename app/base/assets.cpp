#include "app/base/assets.h"

#include <algorithm>

namespace gridlens {

std::vector<Asset> assetsIn(std::string_view folder) {
  std::vector<Asset> found = folder.starts_with("fonts/") ? embeddedFonts() : embeddedTexts();
  std::erase_if(found, [&](const Asset& file) { return !file.name.starts_with(folder); });
  std::ranges::sort(found, {}, &Asset::name);
  return found;
}

std::string_view asset(std::string_view name) {
  const std::vector<Asset> found = assetsIn(name);
  return !found.empty() && found.front().name == name ? found.front().bytes : std::string_view();
}

}  // namespace gridlens
