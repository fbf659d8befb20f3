#include "app/sources/channels.h"

#include <algorithm>
#include <set>

namespace gridlens {
namespace {

constexpr Count kNeighboursSampled = 1 << 14;

std::set<Count> elementsTouched(const Trace& trace, Count thread, int buffer) {
  std::set<Count> elements;
  for (const ptx::Access& access : trace.accessesOf(thread)) {
    if (access.buffer == buffer) elements.insert(trace.buffers[buffer].elementsOf(access).first);
  }
  return elements;
}

// From a thread that touches three elements in a row to its neighbour's three. 0 if the first threads show no such
// step.
Count pixelStep(const Trace& trace, int buffer) {
  for (Count id = 0; id + 1 < std::min(kNeighboursSampled, trace.threads); ++id) {
    const std::set<Count> own = elementsTouched(trace, id, buffer);
    if (own.empty()) continue;
    const std::set<Count> next = elementsTouched(trace, id + 1, buffer);
    const bool inRow = own.contains(*own.begin() + 1) && own.contains(*own.begin() + 2);
    return inRow && !next.empty() ? *next.rbegin() - *own.rbegin() : 0;
  }
  return 0;
}

}  // namespace

SeenChannels channelsSeenIn(const Trace& trace) {
  SeenChannels seen;
  const KernelLaunch& launch = *trace.kernel;
  const auto [width, height, depth] = launch.binding.extent;
  if (trace.refusal || !launch.result.complete) return seen;
  for (int number = 0; number < std::ssize(trace.buffers); ++number) {
    const Buffer& buffer = trace.buffers[number];
    const Count overrun = (launch.observed->bounds.furthest(number) - buffer.bytes()) / buffer.type.bytes;
    if (overrun < 3 || !buffer.sizeInferred || buffer.count() / width / height != depth) continue;
    // In one dimension, four in a row are more often a thread's share of an array than a colour.
    const Count step = pixelStep(trace, number);
    if (overrun >= step && (step == 3 || (step == 4 && launch.signature->axes > 1))) seen[number] = step;
  }
  return seen;
}

}  // namespace gridlens
