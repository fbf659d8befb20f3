#include "app/view/launch_result.h"

#include <atomic>

#include "app/base/error.h"
#include "app/base/slices.h"

namespace gridlens {
namespace {

constexpr Count kRecordsPerPage = 256;
constexpr std::size_t kMostPages = 4096;

std::size_t nextSerial(const Trace& trace) {
  if (!trace.kernel) requireBuffersFit(trace.scene);
  static std::atomic<std::size_t> serial = 0;
  return ++serial;
}

}  // namespace

LaunchResult::LaunchResult(Trace launched, Charts charts, const std::stop_token& stop)
    : serial(nextSerial(launched)), trace(std::move(launched)), analysis(analyse(trace, stop)) {
  if (charts == Charts::atOnce) maps.chartAll(stop).finish();
}

Task<std::shared_ptr<const LaunchResult>> LaunchResult::make(Trace launched, std::stop_token stop) {
  const TaskProgress progress{"Drawing the maps…"_t};
  co_yield progress;
  const auto result = std::make_shared<LaunchResult>(std::move(launched), Charts::onDemand, stop);
  Task<Done> charting = result->maps.chartAll(stop);
  while (charting.advance()) co_yield progress;
  charting.take();
  co_return result;
}

Record LaunchResult::placedIfIdle(Count number, const Record& record) const {
  if (!maps.idlePlaces || record.state() != ThreadState::idle) return record;
  return maps.idlePlaces->recordOf(trace, number).value_or(record);
}

std::optional<Record> LaunchResult::record(Count number, Count element) const {
  const std::optional<Record> helper =
      maps.idlePlaces && maps.idlePlaces->placesHelpers() ? maps.idlePlaces->recordOf(trace, number) : std::nullopt;
  if (helper && !trace.shape().contains({helper->x, helper->y})) return helper;
  const std::optional<Record> there = trace.recording->recordAt(trace, number, element);
  return there ? placedIfIdle(number, *there) : record(number);
}

std::optional<Record> LaunchResult::record(Count number) const {
  const std::scoped_lock lock(mutex_);
  const Count first = number / kRecordsPerPage * kRecordsPerPage;
  auto page = pages_.find(first);
  if (page == pages_.end()) {
    if (!failure_.empty()) return std::nullopt;
    if (pages_.size() == kMostPages) pages_.clear();
    try {
      std::vector<Record> scratch;
      const auto fetched =
          trace.recording->records(trace, first, std::min(kRecordsPerPage, trace.records - first), scratch);
      page = pages_.try_emplace(first, fetched.begin(), fetched.end()).first;
    } catch (const EngineFailure& lost) {
      failure_ = lost.message();
      return std::nullopt;
    }
  }
  return placedIfIdle(number, page->second[number - first]);
}

void LaunchResult::attempt(const std::function<void()>& ask) const {
  try {
    ask();
  } catch (const EngineFailure& lost) {
    const std::scoped_lock lock(mutex_);
    failure_ = lost.message();
  }
}

Phrase LaunchResult::failure() const {
  const std::scoped_lock lock(mutex_);
  return failure_;
}

}  // namespace gridlens
