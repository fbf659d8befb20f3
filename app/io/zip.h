#pragma once

#include <functional>

#include "app/base/system.h"

namespace gridlens {

struct ZipEntry {
  Path path;          // relative, in UTF-8, and never with a ".."
  std::size_t bytes;  // as the zip says; no more is ever unpacked
  bool isLink;
  std::function<std::string(std::size_t mostBytes)> unpack;  // from any thread; throws BadInput
};

// The files of a zip, which `name` names in errors. Throws BadInput, also if a path leads out of it.
std::vector<ZipEntry> readZip(std::string bytes, const Path& name, std::size_t mostEntries);

}  // namespace gridlens
