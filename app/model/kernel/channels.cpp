#include "app/model/kernel/channels.h"

#include <algorithm>
#include <set>

namespace gridlens {
namespace {

constexpr Count kNeighboursSampled = 1 << 14;

std::set<Count> elementsTouched(const KernelRun& run, Count thread, int buffer) {
  std::set<Count> elements;
  for (const ptx::Access& access : run.outcome.accessesOf(thread)) {
    if (access.buffer == buffer) elements.insert(run.elementsOf(access).first);
  }
  return elements;
}

// From a thread that touches three elements in a row to its neighbour's three. 0 if the first threads show no such
// step.
Count pixelStep(const KernelRun& run, int buffer) {
  for (Count id = 0; id + 1 < std::min(kNeighboursSampled, run.outcome.threads); ++id) {
    const std::set<Count> own = elementsTouched(run, id, buffer);
    if (own.empty()) continue;
    const std::set<Count> next = elementsTouched(run, id + 1, buffer);
    const bool inRow = own.contains(*own.begin() + 1) && own.contains(*own.begin() + 2);
    return inRow && !next.empty() ? *next.rbegin() - *own.rbegin() : 0;
  }
  return 0;
}

}  // namespace

SeenChannels channelsSeenIn(const KernelRun& run) {
  SeenChannels seen;
  const auto [width, height, depth] = run.binding.extent;
  if (run.outcome.threads == 0 || !run.outcome.complete) return seen;
  for (int number = 0; number < std::ssize(run.binding.buffers); ++number) {
    const KernelBuffer& buffer = run.binding.buffers[number];
    if (!buffer.sizeInferred || buffer.count() / width / height != depth) continue;
    // In one dimension, four in a row are more often a thread's share of an array than a colour.
    const Count step = pixelStep(run, number);
    if (step != 3 && (step != 4 || run.kernel->axes == 1)) continue;
    const auto overruns = [&](const ptx::Access& access) {
      return access.buffer == number && access.offset >= buffer.bytes() + step * buffer.type.bytes;
    };
    if (std::ranges::any_of(run.outcome.allAccesses(), overruns)) seen[number] = step;
  }
  return seen;
}

}  // namespace gridlens
