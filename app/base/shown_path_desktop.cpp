#include "app/base/shown_path.h"
#include "app/base/text.h"

namespace gridlens {

std::string shownPath(const Path& file) { return excerpt(utf8(file), 300); }

}  // namespace gridlens
