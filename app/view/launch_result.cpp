#include "app/view/launch_result.h"

#include <atomic>

#include "app/base/error.h"
#include "app/base/task.h"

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

LaunchResult::LaunchResult(Trace launched, const std::stop_token& stop)
    : serial(nextSerial(launched)),
      trace(std::move(launched)),
      analysis(analyse(trace, stop)),
      maps(makeMaps(trace, stop).finish()) {}

LaunchResult::LaunchResult(std::size_t number, Trace launched, Analysis judged, Maps made)
    : serial(number), trace(std::move(launched)), analysis(std::move(judged)), maps(std::move(made)) {}

Task<std::shared_ptr<const LaunchResult>> LaunchResult::make(Trace launched, std::stop_token stop) {
  const std::size_t number = nextSerial(launched);
  const TaskProgress progress{"Drawing the maps…"_t};
  co_yield progress;
  Analysis judged = analyse(launched, stop);
  Task<Maps> mapping = makeMaps(launched, stop);
  while (mapping.advance()) co_yield progress;
  Maps made = mapping.take();
  co_return std::shared_ptr<const LaunchResult>(
      new LaunchResult(number, std::move(launched), std::move(judged), std::move(made)));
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
  return page->second[number - first];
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
