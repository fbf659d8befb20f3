#include "app/ui/state/file_watcher.h"

#include <algorithm>

#include "app/compile/sources.h"

namespace gridlens {

Task<FileWatcher::Look> FileWatcher::look(Watched watched) {
  Look look;
  for (const Path& file : watched.others) {
    std::error_code missing;
    look.savedAt[file] = last_write_time(file, missing);
  }
  try {
    for (const Path& file : {watched.kernel.file, watched.kernel.reference}) {
      if (!file.empty()) std::ranges::move(readSources(file, watched.kernel.compile), std::back_inserter(look.sources));
    }
  } catch (const std::exception&) {
    look.sources.clear();  // the launch says why
  }
  look.hasMain = !look.sources.empty() && look.sources.front().definesMain();
  co_return look;
}

bool FileWatcher::changed(const Watched& watched, double now) {
  if (std::exchange(file_, watched.kernel.file) != watched.kernel.file) {
    looking_.reset();
    seen_.reset();
  }
  const std::optional<Look> latest = looking_.poll();
  const auto wasSaved = [&](const auto& each) {
    return seen_->savedAt.contains(each.first) && seen_->savedAt.at(each.first) != each.second;
  };
  const bool differs =
      latest && seen_ && (latest->sources != seen_->sources || std::ranges::any_of(latest->savedAt, wasSaved));
  if (latest) seen_ = latest;
  if (!looking_.running() && (!seen_ || now - lookedAt_ >= kPeriodSeconds)) {
    lookedAt_ = now;
    // With a scheduler of its own, since a file that is as it was needs no frame.
    looking_.start(Scheduler(), [&](const std::stop_token&) { return look(watched); });
  }
  return differs;
}

}  // namespace gridlens
