#include "app/base/shown_path.h"
#include "app/base/text.h"

namespace gridlens {

std::string shownPath(const Path& file) {
  const std::string whole = utf8(file);
  for (const std::string_view folder : {"/files/", "/program/", "/site/", "/config/"}) {
    if (whole.starts_with(folder)) return excerpt(whole.substr(folder.size()), 300);
  }
  return excerpt(whole, 300);
}

}  // namespace gridlens
