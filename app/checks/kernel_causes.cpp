#include "app/checks/kernel_causes.h"

#include <algorithm>
#include <array>
#include <utility>

#include "app/base/text.h"
#include "app/model/guess/roles.h"
#include "app/model/kernel/launch.h"

namespace gridlens {
namespace {

using Axes = std::array<Count, 3>;

constexpr Count kThreadsSampled = 1 << 16;

Axes axesOf(Dim3 size) { return {size.x, size.y, size.z}; }
std::string axisName(int axis) { return {static_cast<char>('x' + axis)}; }

// How a kernel's first write to its output moves with each of its indices.
class WritePattern {
 public:
  explicit WritePattern(const Trace& trace)
      : trace_(trace),
        kernel_(*trace.kernel->signature),
        output_(trace.buffers[trace.output]),
        shape_(output_.shape),
        block_(axesOf(trace.block)),
        grid_(axesOf(trace.grid)) {
    Count distance = 1;
    for (int axis = 0; axis < 3; ++axis) byThread_[axis] = stepAlong(distance, block_[axis]);
    for (int axis = 0; axis < 3; ++axis) byBlock_[axis] = stepAlong(distance, grid_[axis]);
  }

  // From one thread to the next along an axis, within a block or across two.
  std::optional<Count> step(int axis) const { return block_[axis] > 1 ? byThread_[axis] : byBlock_[axis]; }
  bool rowsFollowY() const { return shape_.rows() > 1 && step(0) == shape_.channels && step(1).value_or(0) != 0; }

  Cause ignoredAxis() const {
    for (int axis = kernel_.axes; axis < 3; ++axis) {
      if (block_[axis] * grid_[axis] == 1) continue;
      return {
          "The launch has {0} threads along {1}, but the kernel never reads that axis, so they all do the same work."_t(
              block_[axis] * grid_[axis], axisName(axis)),
          block_[axis] > 1 ? Part::block : Part::grid};
    }
    return {};
  }

  Cause flatLaunch() const {
    if (kernel_.axes < 2 || block_[1] * grid_[1] > 1 || shape_.rows() == 1) return {};
    return {"The kernel reads y, but the launch has only one thread along it."_t, Part::block};
  }

  Cause ignoredThreadIdx() const {
    const IndexReads& reads = kernel_.reads;
    for (int axis = 0; axis < kernel_.axes && !reads.mayBeMore; ++axis) {
      if (block_[axis] == 1 || (reads.blockIdx >> axis & 1) == 0 || (reads.threadIdx >> axis & 1) != 0) continue;
      return {"The kernel never reads threadIdx.{0}, so a block's {1} threads along {0} do the same work."_t(
                  axisName(axis), block_[axis]),
              Part::coords};
    }
    return {};
  }

  Cause wrongStride() const {
    if (!rowsFollowY()) return {};
    const Count stride = std::abs(*step(1));
    if (stride % shape_.pitch == 0) {
      const Count slice = std::abs(step(2).value_or(0));
      if (shape_.depth == 1 || slice % (shape_.pitch * shape_.height) == 0) return {};
      return {"Slices start {0} elements apart, but a slice has {1}."_t(slice, shape_.pitch * shape_.height),
              Part::index};
    }
    const Phrase apart = "Rows start {0} elements apart, but a row has {1}."_t(stride, shape_.pitch);
    const Count pixels = stride / shape_.channels;
    if (pixels == shape_.height)
      return {apart.then("The stride is the height; it should be the width."_t), Part::index};
    if (pixels == block_[0]) return {apart.then("The stride is blockDim.x; it should be the width."_t), Part::index};
    if (pixels == block_[0] * grid_[0]) {
      return {apart.then("The stride is the width of the grid; it should be that of the data."_t), Part::index};
    }
    return {apart, Part::index};
  }

  // Blocks that overlap, or that leave gaps between them.
  Cause wrongBlockStep(bool overlap) const {
    for (int axis = 0; axis < 3; ++axis) {
      if (!byBlock_[axis]) continue;
      const Count apart = std::abs(*byBlock_[axis]);
      if (apart == 0 && overlap) {
        return {"The index does not depend on blockIdx.{0}, so those blocks write the same elements."_t(axisName(axis)),
                Part::coords};
      }
      // A kernel may take its rows from threadIdx.y and blockIdx.x.
      const int inner = apart % shape_.pitch == 0 && grid_[1] == 1 && rowsFollowY() ? 1 : axis;
      const Count span = std::abs(byThread_[inner].value_or(0)) * block_[inner];
      if (span == 0 || apart == span || (apart < span) != overlap) continue;
      return {
          "Along {0}, blocks start {1} {1|element|elements} apart, but the threads of one span {2}. Check blockIdx.{0} * blockDim.{3}."_t(
              axisName(axis), apart, span, axisName(inner)),
          Part::coords};
    }
    return {};
  }

  Cause shortGrid(const CoverageCounts& counts) const {
    const Point first = counts.missed.first;
    const bool flat = step(0) == shape_.channels && block_[1] * grid_[1] == 1 &&
                      first.y * shape_.pitch + first.x == block_[0] * grid_[0] * shape_.channels;
    const bool turned = step(1) == shape_.channels && step(0) == shape_.pitch;
    if (!flat && !turned && !rowsFollowY()) return {};
    Axes length{shape_.width / shape_.channels, shape_.height, shape_.depth};
    if (flat) length = {output_.count() / shape_.channels, 1, 1};
    if (turned) std::swap(length[0], length[1]);
    Phrase why;
    Count reached = shape_.channels;
    for (int axis = 0; axis < 3; ++axis) {
      const Count threads = block_[axis] * grid_[axis];
      reached *= std::min(threads, length[axis]);
      if (threads >= length[axis]) continue;
      why = why.then("Along {0}, {1} {1|block|blocks} of {2} {1|reaches|reach} {3} of {4}."_t(
          axisName(axis), grid_[axis], block_[axis], threads, length[axis]));
    }
    if (why.empty() || reached != counts.total - counts.missed.count || !isWritten(0)) return {};
    return {"The grid is short."_t.then(why), Part::grid};
  }

  Cause wrappedRows() const {
    const Count threads = block_[0] * grid_[0];
    const Count width = shape_.width / shape_.channels;
    if (!rowsFollowY() || threads <= width ||
        !firstWrite(width / block_[0] * volume(trace_.block) + width % block_[0])) {
      return {};
    }
    return {
        "Rows wrap: {0} threads run along x for a row of {1}, and the spare ones write into the next row. Check that x < width."_t(
            threads, width),
        Part::guard};
  }

  Cause sharedElement() const {
    if (step(0) != 0) return {};
    return {"Neighbouring threads write the same element. Let one of them write it, or use an atomic."_t, Part::write};
  }

  Cause onlyBorder(const CoverageCounts& counts) const {
    const Point inner{shape_.width / shape_.channels - 2, shape_.height == 1 ? 1 : shape_.height - 2};
    if (counts.missed.first != Point() || isWritten(shape_.elements() - 1) ||
        counts.total - counts.missed.count != inner.x * inner.y * shape_.channels) {
      return {};
    }
    return {"Only the border is missed. If the kernel means to leave it, pass --allow missed."_t, Part::guard};
  }

  // What is written is a rectangle in the corner, though the grid reaches further.
  Cause tightGuard(const CoverageCounts& counts) const {
    const Count written = counts.total - counts.missed.count;
    const Point first = counts.missed.first;
    const Count columns = first.y == 0 ? first.x : shape_.width;
    if (!rowsFollowY() || shape_.depth > 1 || columns == 0 || written % columns != 0) return {};
    const Point reached{columns / shape_.channels, written / columns};
    const Point whole{shape_.width / shape_.channels, shape_.height};
    if (reached.y > whole.y || !isWritten((reached.y - 1) * shape_.pitch + columns - 1) ||
        block_[0] * grid_[0] < whole.x || block_[1] * grid_[1] < whole.y) {
      return {};
    }
    const bool swapped = whole.x != whole.y && reached.x == reached.y && reached.x == std::min(whole.x, whole.y);
    return {"Only {0} of {1} is written, though the grid is large enough."_t(sizeText(reached.x, reached.y),
                                                                             sizeText(whole.x, whole.y))
                .then(swapped ? "The guard may have width and height swapped."_t : "Check the guard."_t),
            Part::guard};
  }

 private:
  bool isWritten(Count element) const {
    return (trace_.recording->marks(trace_, {trace_.output}).get()[element] & kWritten) != 0;
  }

  // Each block is run again only once.
  std::optional<Count> firstWrite(Count thread) const {
    const Count block = thread / trace_.threadsPerBlock();
    std::vector<std::optional<Count>>& known = firstWrites_[block];
    if (known.empty()) {
      const auto accesses = trace_.kernel->result.accesses->ofBlock(block);
      for (const std::vector<ptx::Access>& made : accesses->ofThread) {
        const auto store = std::ranges::find_if(made, [&](const ptx::Access& access) {
          return access.buffer == trace_.output && access.kind == ptx::AccessKind::store;
        });
        known.push_back(store == made.end() ? std::nullopt : std::optional(output_.elementsOf(*store).first));
      }
    }
    return known[thread % trace_.threadsPerBlock()];
  }

  // The step, if the first few pairs of writing neighbours agree on it. Moves `distance`, in ids, on to the next axis.
  std::optional<Count> stepAlong(Count& distance, Count length) const {
    constexpr int kPairs = 4;
    std::optional<Count> step;
    const Count apart = std::exchange(distance, distance * length);
    for (Count id = 0, pairs = 0; id < std::min(kThreadsSampled, trace_.threads - apart) && pairs < kPairs; ++id) {
      const std::optional<Count> from = id / apart % length + 1 < length ? firstWrite(id) : std::nullopt;
      const std::optional<Count> to = from ? firstWrite(id + apart) : std::nullopt;
      if (!to) continue;
      if (pairs++ > 0 && step != *to - *from) return std::nullopt;
      step = *to - *from;
    }
    return step;
  }

  const Trace& trace_;
  const Signature& kernel_;
  const Buffer& output_;
  const BufferShape& shape_;
  Axes block_;
  Axes grid_;
  mutable std::map<Count, std::vector<std::optional<Count>>> firstWrites_;  // by block
  std::array<std::optional<Count>, 3> byThread_;
  std::array<std::optional<Count>, 3> byBlock_;
};

Cause guessedSize(const Trace& trace, const Buffer& buffer) {
  if (!buffer.sizeInferred) return {};
  if (!takesSize(rolesOf(*trace.kernel->signature))) {
    return {"The kernel takes no size, so gridlens assumes {0}. If its source says otherwise, set --size."_t(
        sizeText(trace.kernel->binding.extent.x, trace.kernel->binding.extent.y))};
  }
  return {"The size of {0} is a guess; if it is wrong, set it with --buffer."_t(buffer.name)};
}

// The name of the argument that holds this length, or else the number.
std::string nameOfLength(const KernelLaunch& kernel, Count length) {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < kernel.binding.parameters.size(); ++i) {
    const Parameter& parameter = kernel.signature->parameters[i];
    if (!parameter.isPointer && parseInteger(kernel.binding.parameters[i].value) == length)
      names.push_back(parameter.name);
  }
  return names.size() == 1 ? names.front() : std::to_string(length);
}

// If the thread's usual global index lies beyond the data. `element` is where it has left the buffer.
Cause missingGuard(const Trace& trace, Count id, const Buffer& buffer, Count element) {
  const Binding& binding = trace.kernel->binding;
  const Axes block = axesOf(unflatten(id / volume(binding.block), binding.grid));
  const Axes thread = axesOf(unflatten(id % volume(binding.block), binding.block));
  const bool isList = trace.kernel->signature->axes == 1;
  Axes length{binding.work.x, binding.work.y, binding.work.z};
  if (isList) length[1] = length[2] = INT64_MAX;
  for (int axis = 0; axis < 3; ++axis) {
    const Count index = block[axis] * axesOf(binding.block)[axis] + thread[axis];
    if (isList && axis == 0 && index == element) length[0] = buffer.count();
    // A length of 1 is that of a total, or of an axis that a program's buffer was not seen to have.
    if (index < length[axis] || (length[axis] == 1 && trace.scene.isProgram())) continue;
    return {"No guard stops a thread that lies beyond the data."_t.then("Its {0} is {1}: check that {0} < {2}."_t(
                isList ? "i" : axisName(axis), index, nameOfLength(*trace.kernel, length[axis]))),
            Part::guard};
  }
  return {};
}

}  // namespace

Cause whyMissed(const Trace& trace, const CoverageCounts& counts) {
  const Buffer& output = trace.buffers[trace.output];
  if (counts.partly.count > 0) {
    return {
        "In {0} of them, only some of the {1} bytes are written."_t(grouped(counts.partly.count), output.type.bytes),
        Part::write};
  }
  if (counts.missed.count == counts.total) {
    return {"Nothing is written to {0}. Check the arguments, and that it is the output."_t(output.name)};
  }
  const WritePattern pattern(trace);
  return pattern.wrongStride()
      .orElse(pattern.wrongBlockStep(true))
      .orElse(pattern.shortGrid(counts))
      .orElse(pattern.flatLaunch())
      .orElse(pattern.ignoredThreadIdx())
      .orElse(pattern.onlyBorder(counts))
      .orElse(pattern.wrongBlockStep(false))
      .orElse(takesSize(rolesOf(*trace.kernel->signature)) ? pattern.tightGuard(counts) : Cause())
      .orElse(guessedSize(trace, output));
}

Cause whyShared(const Trace& trace) {
  const WritePattern pattern(trace);
  return pattern.ignoredAxis()
      .orElse(pattern.ignoredThreadIdx())
      .orElse(pattern.wrongStride())
      .orElse(pattern.sharedElement())
      .orElse(pattern.wrongBlockStep(true))
      .orElse(pattern.wrappedRows());
}

Cause whyOutside(const Trace& trace, Count thread, const ptx::Access& access) {
  const Buffer& buffer = trace.buffers[access.buffer];
  Cause cause = access.buffer == trace.output ? WritePattern(trace).wrongStride() : Cause();
  const Count index = buffer.elementsOf(access).first;
  constexpr Count kUnsignedRange = Count{1} << 32;
  if (const Count meant = index - kUnsignedRange; meant < 0 && -meant <= buffer.count()) {
    return {"The index is unsigned, so {0} has wrapped round. Check it before you subtract."_t(meant), Part::guard};
  }
  const auto isNear = [&](const ptx::Access& other) {
    return other.buffer == access.buffer && other.performed &&
           std::abs(buffer.elementsOf(other).first - index) <= 8 * buffer.shape.pitch;
  };
  if (const Cause unguarded = missingGuard(trace, thread, buffer, index); !unguarded.why.empty()) {
    cause = cause.orElse(unguarded);
  } else if (access.kind == ptx::AccessKind::load && std::ranges::any_of(trace.accessesOf(thread), isNear)) {
    cause = cause.orElse(
        {"A thread reads its neighbours, and at the edge some do not exist. Check or clamp each one."_t, Part::guard});
  }
  if (index >= 0) cause.why = cause.why.then(guessedSize(trace, buffer).why);
  return cause;
}

}  // namespace gridlens
