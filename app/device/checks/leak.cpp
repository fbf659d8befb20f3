// One call, run several times, that still holds several allocations at exit.

#include "app/base/text.h"
#include "app/device/state.h"

namespace gridlens {
namespace {

class LeakCheck final : public RunCheck {
 public:
  explicit LeakCheck(DeviceState& device) : device_(device) {}

  void allocated(LiveRegion& region) override {
    if (device_.place().line > 0) callOf_[region.address] = {device_.call.site.lines, device_.call.site.address};
  }

  void released(LiveRegion& region) override { callOf_.erase(region.address); }

  void ended(std::optional<int> exitCode) override {
    if (exitCode != 0) return;  // it has given up half way
    std::map<Caller, std::vector<const Region*>> held;
    for (const auto& [address, caller] : callOf_) held[caller].push_back(device_.heap.find(address));
    for (const auto& [caller, regions] : held) {
      if (regions.size() < 2) continue;
      Count bytes = 0;
      for (const Region* region : regions) bytes += region->size;
      const FileLine& place = regions.front()->place;
      device_.journal.report(
          {FindingCode::leak, "{0} is allocated again and again, and not freed"_t(regions.front()->title()),
           "At exit, the call at {0} still holds {1} allocations, of {2} bytes in all."_t(
               place.text(), grouped(std::ssize(regions)), grouped(bytes)),
           "Free each one when it has served, or allocate once and use it again."_t},
          {place});
    }
  }

 private:
  // With its whole stack, so that a helper which allocates for several callers is not one call.
  using Caller = std::pair<std::vector<FileLine>, Word>;

  DeviceState& device_;
  std::map<Word, Caller> callOf_;  // by region
};

}  // namespace

std::unique_ptr<RunCheck> run_checks::leak(DeviceState& device) { return std::make_unique<LeakCheck>(device); }

}  // namespace gridlens
