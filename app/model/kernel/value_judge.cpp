#include "app/model/kernel/value_judge.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "app/base/text.h"

namespace gridlens {
namespace {

constexpr double kUsualTolerance = 1e-4;
constexpr double kHalfTolerance = 2e-3;  // two steps of a half
constexpr std::size_t kSizesSampled = 1 << 16;

// A sum that cancels to nearly 0 keeps the error of its terms, so errors count against the usual size of a result too.
double usualSize(const Buffer& buffer, const Component& part) {
  std::vector<double> sizes;
  for (Count i = 0; i < buffer.count() && sizes.size() < kSizesSampled; ++i) {
    const double size = std::abs(part.read(buffer.values.get() + i * buffer.type.bytes));
    if (size > 0 && std::isfinite(size)) sizes.push_back(size);
  }
  if (sizes.empty()) return 1;
  const auto median = sizes.begin() + (std::ssize(sizes) - 1) / 2;
  std::ranges::nth_element(sizes, median);
  return *median;
}

}  // namespace

ValueJudge::ValueJudge(const Buffer& expected, const Component& number, std::optional<double> chosenTolerance)
    : part_(number),
      tolerance_(chosenTolerance.value_or(number.bytes == 2 ? kHalfTolerance : kUsualTolerance)),
      usualSize_(isFloat() ? usualSize(expected, number) : 0) {}

bool ValueJudge::accepts(const std::uint8_t* expected, const std::uint8_t* actual) const {
  if (std::memcmp(expected + part_.offset, actual + part_.offset, part_.bytes) == 0) return true;
  const double right = part_.read(expected);
  const double error = std::abs(part_.read(actual) - right);
  if (!isFloat()) return tolerance_ >= 1 && error <= tolerance_;
  if (!std::isfinite(right)) return std::isnan(right) && std::isnan(part_.read(actual));
  return error <= tolerance_ * std::max(std::abs(right), usualSize_);
}

double ValueJudge::shown(const std::uint8_t* element) const {
  const double value = part_.read(element);
  return isFloat() && part_.bytes < 8 ? parseDecimal(fmt::to_string(static_cast<float>(value))).value_or(value) : value;
}

std::optional<double> ValueJudge::tolerance() const {
  return isFloat() || tolerance_ >= 1 ? std::optional(tolerance_) : std::nullopt;
}

std::vector<ValueJudge> judgesOf(const Buffer& expected, std::optional<double> chosenTolerance) {
  std::vector<ValueJudge> judges;
  judges.reserve(expected.type.components.size());
  for (const Component& part : expected.type.components) judges.emplace_back(expected, part, chosenTolerance);
  return judges;
}

}  // namespace gridlens
