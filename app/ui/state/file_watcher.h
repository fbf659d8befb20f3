#pragma once

#include "app/model/code/program.h"
#include "app/ui/toolkit/background_task.h"

namespace gridlens {

// Looks at files a few times a second, which works alike on every system and with every editor's way of saving.
class FileWatcher {
 public:
  static constexpr double kPeriodSeconds = 0.2;

  // The kernel's file, its reference and their headers, whichever these are at each look; and some other files.
  struct Watched {
    KernelChoice kernel;
    std::vector<Path> others;
  };

  // Whether one of them was saved since the last call. `now` is in seconds.
  bool changed(const Watched& watched, double now);
  // Whether the kernel's own file has a main, once it has been read.
  bool seesMain() const { return seen_ && seen_->hasMain; }

 private:
  struct Look {
    std::vector<SourceFile> sources;
    bool hasMain = false;
    std::map<Path, std::filesystem::file_time_type> savedAt;
  };

  static Task<Look> look(Watched watched);

  Path file_;
  double lookedAt_ = 0;
  std::optional<Look> seen_;
  BackgroundTask<Look> looking_;
};

}  // namespace gridlens
