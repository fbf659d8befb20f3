#pragma once

#include "app/model/kernel/program.h"
#include "app/ui/toolkit/background_task.h"

namespace gridlens {

// Reads a kernel's files a few times a second, which works alike on every system and with every editor's way of saving.
class FileWatcher {
 public:
  static constexpr double kPeriodSeconds = 0.2;

  // Whether the file, its reference or one of their headers has changed since the last call. `now` is in seconds.
  bool changed(const KernelChoice& kernel, double now);
  // The kernel's own file, once it has been read.
  const SourceFile* source() const { return seen_ && !seen_->empty() ? &seen_->front() : nullptr; }

 private:
  Path file_;
  double readAt_ = 0;
  std::optional<std::vector<SourceFile>> seen_;
  BackgroundTask<std::vector<SourceFile>> reading_;
};

}  // namespace gridlens
