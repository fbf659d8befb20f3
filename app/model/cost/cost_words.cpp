#include "app/model/cost/cost_words.h"

#include <fmt/format.h>

#include <cmath>

#include "app/base/text.h"

namespace gridlens {
namespace {

std::string threeDigits(double value) {
  return value >= 999.5 ? grouped(std::llround(value)) : fmt::format("{:.3g}", value);
}

Phrase causeOf(const LaunchCost& cost) {
  switch (cost.bottleneck) {
    case Bottleneck::dram: return "It is bound by the bandwidth of global memory"_t;
    case Bottleneck::l2: return "It is bound by global memory's traffic to the L2 cache"_t;
    case Bottleneck::l1: return "It is bound by global memory's requests to the L1 cache"_t;
    case Bottleneck::shared: return "It is bound by shared memory"_t;
    case Bottleneck::compute: return "It is bound by its instructions"_t;
    case Bottleneck::atomics: return "It is bound by atomics that take turns"_t;
    case Bottleneck::latency:
      return cost.waves < 1 ? "It is bound by latency, with too few warps to fill the GPU"_t
                            : "It is bound by latency, which the {0} {0|warp|warps} of an SM cannot hide"_t(
                                  cost.counts.warpsPerSm);
    case Bottleneck::blocks: return "It is bound by starting its {0} short blocks"_t(grouped(cost.counts.blocks));
    case Bottleneck::launch: break;
  }
  return "It is so small that the launch itself takes longest"_t;
}

}  // namespace

std::string boundOf(Bottleneck bottleneck) {
  constexpr std::array<const char*, kBottlenecks> kNames{"memory",  "memory",  "memory", "shared", "compute",
                                                         "atomics", "latency", "launch", "launch"};
  return kNames.at(static_cast<std::size_t>(bottleneck));
}

std::string millisecondsText(double milliseconds) {
  return milliseconds < 0.9995 ? threeDigits(milliseconds * 1000) + " µs" : threeDigits(milliseconds) + " ms";
}

Phrase gpuText(const std::string& title, FigureSource source) {
  if (source == FigureSource::measured) return title;
  return source == FigureSource::derived ? "{0} (derived from another GPU, not measured)"_t(title)
                                         : "{0} (published figures, not measured)"_t(title);
}

Phrase estimateSentence(const LaunchCost& cost) {
  const Phrase work =
      "{0} {0|flop|flops}, {1} bytes of DRAM"_t(grouped(cost.counts.flops), grouped(cost.counts.dramBytes));
  const double intensity = cost.intensity().value_or(0);
  return "An estimated {0} on the {1}: {2}."_t(
      millisecondsText(cost.estimateMs), gpuText(cost.gpu.title, cost.gpu.source),
      intensity > 0 ? "{0}, {1} flops a byte"_t(work, threeDigits(intensity)) : work);
}

Phrase boundSentence(const LaunchCost& cost) {
  if (cost.lines.empty() || cost.bottleneck >= Bottleneck::blocks) return "{0}."_t(causeOf(cost));
  const LineShare& dearest = cost.lines.front();
  return "{0}, and {1} costs most ({2}%)."_t(causeOf(cost), dearest.place.text(), std::lround(100 * dearest.share));
}

}  // namespace gridlens
