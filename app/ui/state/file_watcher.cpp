#include "app/ui/state/file_watcher.h"

#include <algorithm>

#include "app/engine/kernel/sources.h"

namespace gridlens {
namespace {

Task<std::vector<SourceFile>> readOrNothing(KernelChoice kernel) {
  try {
    std::vector<SourceFile> sources = readSources(kernel.file, kernel.compile);
    if (!kernel.reference.empty())
      std::ranges::move(readSources(kernel.reference, kernel.compile), std::back_inserter(sources));
    co_return sources;
  } catch (const std::exception&) {
    co_return std::vector<SourceFile>();
  }
}

}  // namespace

bool FileWatcher::changed(const KernelChoice& kernel, double now) {
  if (std::exchange(file_, kernel.file) != kernel.file) {
    reading_.reset();
    seen_.reset();
  }
  const std::optional<std::vector<SourceFile>> read = reading_.poll();
  const bool differs = read && seen_ && read != seen_;
  if (read) seen_ = read;
  if (!reading_.running() && (!seen_ || now - readAt_ >= kPeriodSeconds)) {
    readAt_ = now;
    // With a scheduler of its own, since a file that is as it was needs no frame.
    reading_.start(Scheduler(), [&](const std::stop_token&) { return readOrNothing(kernel); });
  }
  return differs;
}

}  // namespace gridlens
