#include "app/model/kernel/comparison.h"

#include <fmt/format.h>

#include <cstring>

#include "app/base/parallel.h"
#include "app/model/kernel/launch.h"
#include "app/model/kernel/value_judge.h"

namespace gridlens {
namespace {

// Judges the elements of one buffer against those that the reference has left in its own.
class BufferJudge {
 public:
  // `reference` is needed only for a buffer whose contents were made up.
  BufferJudge(const Buffer& expected, const Trace* reference, std::optional<double> tolerance)
      : expected_(expected), reference_(reference), judges_(judgesOf(expected, tolerance)) {}

  // With the first of the element's numbers that differs.
  std::optional<Mismatch> mismatchAt(Point at, const std::uint8_t* values) {
    const Count offset = expected_.shape.elementAt(at) * expected_.type.bytes;
    const std::uint8_t* right = expected_.values.get() + offset;
    for (std::size_t i = 0; i < judges_.size(); ++i) {
      if (judges_[i].accepts(right, values + offset)) continue;
      const Component& part = expected_.type.components[i];
      if (part.read(values + offset) == 0 && isLeftAlone(part, offset)) continue;
      return Mismatch{at, judges_[i].shown(right), judges_[i].shown(values + offset)};
    }
    return std::nullopt;
  }

 private:
  // A reference that writes only part of an output may count on the host to have cleared the rest.
  bool isLeftAlone(const Component& part, Count offset) {
    if (!expected_.madeUp || expected_.contents != Contents::zeros) return false;
    if (before_.empty())
      before_ = bytesBeforeLaunch(*reference_, static_cast<int>(&expected_ - reference_->buffers.data()));
    return part.read(&before_[offset]) == part.read(expected_.values.get() + offset);
  }

  const Buffer& expected_;
  const Trace* reference_;
  std::vector<ValueJudge> judges_;
  std::vector<std::uint8_t> before_;
};

void compareBuffer(const Trace& trace, int own, const Buffer& expected, const Trace* reference, Comparison& comparison,
                   const std::stop_token& stop) {
  BufferJudge judge(expected, reference, trace.scene.checks.tolerance);
  const BufferShape& shape = expected.shape;
  const auto marks = own == trace.output ? trace.recording->marks(trace, {own}) : nullptr;
  for (Count y = 0; y < shape.rows(); ++y) {
    throwIfStopped(stop);
    for (Count x = 0; x < shape.width; ++x) {
      const std::optional<Mismatch> mismatch = judge.mismatchAt({x, y}, trace.buffers[own].values.get());
      if (!mismatch) continue;
      comparison.buffer = own;
      if (comparison.differing++ == 0) comparison.first = mismatch;
      const Count element = shape.elementAt({x, y});
      if (!marks || (marks.get()[element] & kWritten) == 0) continue;
      if (comparison.wrong.count++ == 0) comparison.wrong.first = {x, y};
      comparison.isWrong[element] = true;
    }
  }
}

// The parameters' buffers go by position. The __device__ variables are each kernel's own affair.
void compareOtherBuffers(const Trace& trace, const Trace& reference, Comparison& comparison,
                         const std::stop_token& stop) {
  for (std::size_t i = 0; i < trace.kernel->binding.parameters.size() && !comparison.first; ++i) {
    const int own = trace.kernel->binding.parameters[i].buffer;
    const int theirs = reference.kernel->binding.parameters[i].buffer;
    if (own < 0 || theirs < 0 || own == trace.output) continue;
    const Buffer& buffer = trace.buffers[own];
    const std::uint8_t* expected = reference.buffers[theirs].values.get();
    if (!buffer.values || !expected || std::memcmp(buffer.values.get(), expected, buffer.bytes()) == 0) continue;
    compareBuffer(trace, own, reference.buffers[theirs], &reference, comparison, stop);
  }
}

Trace withComparison(Trace trace, const Phrase& referenceName, const Buffer& expected, const Trace* reference,
                     const std::stop_token& stop) {
  if (!trace.kernel->result.complete || !trace.buffers[trace.output].values) return trace;
  Comparison comparison{referenceName, expected};
  for (const ValueJudge& judge : judgesOf(expected, trace.scene.checks.tolerance)) {
    if (judge.tolerance()) comparison.tolerance = judge.tolerance();
  }
  comparison.isWrong.resize(expected.count());
  compareBuffer(trace, trace.output, expected, reference, comparison, stop);
  if (reference) compareOtherBuffers(trace, *reference, comparison, stop);
  KernelLaunch launch = *trace.kernel;
  launch.comparison = std::make_shared<const Comparison>(std::move(comparison));
  trace.kernel = std::make_shared<const KernelLaunch>(std::move(launch));
  return trace;
}

}  // namespace

Trace compared(Trace trace, const Trace& reference, const std::stop_token& stop) {
  return withComparison(std::move(trace), reference.kernel->program->sources.front().name(),
                        reference.buffers[reference.output], &reference, stop);
}

Trace compared(Trace trace, const Phrase& referenceName, const Buffer& expected, const std::stop_token& stop) {
  return withComparison(std::move(trace), referenceName, expected, nullptr, stop);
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
