#include "app/model/kernel/comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "app/base/parallel.h"
#include "app/base/text.h"
#include "app/model/kernel/launch.h"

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

// Compares one number of each element.
class Judge {
 public:
  Judge(const Buffer& expected, const Component& number, std::optional<double> chosen)
      : part(number),
        tolerance(chosen.value_or(number.bytes == 2 ? kHalfTolerance : kUsualTolerance)),
        usualSize_(isFloat() ? usualSize(expected, number) : 0) {}

  bool isFloat() const { return part.kind == NumberKind::floating; }
  bool accepts(const std::uint8_t* expected, const std::uint8_t* actual) const {
    if (std::memcmp(expected + part.offset, actual + part.offset, part.bytes) == 0) return true;
    const double right = part.read(expected);
    const double error = std::abs(part.read(actual) - right);
    if (!isFloat()) return tolerance >= 1 && error <= tolerance;
    if (!std::isfinite(right)) return std::isnan(right) && std::isnan(part.read(actual));
    return error <= tolerance * std::max(std::abs(right), usualSize_);
  }
  // A float as it would be typed: 0.1, not 0.10000000149.
  double shown(const std::uint8_t* element) const {
    const double value = part.read(element);
    return isFloat() && part.bytes < 8 ? parseDecimal(fmt::to_string(static_cast<float>(value))).value_or(value)
                                       : value;
  }

  Component part;
  double tolerance;

 private:
  double usualSize_;
};

}  // namespace

Trace compared(Trace trace, Trace reference, const std::stop_token& stop) {
  if (!trace.kernel->result.complete) return trace;
  Comparison comparison{reference.kernel->program->sources.front().name(),
                        std::make_shared<const Trace>(std::move(reference))};
  const Buffer& expected = comparison.expected();
  const BufferShape& shape = expected.shape;
  std::vector<Judge> judges;
  for (const Component& part : expected.type.components) {
    const Judge& judge = judges.emplace_back(expected, part, trace.scene.kernel.tolerance);
    if (judge.isFloat() || judge.tolerance >= 1) comparison.tolerance = judge.tolerance;
  }
  const std::uint8_t* values = trace.buffers[trace.output].values.get();
  if (!values) return trace;
  const std::shared_ptr<const std::uint8_t> marks = trace.recording->marks(trace, {trace.output});
  comparison.isWrong.resize(expected.count());
  for (Count y = 0; y < shape.rows(); ++y) {
    throwIfStopped(stop);
    for (Count x = 0; x < shape.width; ++x) {
      const Count element = shape.elementAt({x, y});
      const std::uint8_t* right = expected.values.get() + element * expected.type.bytes;
      const std::uint8_t* own = values + element * expected.type.bytes;
      const auto judge = std::ranges::find_if(judges, [&](const Judge& each) { return !each.accepts(right, own); });
      if (judge == judges.end()) continue;
      if (comparison.differing++ == 0) comparison.first = {{x, y}, judge->shown(right), judge->shown(own)};
      if ((marks.get()[element] & kWritten) == 0) continue;
      if (comparison.wrong.count++ == 0) comparison.wrong.first = {x, y};
      comparison.isWrong[element] = true;
    }
  }
  KernelLaunch launch = *trace.kernel;
  launch.comparison = std::make_shared<const Comparison>(std::move(comparison));
  trace.kernel = std::make_shared<const KernelLaunch>(std::move(launch));
  return trace;
}

const Comparison* shownComparison(const Trace& trace) {
  return trace.kernel && trace.shown == Projection{trace.output} ? trace.kernel->comparison.get() : nullptr;
}

std::optional<Finding> wrongValue(const Trace& trace) {
  const Comparison* comparison = trace.kernel->comparison.get();
  if (!comparison || !comparison->first) return std::nullopt;
  const auto& [at, expected, actual] = *comparison->first;
  const Buffer& buffer = trace.buffers[trace.output];
  Finding finding{
      FindingCode::wrongValue,
      "{0} {0|element|elements} of {1} {0|differs|differ} from the reference"_t(grouped(comparison->differing),
                                                                                buffer.name),
      "The first is {0}[{1}], at {2}."_t(buffer.name, buffer.shape.elementAt(at), positionText(buffer.shape, at))
          .then("It is {0}, and {1} gives {2}."_t(fmt::to_string(actual), comparison->referenceName,
                                                  fmt::to_string(expected)))};
  if (shownComparison(trace)) finding.firstPixel = at;
  if (const auto& store = trace.kernel->observed->coverage.at({trace.output}).firstStore()) {
    finding.lines = {static_cast<int>(store->line)};
    finding.where =
        finding.where.then("The kernel writes {0} at {1}."_t(buffer.name, trace.kernel->lineText(store->line)));
  }
  return finding;
}

Phrase valuesNote(const Trace& trace) {
  const Comparison* comparison = trace.kernel->comparison.get();
  if (!comparison) return "Values are not checked."_t;
  const std::string& output = trace.buffers[trace.output].name;
  if (!comparison->tolerance) return "{0} was compared with that of {1}."_t(output, comparison->referenceName);
  return "{0} was compared with that of {1}, to within {2}."_t(output, comparison->referenceName,
                                                               fmt::to_string(*comparison->tolerance));
}

}  // namespace gridlens
