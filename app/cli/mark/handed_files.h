#pragma once

// The files that a class has handed in. Nothing is unpacked or copied until it is read.

#include <functional>

#include "app/base/system.h"

namespace gridlens {

inline constexpr std::size_t kLargestSubmission = std::size_t{64} << 20;

struct HandedFile {
  Path path;  // relative, in UTF-8, and never with a ".."
  std::size_t bytes = 0;
  std::function<std::string()> read;  // from any thread; throws BadInput
};

// Reading it fails if it is a link, which could lead to the reference.
HandedFile handedFile(const Path& file, const Path& name);
// All below a folder or in a zip, in order of name, but for what is hidden or made by tools, and for `leftOut`. A zip
// among them counts as a folder; one that cannot be opened stays, and reading it tells why. Throws BadInput.
std::vector<HandedFile> filesIn(const Path& folderOrZip, const Path& leftOut = {});

}  // namespace gridlens
