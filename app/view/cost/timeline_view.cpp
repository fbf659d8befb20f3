// A run's copies, kernels and waits on the modelled clock, in a lane for the host and one for each stream.

#include <fmt/format.h>

#include <cmath>

#include "app/base/text.h"
#include "app/model/cost/cost_words.h"
#include "app/view/cost/cost_marks.h"
#include "app/view/cost/span_order.h"
#include "app/view/lenses/axes.h"
#include "app/view/text_layout.h"

namespace gridlens {
namespace {

using SpanKind = TimeSpan::Kind;

// In ems.
constexpr double kLane = 2.5;
constexpr double kLeastLane = 1.1;
constexpr double kTallestLane = 3.4;
constexpr double kTimeAxis = 2.4;
constexpr double kThinnestBar = 0.14;
constexpr double kRoomForAnArrow = 0.7;

constexpr std::size_t kFewArrows = 16;
constexpr double kAroundBars = 0.22;  // of a lane's height, on each side

Color spanColor(const Palette& palette, SpanKind kind) {
  switch (kind) {
    case SpanKind::copyIn: return palette.isGrey() ? Color::grey(190) : palette.good.mixed(palette.card, 0.45);
    case SpanKind::copyOut: return palette.isGrey() ? Color::grey(140) : palette.of(Look::stray);
    case SpanKind::copy:
    case SpanKind::fill: return palette.isGrey() ? Color::grey(100) : palette.of(Look::duplicate);
    case SpanKind::wait: return palette.fieldHover;
    default: return palette.isGrey() ? Color::grey(50) : palette.accent;
  }
}

Phrase spanTitle(SpanKind kind) {
  switch (kind) {
    case SpanKind::copyIn: return "copy in"_t;
    case SpanKind::copyOut: return "copy back"_t;
    case SpanKind::copy:
    case SpanKind::fill: return "copy or fill on the GPU"_t;
    case SpanKind::wait: return "the host waits"_t;
    default: return "kernel"_t;
  }
}

Phrase laneTitle(std::size_t lane) {
  if (lane == TimeSpan::kHost) return "Host"_t;
  return lane == TimeSpan::kDefaultStream ? "Default stream"_t : "Stream {0}"_t(lane - TimeSpan::kDefaultStream);
}

bool isWithin(const TimeSpan& span, TimeRange times) { return span.end >= times.from && span.start <= times.to; }

// When what it follows must be over.
double arrivalAt(const TimeSpan& span) { return span.kind == SpanKind::wait ? span.end : span.start; }

// The host's, and those with work anywhere in the run.
std::vector<std::size_t> lanesOf(const std::vector<TimeSpan>& spans) {
  std::vector<std::size_t> lanes{TimeSpan::kHost};
  if (std::ranges::count(spans, TimeSpan::kDefaultStream, &TimeSpan::lane) > 0)
    lanes.push_back(TimeSpan::kDefaultStream);
  const std::size_t last = std::ranges::max_element(spans, {}, &TimeSpan::lane)->lane;
  for (std::size_t lane = TimeSpan::kDefaultStream + 1; lane <= last; ++lane) lanes.push_back(lane);
  return lanes;
}

class TimelinePainter {
 public:
  explicit TimelinePainter(CostStage& stage)
      : stage_(stage),
        canvas_(stage.canvas),
        context_(stage.context),
        palette_(context_.palette),
        em_(context_.em),
        run_(*stage.subject.run),
        spans_(run_.streams.spans),
        times_(shownTimes(stage.subject)),
        lanes_(lanesOf(spans_)) {}

  void paint() {
    drawLanes();
    drawTimeAxis();
    stage_.timeAxis = area_;
    stage_.area.h = area_.h + em_ * kTimeAxis;
    const ClipScope clip(canvas_, area_.inset(-em_ * 0.4, 0));
    const std::vector<Bar> all = bars();
    for (const Bar& bar : all) drawBar(bar);
    drawArrows();
    for (const MissingArrow& arrow : missingArrows(run_)) {
      for (const std::size_t end : {arrow.from, arrow.to}) {
        if (!isWithin(spans_[end], times_)) continue;
        canvas_.stroke(rectOf(spans_[end]).inset(-em_ * 0.08), palette_.bad, em_ * 0.17);
        if (pointed_ == end) stage_.explanation = stage_.explanation.then(arrow.race->message());
      }
      drawOrder(spans_[arrow.from], spans_[arrow.to], palette_.bad, true);
    }
  }

 private:
  // One span, or several that are too thin to tell apart.
  struct Bar {
    Rect rect;
    std::size_t span;  // the longest
    Count count = 1;
  };

  double xOf(double time) const {
    return area_.x + area_.w * (std::clamp(time, times_.from, times_.to) - times_.from) / times_.length();
  }
  // Streams for which there is no room share the last row.
  std::size_t rowOf(const TimeSpan& span) const {
    return std::min<std::size_t>(std::ranges::lower_bound(lanes_, span.lane) - lanes_.begin(), rows_ - 1);
  }
  Rect rowRect(std::size_t row) const {
    const double height = area_.h / static_cast<double>(rows_);
    return {area_.x, area_.y + height * static_cast<double>(row), area_.w, height};
  }
  Rect rectOf(const TimeSpan& span) const {
    const Rect row = rowRect(rowOf(span));
    return Rect{xOf(span.start), row.y, std::max(xOf(span.end) - xOf(span.start), em_ * kThinnestBar), row.h}.inset(
        0, row.h * kAroundBars);
  }
  std::size_t launchOf(const TimeSpan& span) const {
    return span.step && *span.step < run_.timeline.size() ? run_.timeline[*span.step].launch.value_or(0) : 0;
  }

  void drawLanes() {
    area_ = stage_.area.inset({0, 0, em_ * 1.2, em_ * kTimeAxis});
    rows_ = std::min(lanes_.size(), static_cast<std::size_t>(std::max(2.0, area_.h / (em_ * kLeastLane))));
    area_.h = std::min(area_.h, em_ * kTallestLane * static_cast<double>(rows_));
    const TextStyle style{Font::text, em_ * 0.85, palette_.text};
    std::vector<std::string> names;
    double widest = 0;
    for (std::size_t row = 0; row < rows_; ++row) {
      const bool holdsRest = row + 1 == rows_ && rows_ < lanes_.size();
      names.push_back(context_.say(holdsRest ? "{0} more streams"_t(lanes_.size() - row) : laneTitle(lanes_[row])));
      widest = std::max(widest, canvas_.widthOf(names.back(), style));
    }
    const Rect margin = area_.cutLeft(std::min(widest + 1, area_.w * 0.25), em_ * 0.7);
    for (std::size_t row = 0; row < rows_; ++row) {
      const Rect lane = rowRect(row);
      drawFitted(canvas_, {margin.x, lane.y, margin.w, lane.h}, names[row], style);
      canvas_.line({margin.x, lane.bottom()}, {lane.right(), lane.bottom()}, palette_.border, em_ / 15);
    }
  }

  void drawTimeAxis() {
    const bool inMilliseconds = times_.to >= 2000;
    const double unit = inMilliseconds ? 1000 : 1;
    const double step = axisUpTo(times_.length() * std::min(1.0, em_ * 30 / area_.w) * 1000, {}).step / 1000;
    double freeFrom = area_.x - em_ * 3;
    for (auto tick = static_cast<Count>(std::ceil(times_.from / step)); step * static_cast<double>(tick) <= times_.to;
         ++tick) {
      const double time = step * static_cast<double>(tick);
      const std::string text = fmt::format("{:.9g}", time / unit);
      const double half = canvas_.widthOf(text, smallPrint(context_)) / 2;
      canvas_.line({xOf(time), area_.y}, {xOf(time), area_.bottom()}, palette_.border, em_ / 15);
      if (xOf(time) - half < freeFrom || xOf(time) + half > stage_.area.right()) continue;
      canvas_.text({xOf(time), area_.bottom() + em_ * 0.75}, text, smallPrint(context_, Align::centre));
      freeFrom = xOf(time) + half + em_ * 0.5;
    }
    drawFitted(canvas_, {area_.x, area_.bottom() + em_ * (kTimeAxis - 1), area_.w, em_},
               context_.say("estimated time in {0}"_t(inMilliseconds ? "ms" : "µs")),
               smallPrint(context_, Align::centre));
  }

  std::vector<Bar> bars() const {
    std::vector<Bar> all;
    std::vector<std::optional<std::size_t>> lastIn(rows_);
    for (std::size_t i = 0; i < spans_.size(); ++i) {
      const TimeSpan& span = spans_[i];
      if (!isWithin(span, times_)) continue;
      const Rect rect = rectOf(span);
      std::optional<std::size_t>& last = lastIn[rowOf(span)];
      Bar* bar = last ? &all[*last] : nullptr;
      if (!bar || rect.x < bar->rect.x || rect.right() > bar->rect.x + em_ * kThinnestBar * 2) {
        last = all.size();
        all.push_back({rect, i});
        continue;
      }
      bar->rect.w = std::max(bar->rect.w, rect.right() - bar->rect.x);
      ++bar->count;
      if (span.end - span.start > spans_[bar->span].end - spans_[bar->span].start) bar->span = i;
    }
    return all;
  }

  // A few letters of a name would say nothing.
  std::string labelOf(const TimeSpan& span, const TextStyle& style, double width) const {
    const std::size_t launch = launchOf(span);
    const std::string number = launch > 0 ? "#" + std::to_string(launch) : "";
    const std::string name = (launch > 0 ? number + " " : "") + excerpt(span.name);
    if (width > em_ * 9) return elided(canvas_, name, style, width);
    for (const std::string& text : {name, span.kind == SpanKind::wait ? context_.say("waits"_t) : number}) {
      if (canvas_.widthOf(text, style) <= width) return text;
    }
    return {};
  }

  void drawBar(const Bar& bar) {
    const TimeSpan& span = spans_[bar.span];
    const Color color = spanColor(palette_, span.kind);
    const std::size_t launch = launchOf(span);
    const bool isWide = bar.rect.w > em_ * 0.5;
    Rect rect = bar.rect.inset(isWide ? em_ * 0.04 : 0, 0);
    canvas_.fill(rect, color);
    if (span.isPageable) canvas_.fill(Rect(rect).cutBottom(em_ * 0.16), palette_.blockIdx);
    if (const CostedLaunch* chosen = stage_.subject.chosen();
        chosen && isWide && launch > 0 && chosen->number == launch)
      canvas_.fill({rect.x, rect.y - em_ * 0.22, rect.w, em_ * 0.14}, palette_.text);
    const TextStyle style{Font::text, std::min(em_ * 0.78, rect.h * 0.8), color.ink(), Align::centre};
    const bool isShared = rows_ < lanes_.size() && rowOf(span) + 1 == rows_;
    if (rect.w > em_ * 1.5 && rect.h > em_ * 0.8 && !isShared)
      canvas_.text(rect.centre(), labelOf(span, style, rect.w - em_ * 0.4), style);
    if (!stage_.pointsAt(rect.inset(isWide ? 0 : -em_ * 0.2, 0))) return;
    pointed_ = bar.span;
    stage_.launchUnder = launch;
    stage_.explanation =
        "{0} ({1}) at {2}: an estimated {3}."_t(excerpt(span.name), spanTitle(span.kind), span.place.text(),
                                                millisecondsText((span.end - span.start) / 1000))
            .then(span.isPageable ? "Its memory is pageable, so it holds up the host. Pin it with cudaMallocHost."_t
                                  : Phrase())
            .then(bar.count > 1 ? "Zoom in for the {0} more here."_t(bar.count - 1) : Phrase());
  }

  // Where they would crowd the spans out, only those of the span under the pointer are drawn.
  void drawArrows() {
    std::vector<std::pair<std::size_t, std::size_t>> arrows;
    for (std::size_t to = 0; to < spans_.size(); ++to) {
      for (const std::size_t from : spans_[to].after) {
        if (isWithin(spans_[to], times_) && spans_[from].end >= times_.from) arrows.emplace_back(from, to);
      }
    }
    const bool isCrowded = static_cast<double>(arrows.size()) * em_ * kRoomForAnArrow > area_.w;
    std::optional<std::size_t> last;
    for (const auto& [from, to] : arrows) {
      const bool isPointed = pointed_ == from || pointed_ == to;
      const bool touchesLast =
          last && last != to &&
          std::abs(xOf(arrivalAt(spans_[to])) - xOf(arrivalAt(spans_[*last]))) < em_ * kRoomForAnArrow &&
          (spans_[to].lane == TimeSpan::kHost) == (spans_[*last].lane == TimeSpan::kHost);
      if (!isPointed && (isCrowded || (touchesLast && arrows.size() > kFewArrows))) continue;
      last = to;
      const bool endsWait = spans_[to].kind == SpanKind::wait;
      drawOrder(spans_[from], spans_[to],
                endsWait && !isPointed ? palette_.muted.mixed(palette_.card, 0.3) : palette_.text, false);
    }
  }

  // From the end of one span to the start of another, or to the end of a wait. It runs between the lanes.
  void drawOrder(const TimeSpan& first, const TimeSpan& second, Color color, bool isMissing) {
    const double then = arrivalAt(second);
    if (std::max(first.end, then) > times_.to || std::min(first.end, then) < times_.from) return;
    const Rect one = rectOf(first);
    const Rect other = rectOf(second);
    if (one.y == other.y) return;
    const bool goesDown = other.y > one.y;
    const double down = goesDown ? 1 : -1;
    const Vec2 from{xOf(first.end), goesDown ? one.bottom() : one.y};
    const Vec2 tip{xOf(then), goesDown ? other.y : other.bottom()};
    const double turn = from.y + down * rowRect(0).h * (kAroundBars - 0.06);
    const Vec2 neck = tip - Vec2(0, down * std::min(em_ * (isMissing ? 0.55 : 0.42), std::abs(tip.y - turn)));
    const std::array<Vec2, 4> way{from, {from.x, turn}, {tip.x, turn}, neck};
    for (std::size_t i = 1; i < way.size(); ++i) {
      isMissing ? drawDashes(canvas_, way.at(i - 1), way.at(i), color, em_ * 0.13)
                : canvas_.line(way.at(i - 1), way.at(i), color, em_ * 0.075);
    }
    const Vec2 aside{std::abs(tip.y - neck.y) * 0.55, 0};
    canvas_.triangle(tip, neck + aside, neck - aside, color);
  }

  CostStage& stage_;
  Canvas& canvas_;
  const DrawContext& context_;
  const Palette& palette_;
  double em_;
  const ProgramRun& run_;
  const std::vector<TimeSpan>& spans_;
  TimeRange times_;
  std::vector<std::size_t> lanes_;
  std::size_t rows_ = 1;
  Rect area_;
  std::optional<std::size_t> pointed_;
};

class TimelineView final : public CostView {
 public:
  TimelineView() : CostView("timeline", "Timeline"_t, Form::chart) {}

  Phrase whyEmpty(const CostSubject& subject) const override {
    if (!subject.run) return "The view timeline needs a whole program. Use gridlens run."_t;
    return subject.run->streams.spans.empty() ? "This program has no copy or launch."_t : Phrase();
  }

  BlockWords words(const CostSubject& subject) const override {
    const StreamTimeline& streams = subject.run->streams;
    const TimeRange times = shownTimes(subject);
    const auto overlap = std::lround(100 * overlapShare(streams.spans, times));
    const Phrase length = (subject.times ? "This part takes an estimated {0} on the {1}."_t
                                         : "An estimated {0} on the {1}, without the host's own work."_t)(
        millisecondsText(times.length() / 1000), gpuText(streams.gpuTitle, streams.gpuSource));
    const Phrase summary =
        overlap == 0 ? "Nothing overlaps on the GPU."_t : "Work overlaps for {0}% of the GPU's busy time."_t(overlap);
    const Phrase detail = length.then(
        streams.isCut ? "Only the first {0} copies, launches and waits are shown."_t(streams.spans.size()) : Phrase());
    const std::vector<MissingArrow> missing = missingArrows(*subject.run);
    if (missing.empty()) return {summary, detail};
    return {"{0}: nothing makes {1} wait for {2}."_t(missing[0].race->what, streams.spans[missing[0].to].place.text(),
                                                     streams.spans[missing[0].from].place.text()),
            detail, true};
  }

  std::vector<LegendEntry> legend(const Palette& palette, const CostSubject& subject) const override {
    const std::vector<TimeSpan>& spans = subject.run->streams.spans;
    std::vector<LegendEntry> entries;
    const auto add = [&](Color color, const Phrase& text, const std::function<bool(const TimeSpan&)>& has) {
      if (std::ranges::any_of(spans, has)) entries.push_back({Cell::of(color), text});
    };
    for (const SpanKind kind :
         {SpanKind::copyIn, SpanKind::launch, SpanKind::copyOut, SpanKind::copy, SpanKind::wait}) {
      const Color color = spanColor(palette, kind);
      add(color, spanTitle(kind), [&](const TimeSpan& span) { return spanColor(palette, span.kind) == color; });
    }
    add(palette.blockIdx, "underlined: pageable"_t, &TimeSpan::isPageable);
    if (!missingArrows(*subject.run).empty()) entries.push_back({Cell::of(palette.bad), "dashed: the missing wait"_t});
    add({}, "An arrow leads to what waits."_t, [](const TimeSpan& span) { return !span.after.empty(); });
    return entries;
  }

  Vec2 naturalSize(const CostSubject& subject, const Language& /*language*/, double width) const override {
    const auto lanes = static_cast<double>(lanesOf(subject.run->streams.spans).size());
    return {width, kTimeAxis + std::min(lanes * kLane, 26.0)};
  }

  void draw(CostStage& stage) const override { TimelinePainter(stage).paint(); }
};

}  // namespace

TimeRange allTimes(const CostSubject& subject) {
  double end = 1;
  for (const TimeSpan& span : subject.run->streams.spans) end = std::max(end, span.end);
  return {0, end};
}

TimeRange shownTimes(const CostSubject& subject) {
  const TimeRange all = allTimes(subject);
  if (!subject.times || subject.times->from >= all.to) return all;
  return {subject.times->from, std::min(subject.times->to, all.to)};
}

const CostView& timelineView() {
  static const TimelineView view;
  return view;
}

}  // namespace gridlens
