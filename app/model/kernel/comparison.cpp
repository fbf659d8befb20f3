#include "app/model/kernel/comparison.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/base/parallel.h"
#include "app/base/text.h"
#include "app/model/kernel/launch.h"
#include "app/model/kernel/value_judge.h"

namespace gridlens {

Trace compared(Trace trace, Trace reference, const std::stop_token& stop) {
  if (!trace.kernel->result.complete) return trace;
  Comparison comparison{reference.kernel->program->sources.front().name(),
                        std::make_shared<const Trace>(std::move(reference))};
  const Buffer& expected = comparison.expected();
  const BufferShape& shape = expected.shape;
  const std::vector<ValueJudge> judges = judgesOf(expected, trace.scene.kernel.tolerance);
  for (const ValueJudge& judge : judges) {
    if (judge.tolerance()) comparison.tolerance = judge.tolerance();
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
      const auto judge =
          std::ranges::find_if(judges, [&](const ValueJudge& each) { return !each.accepts(right, own); });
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
  if (!comparison && trace.provenance.onGpu) return "Values are compared only with the CPU's."_t;
  if (!comparison) return "Values are not checked."_t;
  const std::string& output = trace.buffers[trace.output].name;
  if (!comparison->tolerance) return "{0} was compared with that of {1}."_t(output, comparison->referenceName);
  return "{0} was compared with that of {1}, to within {2}."_t(output, comparison->referenceName,
                                                               fmt::to_string(*comparison->tolerance));
}

}  // namespace gridlens
