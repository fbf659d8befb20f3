// Two launches side by side, count by count.

#include "app/model/cost/cost_words.h"
#include "app/view/cost/cost_marks.h"

namespace gridlens {
namespace {

constexpr double kCountRow = 1.4;  // in ems

struct CountRow {
  Phrase name;
  Phrase meaning;
  Phrase text;
  double value = 0;  // 0 for words
};

std::vector<CountRow> countsOf(const CostedLaunch& launch) {
  const LaunchCost& cost = *launch.cost;
  const CostCounts& counts = cost.counts;
  std::vector<CountRow> rows{
      {"estimated time"_t, estimateSentence(cost), millisecondsText(cost.estimateMs), cost.estimateMs},
      {"measured time"_t, measuredSentence(launch), cost.measuredMs ? millisecondsText(*cost.measuredMs) : "",
       cost.measuredMs.value_or(0)},
      {"bound by"_t, boundSentence(cost), titleOf(cost.bottleneck)},
      {"grid, block"_t, {}, sizeText(launch.grid) + ", " + sizeText(launch.block)}};
  const auto add = [&](const Phrase& name, const Phrase& meaning, Count count, Count per = 1) {
    const double value = per > 0 ? static_cast<double>(count) / static_cast<double>(per) : 0;
    rows.push_back({name, meaning, value > 0 ? shortNumber(value) : "", value});
  };
  add("flops"_t, "Floating-point operations of active lanes. An FMA counts as two."_t, counts.flops);
  add("DRAM bytes"_t, "What is expected to pass the L2 cache."_t, counts.dramBytes);
  add("L2 bytes"_t, "What is expected to pass the L1 cache."_t, counts.l2Bytes);
  add("global requests"_t, "A request is one load or store of one warp."_t, counts.globalRequests);
  add("sectors a request"_t, "A sector has 32 bytes. A warp that reads floats in a row needs 4."_t,
      counts.globalSectors, counts.globalRequests);
  add("shared requests"_t, "A request is one load or store of one warp."_t, counts.sharedRequests);
  add("passes a request"_t, "Bank conflicts make shared memory take more passes."_t, counts.sharedPasses,
      counts.sharedRequests);
  const Phrase byWarp = "Counted once for each warp."_t;
  add("atomics"_t, byWarp, counts.atomicRequests);
  add("barriers"_t, byWarp, counts.barriers);
  add("instructions"_t, byWarp, counts.instructions);
  add("active lanes"_t, "Of a warp's 32, in the mean instruction."_t, counts.activeLanes, counts.instructions);
  add("divergent branches"_t, byWarp, counts.divergentBranches);
  add("warps on an SM"_t, "At once. More of them hide more latency."_t, counts.warpsPerSm);
  return rows;
}

// In the order of the run, and else the chosen one last.
std::array<const CostedLaunch*, 2> sidesOf(const CostSubject& subject) {
  if (subject.chosen()->number > 0 && subject.rival()->number > subject.chosen()->number)
    return {subject.chosen(), subject.rival()};
  return {subject.rival(), subject.chosen()};
}

// Without the rows that neither has.
std::vector<std::array<CountRow, 2>> countPairs(const CostSubject& subject) {
  const std::vector<CountRow> left = countsOf(*sidesOf(subject)[0]);
  const std::vector<CountRow> right = countsOf(*sidesOf(subject)[1]);
  std::vector<std::array<CountRow, 2>> pairs;
  for (std::size_t i = 0; i < left.size(); ++i) {
    if (!left[i].text.empty() || !right[i].text.empty()) pairs.push_back({left[i], right[i]});
  }
  return pairs;
}

// How many times the larger holds the smaller. Empty if they are about the same, or one is 0.
std::string factorText(double one, double other) {
  const auto [least, most] = std::minmax(one, other);
  return least <= 0 || most < least * 1.02 ? "" : shortNumber(most / least);
}

class CountsView final : public CostView {
 public:
  CountsView() : CostView("counts", "Side by side"_t, Form::table) {}

  Phrase whyEmpty(const CostSubject& subject) const override {
    if (!subject.chosen()) return whyNoCost(subject.shown);
    return subject.rival()
               ? Phrase()
               : "The view counts needs a second launch with an estimate. Name it with --against, or pin one in the window."_t;
  }

  BlockWords words(const CostSubject& subject) const override {
    auto [fast, slow] = sidesOf(subject);
    if (slow->cost->estimateMs < fast->cost->estimateMs) std::swap(fast, slow);
    const std::string factor = factorText(fast->cost->estimateMs, slow->cost->estimateMs);
    const auto gpuOf = [](const CostedLaunch* side) { return gpuText(side->cost->gpu.title, side->cost->gpu.source); };
    return {factor.empty() ? "Both would take about as long."_t
                           : "{0} would be {1} times as fast as {2}."_t(fast->label(), factor, slow->label()),
            fast->cost->gpu.title == slow->cost->gpu.title
                ? "Estimates for the {0}."_t(gpuOf(fast))
                : "Estimates for the {0} and the {1}."_t(gpuOf(fast), gpuOf(slow))};
  }

  std::vector<LegendEntry> legend(const Palette& /*palette*/, const CostSubject& /*subject*/) const override {
    return {};
  }

  Vec2 naturalSize(const CostSubject& subject, const Language& /*language*/, double width) const override {
    return {std::min(width, 56.0), kCountRow * static_cast<double>(countPairs(subject).size() + 1)};
  }

  void draw(CostStage& stage) const override {
    Canvas& canvas = stage.canvas;
    const DrawContext& context = stage.context;
    const Palette& palette = context.palette;
    const double em = context.em;
    const auto pairs = countPairs(stage.subject);
    const TextStyle plain{Font::text, em * 0.88, palette.text};
    const TextStyle bold{Font::bold, plain.size, palette.text};
    Rect area = stage.area;
    area.w = std::min(area.w, em * 60);
    double names = 0;
    for (const auto& pair : pairs) names = std::max(names, canvas.widthOf(context.say(pair[0].name), bold));
    names = std::min(names + em, area.w * 0.3);
    const double factors = std::min(em * 4.6, area.w * 0.14);
    const double column = (area.w - names - factors) / 2;
    const auto cellOf = [&](Rect row, int side) { return Rect{row.x + names + side * column, row.y, column, row.h}; };
    const auto write = [&](Rect cell, const Phrase& text, const TextStyle& style) {
      drawFitted(canvas, cell.inset(em * 0.35, 0), context.say(text), style.aligned(Align::right));
    };

    const Rect top = area.cutTop(em * kCountRow);
    for (const int side : {0, 1}) {
      const CostedLaunch& launch = *sidesOf(stage.subject).at(side);
      write(cellOf(top, side), launch.label(), bold);
    }
    for (const auto& pair : pairs) {
      Rect row = area.cutTop(em * kCountRow);
      const bool isFirst = &pair == pairs.data();
      const double most = std::max(pair[0].value, pair[1].value);
      const std::string factor = factorText(pair[0].value, pair[1].value);
      const bool differs = !factor.empty() || pair[0].text.empty() != pair[1].text.empty();
      canvas.line(row.corner(), {row.right(), row.y}, isFirst ? palette.muted : palette.border, em / 15);
      if (stage.pointsAt(row)) stage.explanation = pair.at(stage.pointer->x < cellOf(row, 1).x ? 0 : 1).meaning;
      for (const int side : {0, 1}) {
        const CountRow& count = pair.at(side);
        Rect bar = cellOf(row, side).inset(em * 0.1, em * 0.16);
        if (differs && count.value > 0) {
          canvas.fill(bar.cutRight(std::max(em * 0.1, (bar.w - em * 0.6) * count.value / most)),
                      palette.accent.faded(palette.isGrey() ? 0.14 : 0.22));
        }
        write(cellOf(row, side), count.text.empty() ? "–" : count.text, isFirst ? bold : plain);
      }
      if (!factor.empty()) write(row.cutRight(factors), (pair[1].value == most ? "× " : "÷ ") + factor, bold);
      drawFitted(canvas, row.cutLeft(names - em * 0.3), context.say(pair[0].name), isFirst ? bold : plain);
    }
  }
};

}  // namespace

const CostView& countsView() {
  static const CountsView view;
  return view;
}

}  // namespace gridlens
