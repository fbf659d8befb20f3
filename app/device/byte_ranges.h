#pragma once

#include <optional>
#include <vector>

#include "app/model/image.h"
#include "app/ptx/byte_set.h"

namespace gridlens {

struct ByteRange {
  Count begin = INT64_MAX;
  Count end = 0;

  bool empty() const { return begin >= end; }
  Count size() const { return empty() ? 0 : end - begin; }
  bool covers(const ByteRange& other) const { return begin <= other.begin && other.end <= end; }
  void merge(const ByteRange& other) { *this = {std::min(begin, other.begin), std::max(end, other.end)}; }
  friend bool operator==(const ByteRange&, const ByteRange&) = default;
};

// In rising order, and apart.
using ByteRanges = std::vector<ByteRange>;

// From the first byte to the last.
ByteRange hullOf(const ByteRanges& ranges);
Count bytesIn(const ByteRanges& ranges);
ByteRanges rangesIn(const ptx::ByteSet& set, ByteRange within);
ByteRanges overlapOf(const ByteRanges& first, const ByteRanges& second);
ByteRanges without(const ByteRanges& ranges, const ByteRanges& removed);

}  // namespace gridlens
