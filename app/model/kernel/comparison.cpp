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
  const std::vector<ValueJudge> judges = judgesOf(expected, trace.scene.checks.tolerance);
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
