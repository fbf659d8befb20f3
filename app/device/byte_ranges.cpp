#include "app/device/byte_ranges.h"

#include <algorithm>

namespace gridlens {

ByteRange hullOf(const ByteRanges& ranges) {
  return ranges.empty() ? ByteRange() : ByteRange{ranges.front().begin, ranges.back().end};
}

Count bytesIn(const ByteRanges& ranges) {
  Count bytes = 0;
  for (const ByteRange& range : ranges) bytes += range.size();
  return bytes;
}

ByteRanges rangesIn(const ptx::ByteSet& set, ByteRange within) {
  ByteRanges ranges;
  for (Count at = within.begin; at < within.end;) {
    const Count begin = set.firstPresent(at, within.end - at);
    at = set.firstMissing(begin, within.end - begin);
    if (begin < at) ranges.push_back({begin, at});
  }
  return ranges;
}

ByteRanges overlapOf(const ByteRanges& first, const ByteRanges& second) {
  if (first.size() > second.size()) return overlapOf(second, first);
  ByteRanges overlap;
  for (const ByteRange& range : first) {
    auto other = std::ranges::upper_bound(second, range.begin, {}, &ByteRange::end);
    for (; other != second.end() && other->begin < range.end; ++other) {
      overlap.push_back({std::max(range.begin, other->begin), std::min(range.end, other->end)});
    }
  }
  return overlap;
}

ByteRanges without(const ByteRanges& ranges, const ByteRanges& removed) {
  ByteRanges rest;
  Count at = 0;
  for (const ByteRange& range : removed) {
    if (at < range.begin) rest.push_back({at, range.begin});
    at = range.end;
  }
  rest.push_back({at, INT64_MAX});
  return overlapOf(ranges, rest);
}

}  // namespace gridlens
