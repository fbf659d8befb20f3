#pragma once

#include "app/model/buffer.h"

namespace gridlens {

// Says whether one number of each element is close enough to that of an expected buffer.
class ValueJudge {
 public:
  ValueJudge(const Buffer& expected, const Component& number, std::optional<double> chosenTolerance);

  bool accepts(const std::uint8_t* expected, const std::uint8_t* actual) const;
  // A float as it would be typed: 0.1, not 0.10000000149.
  double shown(const std::uint8_t* element) const;
  // None where the numbers must be equal.
  std::optional<double> tolerance() const;

 private:
  bool isFloat() const { return part_.kind == NumberKind::floating; }

  Component part_;
  double tolerance_;
  double usualSize_;
};

// One for each number of an element.
std::vector<ValueJudge> judgesOf(const Buffer& expected, std::optional<double> chosenTolerance);

}  // namespace gridlens
