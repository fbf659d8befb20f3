#include "app/model/guess/made_up_fill.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "app/base/parallel.h"

namespace gridlens {
namespace {

ValueRange rangeFor(const Component& part, const MadeUpValues& values) {
  if (part.kind == NumberKind::floating) return values.reals;
  if (part.kind == NumberKind::boolean) return {0, 1};
  const bool isSigned = part.kind == NumberKind::signedInteger;
  const double end = std::ldexp(1, 8 * part.bytes - (isSigned ? 1 : 0));
  const auto fitted = [&](double value) { return std::clamp(value, isSigned ? -end : 0, end - 1); };
  return {fitted(values.integers.low), fitted(values.integers.high), 1, values.integers.skipsZero};
}

// Steps of this length visit each of `count` places once, in a mixed order.
Count strideThrough(Count count) {
  Count stride = count * 5 / 13 + 1;
  while (std::gcd(stride, count) != 1) ++stride;
  return stride;
}

// The values of one number of each element. They are worked out as levels: whole multiples of the range's step.
class ValueSequence {
 public:
  ValueSequence(const Buffer& buffer, const Component& part, int seed)
      : count_(buffer.count()),
        seed_(static_cast<std::uint64_t>(seed) << 16 | static_cast<std::uint64_t>(part.offset)),
        arrangement_(buffer.madeUp->arrangement),
        isReal_(part.kind == NumberKind::floating) {
    const ValueRange range = rangeFor(part, *buffer.madeUp);
    step_ = range.step;
    skipsZero_ = range.skipsZero && arrangement_ != Arrangement::permutation;
    low_ = std::llround(range.low / step_);
    high_ = std::llround(range.high / step_);
    if (arrangement_ == Arrangement::largestFirst && low_ < 0) {
      high_ = -1;
    } else if (arrangement_ == Arrangement::largestFirst || arrangement_ == Arrangement::largestLast) {
      low_ = std::clamp<Count>(1, low_, high_);
    }
    stride_ = strideThrough(arrangement_ == Arrangement::permutation ? count_ : levels());
  }

  double at(Count i) const {
    const Count level = levelAt(i);
    return static_cast<double>(level == 0 && skipsZero_ ? 1 : level) * step_;
  }

 private:
  Count levels() const { return high_ - low_ + 1; }

  // From 0 to below `end`. Each `draw` is independent of the others.
  Count noise(Count i, std::uint64_t draw, Count end) const {
    std::uint64_t bits = (static_cast<std::uint64_t>(i) * 4 + draw + (seed_ << 36) + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return static_cast<Count>(bits >> 24) % end;
  }

  Count levelAt(Count i) const {
    switch (arrangement_) {
      case Arrangement::permutation: return isReal_ ? scattered(i) : (i * stride_ + noise(0, 0, count_)) % count_;
      case Arrangement::largestFirst: return betweenPeaks(i, high_, low_);
      case Arrangement::largestLast: return betweenPeaks(i, low_, high_);
      default: return scattered(i);
    }
  }

  // The outer levels are rare, so that each block or row has a maximum of its own.
  Count betweenPeaks(Count i, Count first, Count last) const {
    if (i == 0 || i == count_ - 1) return i == 0 ? first : last;
    if (levels() < 4) return low_ + noise(i, 0, levels());
    return low_ + 1 + (noise(i, 0, levels() - 2) + noise(i, 1, levels() - 1)) / 2;
  }

  Count scattered(Count i) const {
    // Both ends are far from 0, so that a sum misses either.
    if (i == 0 || i == count_ - 1) return high_ - noise(i, 0, levels() / 4 + 1);
    // Every level occurs if there is room, which tells < from <= wherever the limit lies.
    if (i <= levels() && 2 * count_ >= 3 * levels()) return low_ + (i * stride_ + noise(0, 1, levels())) % levels();
    // A short buffer still gets those that matter most.
    if (i <= 3) return notableLevel(i + static_cast<Count>(seed_ + (seed_ >> 16)), 3);
    if (arrangement_ == Arrangement::withRunsOfOneSign && low_ < 0) {
      const Count eighth = i * 8 / count_;
      if (eighth == 5) return -1 - noise(i, 0, -low_);
      if (eighth == 6) return 1 + noise(i, 0, high_);
    }
    const bool repeatsNeighbour = noise(i, 2, 16) == 0;
    return drawnLevel(repeatsNeighbour ? i - 1 : i);
  }

  Count drawnLevel(Count i) const {
    if (noise(i, 3, 16) == 0) return notableLevel(noise(i, 1, 4), isReal_ ? 1 : 4);
    return low_ + noise(i, 0, levels());
  }

  // Picks among the first `choices` of these: 0, the two limits, and the usual threshold of a byte.
  Count notableLevel(Count which, Count choices) const {
    const Count notable[] = {0, low_, high_, (high_ + 1) / 2};
    return std::clamp(notable[which % choices], low_, high_);
  }

  Count count_;
  std::uint64_t seed_;
  Arrangement arrangement_;
  bool isReal_;
  bool skipsZero_ = false;
  double step_ = 1;
  Count low_ = 0;
  Count high_ = 0;
  Count stride_ = 1;
};

}  // namespace

void fillMadeUp(const Buffer& buffer, int seed, std::uint8_t* bytes) {
  for (const Component& part : buffer.type.components) {
    const ValueSequence values(buffer, part, seed);
    parallelFor(buffer.count(), 1 << 16, [&](Count begin, Count end) {
      for (Count i = begin; i < end; ++i) part.write(bytes + i * buffer.type.bytes, values.at(i));
    });
  }
}

}  // namespace gridlens
