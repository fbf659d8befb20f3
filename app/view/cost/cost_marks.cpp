#include "app/view/cost/cost_marks.h"

#include <fmt/format.h>

#include <cmath>

#include "app/base/text.h"
#include "app/model/cost/cost_words.h"
#include "app/view/text_layout.h"

namespace gridlens {

Color colorOf(const Palette& palette, Bottleneck bottleneck) {
  if (palette.isGrey()) return palette.muted;
  switch (bottleneck) {
    case Bottleneck::shared: return palette.blockIdx;
    case Bottleneck::compute: return palette.good;
    case Bottleneck::atomics: return palette.of(Look::missed);
    case Bottleneck::latency: return palette.of(Look::stray);
    case Bottleneck::blocks:
    case Bottleneck::launch: return palette.muted;
    default: return palette.accent;
  }
}

Phrase titleOf(Bottleneck bottleneck) {
  switch (bottleneck) {
    case Bottleneck::dram: return "DRAM bandwidth"_t;
    case Bottleneck::l2: return "L2 traffic"_t;
    case Bottleneck::l1: return "L1 requests"_t;
    case Bottleneck::shared: return "shared memory"_t;
    case Bottleneck::compute: return "instructions"_t;
    case Bottleneck::atomics: return "atomics"_t;
    case Bottleneck::latency: return "latency"_t;
    case Bottleneck::blocks: return "starting blocks"_t;
    case Bottleneck::launch: break;
  }
  return "launch overhead"_t;
}

std::vector<LegendEntry> bottleneckLegend(const Palette& palette, const std::vector<Bottleneck>& shown) {
  std::vector<LegendEntry> entries;
  for (const Bottleneck each : {Bottleneck::dram, Bottleneck::shared, Bottleneck::compute, Bottleneck::atomics,
                                Bottleneck::latency, Bottleneck::launch}) {
    const Color color = colorOf(palette, each);
    if (!palette.isGrey() && std::ranges::any_of(shown, [&](Bottleneck one) { return colorOf(palette, one) == color; }))
      entries.push_back({Cell::of(color), each == Bottleneck::dram ? "global memory"_t : titleOf(each)});
  }
  return entries;
}

Phrase whyNoCost(const Trace& trace) {
  return trace.kernel ? "The launch was refused or cut short, so it has no estimate."_t
                      : "Times are estimated for a kernel from a file, or an example such as {0}."_t("transpose");
}

Phrase measuredSentence(const CostedLaunch& launch) {
  if (!launch.cost->measuredMs) return {};
  return "Measured: {0} on the {1}."_t(millisecondsText(*launch.cost->measuredMs), launch.measuredOn);
}

std::string shortNumber(double value) {
  return value >= 99.5 ? grouped(std::llround(value)) : fmt::format("{:.3g}", value);
}

void drawFitted(Canvas& canvas, Rect rect, std::string_view text, TextStyle style) {
  style.size = std::max(style.size * 0.8, shrunkToFit(canvas, text, style, rect.w).size);
  canvas.text(rect.leftMiddle() + Vec2(rect.w * static_cast<int>(style.align) / 2, 0),
              elided(canvas, text, style, rect.w), style);
}

void drawDashes(Canvas& canvas, Vec2 from, Vec2 to, Color color, double width) {
  const Vec2 way = to - from;
  const int pieces = static_cast<int>(std::hypot(way.x, way.y) / (width * 3)) | 1;
  for (int i = 0; i < pieces; i += 2)
    canvas.line(from + way * (1.0 * i / pieces), from + way * ((i + 1.0) / pieces), color, width);
}

}  // namespace gridlens
