#pragma once

// Which of a class's files belong together.

#include "app/cli/mark/handed_files.h"

namespace gridlens {

enum class Marked : std::uint8_t { kernels, programs };

struct Submission {
  std::string name;                 // as its row has it
  std::vector<HandedFile> files;    // by their paths in its own folder
  std::vector<HandedFile> headers;  // that lay beside a lone file, and may be anybody's

  std::vector<Path> sources() const;
  // Writes all of it into a folder. Throws BadInput.
  void copyTo(const Path& folder) const;
};

// Each name is a file, a folder or a zip. A folder is one submission if at most one of its files has a main or, where
// kernels are marked, is a .cu file; or else each thing in it is judged in the same way. None gets the reference among
// its files. Throws BadInput.
std::vector<Submission> submissionsIn(const std::vector<std::string>& names, Marked marked, const Path& reference);

// Throws BadInput.
void copyFiles(const std::vector<HandedFile>& files, const Path& folder);
bool isCuda(const Path& file);
bool isHeader(const Path& file);

}  // namespace gridlens
