#include "app/ui/kernel/file_watcher.h"

#include "app/engine/kernel/sources.h"

namespace gridlens {
namespace {

Task<std::vector<SourceFile>> readOrNothing(Path file) {
  try {
    co_return readSources(file);
  } catch (const std::exception&) {
    co_return std::vector<SourceFile>();
  }
}

}  // namespace

bool FileWatcher::changed(const Path& file, double now) {
  if (std::exchange(file_, file) != file) {
    reading_.reset();
    seen_.reset();
  }
  const std::optional<std::vector<SourceFile>> read = reading_.poll();
  const bool differs = read && seen_ && read != seen_;
  if (read) seen_ = read;
  if (!reading_.running() && (!seen_ || now - readAt_ >= kPeriodSeconds)) {
    readAt_ = now;
    // With a scheduler of its own, since a file that is as it was needs no frame.
    reading_.start(Scheduler(), [&](const std::stop_token&) { return readOrNothing(file); });
  }
  return differs;
}

}  // namespace gridlens
