// Each launch as a point under the GPU's roofs. One without flops has no place on log axes, and gets a bar under the
// only roof that it has: the bandwidth of DRAM.

#include <cmath>
#include <ranges>

#include "app/base/text.h"
#include "app/model/cost/cost_words.h"
#include "app/view/cost/cost_marks.h"
#include "app/view/cost/label_placer.h"
#include "app/view/lenses/axes.h"

namespace gridlens {
namespace {

using Launches = std::vector<const CostedLaunch*>;

constexpr std::size_t kMostLabels = 40;
constexpr std::size_t kMostBars = 12;
constexpr double kBarRow = 1.45;  // in ems

double billionsASecond(Count count, double milliseconds) {
  return static_cast<double>(count) / std::max(milliseconds, 1e-6) / 1e6;
}

const GpuRoofs& roofsOf(const CostSubject& subject) { return subject.launches[subject.chosenAt.value_or(0)].cost->gpu; }

// A launch on another GPU has no place under these roofs.
bool isUnderRoofs(const CostSubject& subject, const CostedLaunch& launch) {
  return launch.cost->gpu.title == roofsOf(subject).title;
}

// The chosen one first, and then the slowest.
Launches byInterest(const CostSubject& subject, bool withFlops) {
  Launches found;
  for (const CostedLaunch& launch : subject.launches) {
    if (isUnderRoofs(subject, launch) && (launch.cost->counts.flops > 0) == withFlops) found.push_back(&launch);
  }
  std::ranges::sort(found, {}, [&](const CostedLaunch* launch) {
    return std::tuple(launch != subject.chosen(), -launch->cost->estimateMs, launch);
  });
  return found;
}

BlockWords wordsAbout(const CostedLaunch& launch) {
  return {"{0}: {1}"_t(launch.label(), boundSentence(*launch.cost)),
          estimateSentence(*launch.cost).then(measuredSentence(launch))};
}

void explainLaunch(CostStage& stage, const CostedLaunch& launch) {
  const BlockWords words = wordsAbout(launch);
  stage.explanation = words.headline.then(words.detail);
  stage.launchUnder = launch.number;
}

// They start at whole powers of ten.
struct LogAxes {
  void include(Vec2 value) {
    low = {std::min(low.x, std::floor(std::log10(value.x / 1.3))),
           std::min(low.y, std::floor(std::log10(value.y / 1.3)))};
    high = {std::max(high.x, std::ceil(std::log10(value.x * 1.3))), std::max(high.y, std::log10(value.y * 3))};
  }
  Vec2 least() const { return {std::pow(10, low.x), std::pow(10, low.y)}; }
  double mostAcross() const { return std::pow(10, high.x); }
  Vec2 at(Vec2 value) const {
    const Vec2 share = (Vec2(std::log10(value.x), std::log10(value.y)) - low) / (high - low);
    return {area.x + area.w * share.x, area.bottom() - area.h * share.y};
  }

  Rect area;
  Vec2 low{99, 99};
  Vec2 high{-99, -99};
};

std::string powerText(int power) {
  if (power < -3 || power > 6) return "1e" + std::to_string(power);
  return power < 0 ? "0." + std::string(-power - 1, '0') + "1" : grouped(std::llround(std::pow(10, power)));
}

// Takes the room that their numbers leave in `rect`.
void drawLogAxes(CostStage& stage, LogAxes& axes, Rect rect) {
  Canvas& canvas = stage.canvas;
  const DrawContext& context = stage.context;
  const double em = context.em;
  canvas.text(rect.cutTop(em, em * 0.6).leftMiddle(), context.say("GFLOP/s, estimated"_t), smallPrint(context));
  const Rect area = axes.area = rect.inset({em * 4.2, 0, em * 1.6, em * 2.4});
  drawFitted(canvas, rect.cutBottom(em), context.say("flops for each byte of DRAM"_t),
             smallPrint(context, Align::centre));
  const Vec2 decade = area.size() / (axes.high - axes.low);
  for (int i = 0; i <= axes.high.x - axes.low.x; i += static_cast<int>(std::ceil(em * 3.4 / std::max(decade.x, 1.0)))) {
    const Vec2 foot{area.x + i * decade.x, area.bottom()};
    canvas.line(foot, {foot.x, area.y}, context.palette.border, em / 15);
    canvas.text(foot + Vec2(0, em * 0.8), powerText(static_cast<int>(axes.low.x) + i),
                smallPrint(context, Align::centre));
  }
  for (int i = 0; i <= axes.high.y - axes.low.y; i += static_cast<int>(std::ceil(em * 1.1 / std::max(decade.y, 1.0)))) {
    const Vec2 foot{area.x, area.bottom() - i * decade.y};
    canvas.line(foot, {area.right(), foot.y}, context.palette.border, em / 15);
    canvas.text(foot - Vec2(em * 0.4, 0), powerText(static_cast<int>(axes.low.y) + i),
                smallPrint(context, Align::right));
  }
}

struct Roof {
  const char* name;
  double gigaflops;
};

// That of floats, and the others where a launch has such work.
std::vector<Roof> roofsOver(const GpuRoofs& gpu, const Launches& launches) {
  const auto isUsed = [&](Count CostCounts::* flops) {
    return std::ranges::any_of(launches, [&](const CostedLaunch* launch) { return launch->cost->counts.*flops > 0; });
  };
  std::vector<Roof> roofs{{"FP32", gpu.floatGigaflops}};
  if (isUsed(&CostCounts::doubleFlops)) roofs.push_back({"FP64", gpu.doubleGigaflops});
  if (isUsed(&CostCounts::tensorFlops)) roofs.push_back({"Tensor", gpu.tensorGigaflops});
  return roofs;
}

void drawRoofs(CostStage& stage, const LogAxes& axes, const std::vector<Roof>& roofs, LabelPlacer& labels) {
  const DrawContext& context = stage.context;
  const double dram = roofsOf(stage.subject).dramGigabytesPerSecond;
  const auto onSlope = [&](double gigaflops) { return axes.at({gigaflops / dram, gigaflops}); };
  const Vec2 foot = onSlope(std::max(axes.least().y, axes.least().x * dram));
  const Vec2 ridge = onSlope(std::ranges::max(roofs, {}, &Roof::gigaflops).gigaflops);
  const Rect& area = axes.area;
  stage.canvas.polygon(
      std::array<Vec2, 5>{
          foot, ridge, {area.right(), ridge.y}, area.corner() + area.size(), {foot.x - 0.01, area.bottom()}},
      context.palette.accent.faded(0.06));
  const auto drawRoof = [&](Vec2 from, Vec2 to) {
    stage.canvas.line(from, to, context.palette.text, context.em * 0.12);
    labels.keepClear(from, to);
  };
  drawRoof(foot, ridge);
  for (const Roof& roof : roofs) drawRoof(onSlope(roof.gigaflops), {area.right(), onSlope(roof.gigaflops).y});
  const auto name = [&](Vec2 from, Vec2 to, const std::string& text, const Phrase& explanation) {
    if (stage.pointsAt(labels.alongLine(from, to, text, smallPrint(context), context.palette.card)))
      stage.explanation = explanation;
  };
  for (const Roof& roof : roofs) {
    name(onSlope(roof.gigaflops), {area.right(), onSlope(roof.gigaflops).y},
         std::string(roof.name) + " " + grouped(std::llround(roof.gigaflops)) + " GFLOP/s",
         "The GPU cannot do this kind of arithmetic faster."_t);
  }
  name(foot, ridge, "DRAM " + grouped(std::llround(dram)) + " GB/s",
       "Under this slope, only more flops for each byte let a launch rise."_t);
}

void drawRoofChart(CostStage& stage, const Launches& launches, Rect rect) {
  Canvas& canvas = stage.canvas;
  const DrawContext& context = stage.context;
  const Palette& palette = context.palette;
  const double em = context.em;
  const GpuRoofs& gpu = roofsOf(stage.subject);
  const std::vector<Roof> roofs = roofsOver(gpu, launches);
  LogAxes axes;
  for (const Roof& roof : roofs) {
    for (const double share : {0.05, 1.0})
      axes.include(Vec2(1 / gpu.dramGigabytesPerSecond, 1) * (roof.gigaflops * share));
    axes.include({roof.gigaflops / gpu.dramGigabytesPerSecond * 8, roof.gigaflops});
  }
  // One that touches no DRAM stands at the right edge.
  const auto valueOf = [&](const LaunchCost& cost, double milliseconds, double edge) {
    return Vec2(cost.intensity().value_or(edge), billionsASecond(cost.counts.flops, milliseconds));
  };
  for (const CostedLaunch* launch : launches) {
    const LaunchCost& cost = *launch->cost;
    for (const double time : {cost.estimateMs, cost.measuredMs.value_or(cost.estimateMs)})
      axes.include(valueOf(cost, time, gpu.floatGigaflops / gpu.dramGigabytesPerSecond));
  }
  drawLogAxes(stage, axes, rect);
  const auto pointOf = [&](const CostedLaunch* launch, std::optional<double> milliseconds = {}) {
    return axes.at(valueOf(*launch->cost, milliseconds.value_or(launch->cost->estimateMs), axes.mostAcross()));
  };
  const auto dot = [&](Vec2 centre, double ems) { return Rect::around(centre, Vec2(ems, ems) * em); };

  LabelPlacer labels(canvas, axes.area.inset({0, -em * 0.5, 0, 0}), em);
  for (const CostedLaunch* launch : launches) {
    for (const auto time : {std::optional<double>(), launch->cost->measuredMs})
      labels.keepClear(dot(pointOf(launch, time), 0.8));
  }
  drawRoofs(stage, axes, roofs, labels);
  double nearest = em * 0.8;
  for (const CostedLaunch* launch : std::views::reverse(launches)) {
    const Vec2 point = pointOf(launch);
    const Color color = colorOf(palette, launch->cost->bottleneck);
    if (const std::optional<double> measured = launch->cost->measuredMs) {
      const Vec2 other = pointOf(launch, measured);
      drawDashes(canvas, point, other, color, em * 0.08);
      canvas.stroke(dot(other, 0.62), color, em * 0.12);
      labels.besidePoint(other, context.say("measured"_t), smallPrint(context));
    }
    canvas.fill(dot(point, 0.82), palette.card, em);
    canvas.fill(dot(point, 0.68), color, em);
    if (launch == stage.subject.chosen()) canvas.stroke(dot(point, 1.1), palette.text, em * 0.11, em * 0.55);
    const double distance = stage.pointer ? std::hypot(stage.pointer->x - point.x, stage.pointer->y - point.y) : em;
    if (distance > nearest) continue;
    nearest = distance;
    explainLaunch(stage, *launch);
  }
  for (const CostedLaunch* launch : std::span(launches).first(std::min(launches.size(), kMostLabels))) {
    const TextStyle style{launch == stage.subject.chosen() ? Font::bold : Font::text, em * 0.85, palette.text};
    const Phrase label = launch->cost->intensity() ? launch->label() : "{0} · {1}"_t(launch->label(), "no DRAM"_t);
    std::optional<Rect> box = labels.besidePoint(pointOf(launch), context.say(label), style);
    if (!box && launch->number > 0)
      box = labels.besidePoint(pointOf(launch), "#" + std::to_string(launch->number), style);
    if (box && stage.pointsAt(*box)) explainLaunch(stage, *launch);
  }
}

double barsHeight(std::size_t launches) {
  return launches == 0 ? 0 : kBarRow * static_cast<double>(std::min(launches, kMostBars) + 1);
}

void drawBandwidths(CostStage& stage, Launches launches, Rect area) {
  Canvas& canvas = stage.canvas;
  const DrawContext& context = stage.context;
  const Palette& palette = context.palette;
  const double em = context.em;
  const double roof = roofsOf(stage.subject).dramGigabytesPerSecond;
  const std::size_t all = launches.size();
  launches.resize(std::min({all, kMostBars, static_cast<std::size_t>(std::max(1.0, area.h / (em * kBarRow) - 0.9))}));
  std::ranges::sort(launches);
  const Phrase heading = "No flops: estimated share of DRAM's {0} GB/s"_t(grouped(std::llround(roof)));
  drawFitted(
      canvas, area.cutTop(em * kBarRow),
      context.say(all > launches.size() ? "{0} · {1}"_t(heading, "{0} of {1}"_t(launches.size(), all)) : heading),
      smallPrint(context));
  double names = 0;
  for (const CostedLaunch* launch : launches)
    names = std::max(names, canvas.widthOf(context.say(launch->label()), {Font::bold, em * 0.85, {}}));
  const double height = std::clamp(area.h / static_cast<double>(launches.size()), em * kBarRow, em * 2.2);
  for (const CostedLaunch* launch : launches) {
    const LaunchCost& cost = *launch->cost;
    Rect row = area.cutTop(height);
    if (stage.pointsAt(row)) explainLaunch(stage, *launch);
    const TextStyle style{launch == stage.subject.chosen() ? Font::bold : Font::text, em * 0.85, palette.text};
    drawFitted(canvas, row.cutLeft(std::min(names + 1, area.w * 0.36), em * 0.7), context.say(launch->label()), style);
    const double rate = billionsASecond(cost.counts.dramBytes, cost.estimateMs);
    drawFitted(canvas, row.cutRight(std::min(em * 8.6, area.w * 0.34), em * 0.5),
               shortNumber(rate) + " GB/s · " + millisecondsText(cost.estimateMs), style.aligned(Align::right));
    const Rect track = row.inset(0, height * 0.2);
    const auto widthAt = [&](double gigabytes) { return track.w * std::clamp(gigabytes / roof, 0.004, 1.0); };
    canvas.fill(track, palette.field);
    canvas.fill({track.x, track.y, widthAt(rate), track.h}, colorOf(palette, cost.bottleneck));
    canvas.line({row.right(), row.y}, {row.right(), row.bottom()}, palette.text, em * 0.12);
    if (!cost.measuredMs) continue;
    const Vec2 measured =
        track.leftMiddle() + Vec2(widthAt(billionsASecond(cost.counts.dramBytes, *cost.measuredMs)), 0);
    canvas.stroke(Rect::around(measured, Vec2(0.62, 0.62) * em), palette.text, em * 0.12);
  }
}

class RooflineView final : public CostView {
 public:
  RooflineView() : CostView("roofline", "Roofline"_t, Form::chart) {}

  Phrase whyEmpty(const CostSubject& subject) const override {
    if (!subject.launches.empty()) return {};
    return subject.run ? "No launch of this program ran to its end."_t : whyNoCost(subject.shown);
  }

  BlockWords words(const CostSubject& subject) const override {
    const GpuRoofs& gpu = roofsOf(subject);
    BlockWords words = subject.chosen() ? wordsAbout(*subject.chosen())
                                        : BlockWords{"Estimates for the {0}."_t(gpuText(gpu.title, gpu.source))};
    for (const CostedLaunch& launch : subject.launches) {
      if (isUnderRoofs(subject, launch)) continue;
      words.detail =
          words.detail.then("The {0} has other roofs, so its launches are left out."_t(launch.cost->gpu.title));
      break;
    }
    return words;
  }

  std::vector<LegendEntry> legend(const Palette& palette, const CostSubject& subject) const override {
    std::vector<Bottleneck> bounds;
    bounds.reserve(subject.launches.size());
    for (const CostedLaunch& launch : subject.launches) {
      if (isUnderRoofs(subject, launch)) bounds.push_back(launch.cost->bottleneck);
    }
    std::vector<LegendEntry> entries = bottleneckLegend(palette, bounds);
    if (!entries.empty()) entries.insert(entries.begin(), {{}, "bound by"_t});
    if (subject.chosen() && subject.chosen()->cost->measuredMs)
      entries.push_back({{}, "A square is the measured time."_t});
    return entries;
  }

  Vec2 naturalSize(const CostSubject& subject, const Language& /*language*/, double width) const override {
    const std::size_t bars = byInterest(subject, false).size();
    width = std::min(width, 56.0);
    return {width, (byInterest(subject, true).empty() ? 0 : std::max(16.0, width * 0.46)) + barsHeight(bars)};
  }

  void draw(CostStage& stage) const override {
    const Launches points = byInterest(stage.subject, true);
    const Launches bars = byInterest(stage.subject, false);
    const double em = stage.context.em;
    Rect area = stage.area;
    if (points.empty()) {
      stage.area.h = std::min(area.h, em * barsHeight(bars.size()) * 1.3);
      return drawBandwidths(stage, bars, stage.area);
    }
    const double height = std::min(em * barsHeight(bars.size()), std::max(area.h * 0.3, area.h - em * 15.5));
    if (!bars.empty()) drawBandwidths(stage, bars, area.cutBottom(std::max(height, em * barsHeight(1)), em * 0.3));
    if (area.h > em * 5) drawRoofChart(stage, points, area);
  }
};

}  // namespace

const CostView& rooflineView() {
  static const RooflineView view;
  return view;
}

}  // namespace gridlens
