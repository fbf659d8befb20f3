#include "app/device/run_check.h"

#include <algorithm>
#include <cstring>

#include "app/base/text.h"
#include "app/ptx/checks/checks.h"

namespace gridlens {

int PastLaunch::numberOf(const Region& region) const {
  return static_cast<int>(std::ranges::find(input.regions, region.address, &Region::address) - input.regions.begin());
}

void PastLaunch::sign(Finding& finding) const {
  finding.where = finding.where.then("{0} is launched at {1}."_t(excerpt(name()), place().text()));
  finding.launch = number;
}

PastLaunch LaunchEvent::asItStarted() const {
  PastLaunch before = *launch;
  for (std::size_t i = 0; i < used.size(); ++i) {
    Region region = *before.input.regions[i];
    static_cast<ptx::Allocation&>(region) = trace.kernel->result.accesses->input().allocations[used[i].allocation];
    if (const auto& checks = trace.kernel->observed->checks;
        checks && checks->unwritten.inGlobal.contains(used[i].allocation)) {
      region.written = region.copy().written;
      for (const ByteRange& range : rangesIn(checks->unwritten.inGlobal.at(used[i].allocation), {0, region.size}))
        region.written->remove(range.begin, range.size());
    }
    before.input.regions[i] = std::make_shared<const Region>(std::move(region));
  }
  return before;
}

bool LaunchEvent::changed(const Used& memory, const ByteRanges& bytes) const {
  const ptx::Device& before = trace.kernel->result.accesses->input();
  return differ(before.allocations[memory.allocation].data.get(), 0, *memory.region, bytes);
}

bool differ(const std::uint8_t* before, Count start, const Region& region, const ByteRanges& bytes) {
  return std::ranges::any_of(bytes, [&](const ByteRange& range) {
    return std::memcmp(before + (range.begin - start), region.data.get() + range.begin, range.size()) != 0;
  });
}

Phrase unorderedUses(Count element, const OneUse& earlier, const OneUse& later) {
  const auto side = [](const OneUse& each) {
    const Phrase verb = each.touch == Footprint::read    ? "reads"_t
                        : each.touch == Footprint::write ? "writes"_t
                                                         : "updates"_t;
    return "{0} at {1} {2} it"_t(each.work, each.place.text(), verb);
  };
  return "Nothing orders two uses of element {0}: {1}, and {2}."_t(element, side(earlier), side(later));
}

}  // namespace gridlens
