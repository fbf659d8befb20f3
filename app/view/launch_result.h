#pragma once

#include <mutex>
#include <unordered_map>

#include "app/checks/analysis.h"
#include "app/model/block/inspector.h"
#include "app/view/maps.h"

namespace gridlens {

// A finished launch, ready to be drawn.
class LaunchResult {
 public:
  // A window must never wait for a chart, and a figure should pay only for those that it shows.
  enum class Charts : std::uint8_t { atOnce, onDemand };

  // Throws BadInput if the image is too large to draw, EngineFailure, or Cancelled.
  explicit LaunchResult(Trace launched, Charts charts = Charts::atOnce, const std::stop_token& stop = {});
  // At once, but with pauses.
  static Task<std::shared_ptr<const LaunchResult>> make(Trace launched, std::stop_token stop);

  const Scene& scene() const { return trace.scene; }
  // One record, through a cache of small pages. Nothing if the device that holds it fails; see failure().
  std::optional<Record> record(Count number) const;
  // The same, as it stands at one of its elements.
  std::optional<Record> record(Count number, Count element) const;
  // Runs `ask`, which may need the device, and notes if that fails.
  void attempt(const std::function<void()>& ask) const;
  Phrase failure() const;
  Count blockOfRecord(Count number) const { return trace.threadOf(number) / trace.threadsPerBlock(); }

  const std::size_t serial;  // no two results share one
  const Trace trace;
  const Analysis analysis;
  Maps maps{trace};
  const BlockInspector inside{trace};

 private:
  Record placedIfIdle(Count number, const Record& record) const;

  mutable std::mutex mutex_;
  mutable std::unordered_map<Count, std::vector<Record>> pages_;
  mutable Phrase failure_;
};

}  // namespace gridlens
