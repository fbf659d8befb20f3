// The grid of blocks, one block pulled out into its threads, and one thread's arithmetic. Its cells are ems.

#include <fmt/format.h>

#include <cmath>

#include "app/base/text.h"
#include "app/model/lesson/arithmetic.h"
#include "app/view/box_lattice.h"
#include "app/view/code_sheet.h"
#include "app/view/launch_part.h"
#include "app/view/legend.h"
#include "app/view/markings.h"
#include "app/view/text_layout.h"

namespace gridlens {
namespace {

constexpr double kFramePadding = 0.6;
constexpr double kFrameHeading = 1.5;
constexpr double kBetweenFrames = 2;
constexpr double kSumSize = 0.85;
constexpr double kSumLine = 1.25;
constexpr double kLongSum = 38;
constexpr double kLargestScale = 1.5;
// Below this share of the body text, a form with fewer boxes is better.
constexpr double kSmallestGoodScale = 0.85;

struct Arrangement {
  bool sideBySide;
  Count mostOnAxis;
  double longestSum = 0;  // beyond the width of the frames
};

// The selected thread. A block's last thread makes a better example than its first, whose numbers are all 0.
Visitor exampleThread(const DrawContext& context) {
  const Trace& trace = context.trace();
  const Focus* anchor = context.anchor;
  if (anchor && anchor->thread && anchor->target.span != Span::block) return *anchor->thread;
  const Count block = anchor && anchor->thread ? anchor->thread->id / trace.threadsPerBlock() : 0;
  const Count id = (block + 1) * trace.threadsPerBlock() - 1;
  return {trace.firstRecordOf(id), id, context.result.record(trace.firstRecordOf(id)).value_or(Record())};
}

// The lesson kernel's own lines. A user's kernel gets those that place a thread in the grid.
Listing sumsOf(const DrawContext& context, const Record& record, Values& values) {
  const Trace& trace = context.trace();
  Listing lines;
  if (context.labels == CellLabel::flatId || (!trace.kernel && trace.scene.coords == Coords::flat))
    return flatIdSteps(context);
  if (!trace.kernel) {
    std::ranges::copy_if(kernelListing(trace.scene), std::back_inserter(lines),
                         [](const CodeLine& line) { return line.part == Part::coords; });
    return lines;
  }
  for (int axis = 0; axis < std::max(dimensionsOf(trace.grid), dimensionsOf(trace.block)); ++axis) {
    const std::string name(1, "xyz"[axis]);
    const auto member = std::array{&Dim3::x, &Dim3::y, &Dim3::z}.at(axis);
    lines.push_back({{}, Part::coords, fmt::format("blockIdx.{0} * blockDim.{0} + threadIdx.{0}", name), name});
    values[name] = Count{record.block().*member} * (trace.block.*member) + record.thread().*member;
  }
  return lines;
}

using Spans = std::vector<CodeSpan>;

double widthInEms(const Spans& spans) { return static_cast<double>(plainText(spans).size()) * kDigitWidth * kSumSize; }

// Each sum on a line, or with its numbers on a second one where it would be too wide.
std::vector<Spans> sumLines(const DrawContext& context, const Record& record, double width) {
  Values values = threadValues(context.trace(), record);
  std::vector<Spans> lines;
  for (const CodeLine& line : sumsOf(context, record, values)) {
    Spans numbers = coloured(context.palette, " = " + line.expression);
    for (CodeSpan& span : numbers) span.text = substituted(span.text, values);
    if (tokensOf(line.expression).size() > 1)
      numbers.push_back({" = " + substituted(line.variable, values), context.palette.text, true});
    lines.push_back(coloured(context.palette, line.variable + " = " + line.expression));
    if (context.concealed) continue;
    if (widthInEms(lines.back()) + widthInEms(numbers) > width) lines.push_back({{" ", {}}});
    lines.back().insert(lines.back().end(), numbers.begin(), numbers.end());
  }
  return lines;
}

struct Hierarchy {
  Hierarchy(const DrawContext& context, Arrangement arrangement)
      : example(exampleThread(context)),
        grid(context.trace().grid, example.record.block(), arrangement.mostOnAxis, "gridDim", 0, 0.3),
        block(context.trace().block, example.record.thread(), arrangement.mostOnAxis, "blockDim", labelLength(context),
              0),
        sideBySide(arrangement.sideBySide) {
    const auto framed = [](const BoxLattice& lattice) {
      return Vec2(std::max(lattice.size().x, 12.0), lattice.size().y + kFrameHeading) + Vec2(2, 2) * kFramePadding;
    };
    const Vec2 first = framed(grid);
    const Vec2 second = framed(block);
    const Vec2 both = sideBySide ? Vec2(first.x + kBetweenFrames + second.x, std::max(first.y, second.y))
                                 : Vec2(std::max(first.x, second.x), first.y + kBetweenFrames * 0.7 + second.y);
    sums = sumLines(context, example.record, std::max(both.x, arrangement.longestSum));
    size = both + Vec2(0, 0.4 + kSumLine * static_cast<double>(sums.size() + 1));
    for (const Spans& line : sums) size.x = std::max(size.x, widthInEms(line));
    const Rect all{(size.x - both.x) / 2, 0, both.x, both.y};
    gridFrame = Rect::at(sideBySide ? Vec2(all.x, (all.h - first.y) / 2) : Vec2((size.x - first.x) / 2, 0), first);
    blockFrame = Rect::at(sideBySide ? Vec2(all.right() - second.x, (all.h - second.y) / 2)
                                     : Vec2((size.x - second.x) / 2, all.h - second.y),
                          second);
    sumsTop = both.y + 0.4;
    for (const auto& [lattice, frame] : {std::pair{&grid, gridFrame}, {&block, blockFrame}})
      lattice->moveTo({frame.centre().x - lattice->size().x / 2, frame.y + kFramePadding + kFrameHeading});
  }

  static std::size_t labelLength(const DrawContext& context) {
    const Trace& trace = context.trace();
    if (context.labels == CellLabel::flatId) return std::to_string(trace.threads - 1).size();
    if (context.labels == CellLabel::index) return std::to_string(trace.tally.maxWrittenIndex).size() + 1;
    return context.labels == CellLabel::xy ? sizeText(context.shape()).size() + 1 : 0;
  }

  Count idOf(const Trace& trace, Dim3 thread) const {
    return example.id - example.id % trace.threadsPerBlock() + flatten(thread, trace.block);
  }

  Visitor example;
  BoxLattice grid;
  BoxLattice block;
  bool sideBySide;
  Rect gridFrame;
  Rect blockFrame;
  std::vector<Spans> sums;
  double sumsTop = 0;
  Vec2 size;
};

std::optional<Record> firstRecord(const DrawContext& context, Count id) {
  return context.result.record(context.trace().firstRecordOf(id));
}

void drawFrame(const EmCanvas& to, const DrawContext& context, Rect frame, const Phrase& heading, Color color) {
  to.canvas.fill(to.at(frame), context.palette.card, to.em * 0.5);
  to.canvas.stroke(to.at(frame), color, to.em * 0.1, to.em * 0.5);
  const std::string text = context.say(heading);
  to.canvas.text(
      to.at(frame.corner() + Vec2(kFramePadding, kFramePadding + 0.5)), text,
      shrunkToFit(to.canvas, text, {Font::bold, to.em * 0.92, color}, (frame.w - 2 * kFramePadding) * to.em));
}

// From the chosen block to the frame that it is pulled out into.
std::array<Vec2, 4> funnelOf(const EmCanvas& to, const Hierarchy& parts) {
  const std::array<Vec2, 4> top = parts.grid.topOf(parts.example.record.block());
  const Rect frame = parts.blockFrame.inset(parts.sideBySide ? 0 : 0.3, parts.sideBySide ? 0.3 : 0);
  const std::array corners = parts.sideBySide
                                 ? std::array{top[1], frame.corner(), Vec2(frame.x, frame.bottom()), top[2]}
                                 : std::array{top[3], frame.corner(), Vec2(frame.right(), frame.y), top[2]};
  return {to.at(corners[0]), to.at(corners[1]), to.at(corners[2]), to.at(corners[3])};
}

void drawThreads(const EmCanvas& to, const DrawContext& context, const Hierarchy& parts) {
  const Trace& trace = context.trace();
  const Palette& palette = context.palette;
  const ThreadLabels labels(context, {}, CellLabel::threadIdx);
  const bool ownLabels =
      !context.concealed && context.labels != CellLabel::automatic && context.labels != CellLabel::threadIdx;
  parts.block.draw(to, palette, palette.muted, true, [&](Dim3 thread) {
    const Count id = parts.idOf(trace, thread);
    const Record record = firstRecord(context, id).value_or(Record());
    const Look look = context.concealed                    ? Look::blank
                      : context.playback.hasRun(trace, id) ? lookOf(record.state())
                                                           : Look::notRun;
    const Cell cell = Cell::of(palette, look);
    const std::string name = tightPositionText(thread, trace.block);
    if (context.labels == CellLabel::none) return BoxLattice::Face{cell};
    if (ownLabels) return BoxLattice::Face{cell, name, labels.textOf(context.labels, record, id), cell.fill().ink()};
    return BoxLattice::Face{cell, "thread"_t.in(context.language), name, cell.fill().ink()};
  });
}

void drawSums(const EmCanvas& to, const DrawContext& context, const Hierarchy& parts) {
  double widest = 0;
  for (const Spans& line : parts.sums) widest = std::max(widest, widthInEms(line));
  Vec2 at{(parts.size.x - widest) / 2, parts.sumsTop + kSumLine / 2};
  const std::string heading = context.say(
      "In {0}:"_t("thread {0} of block {1}"_t(tightPositionText(parts.example.record.thread(), context.trace().block),
                                              tightPositionText(parts.example.record.block(), context.trace().grid))));
  to.canvas.text(to.at(at), heading,
                 shrunkToFit(to.canvas, heading, {Font::text, to.em * kSumSize, context.palette.text},
                             (parts.size.x - at.x) * to.em));
  for (const Spans& line : parts.sums) {
    at.y += kSumLine;
    // Text on a screen comes in whole sizes, and may be wider than was planned.
    drawSpans(to.canvas, to.at(at), line,
              shrunkToFit(to.canvas, std::string(std::lround(widest / kDigitWidth / kSumSize), '0'),
                          {Font::code, to.em * kSumSize, {}}, (parts.size.x - at.x + 0.2) * to.em)
                  .size);
  }
}

class HierarchyPlot final : public Diagram {
 public:
  explicit HierarchyPlot(Arrangement arrangement) : arrangement_(arrangement) {}

  static const std::vector<HierarchyPlot>& forms() {
    static const std::vector<HierarchyPlot> all{HierarchyPlot({true, 8, kLongSum}), HierarchyPlot({false, 8, kLongSum}),
                                                HierarchyPlot({false, 8}),          HierarchyPlot({true, 5}),
                                                HierarchyPlot({false, 5}),          HierarchyPlot({true, 4}),
                                                HierarchyPlot({false, 4})};
    return all;
  }

 private:
  Phrase title() const override { return "Hierarchy"_t; }
  DrawContext asDrawn(DrawContext context, Vec2 /*cell*/) const override { return context; }

  Phrase note(const DrawContext& context) const override {
    const bool plain =
        context.concealed || context.labels == CellLabel::automatic || context.labels == CellLabel::threadIdx;
    if (plain) return {};
    const bool twoLines =
        dimensionsOf(context.trace().block) < 3 && context.labels != CellLabel::xy && context.labels != CellLabel::none;
    return twoLines ? labelNote(CellLabel::automatic, context.labels) : labelNote(context.labels, CellLabel::threadIdx);
  }

  // Of the whole block, which the frame stands for even where it leaves boxes out.
  std::vector<LegendEntry> legend(const DrawContext& context) const override {
    if (context.concealed || context.trace().threads == 0) return {};
    const Hierarchy parts(context, arrangement_);
    StateCounts counts{};
    for (Count local = 0; local < context.trace().threadsPerBlock(); ++local) {
      const Count id = parts.idOf(context.trace(), {0, 0, 0}) + local;
      const std::optional<Record> record =
          context.playback.hasRun(context.trace(), id) ? firstRecord(context, id) : std::nullopt;
      if (record) ++counts.at(static_cast<std::size_t>(record->state()));
    }
    std::vector<LegendEntry> entries = stateLegend(context, counts);
    for (LegendEntry& entry : entries) entry.text = "{0} in this block"_t(entry.text);
    return entries;
  }

  Vec2 extent(const DrawContext& context) const override {
    return context.trace().threads == 0 ? Vec2(20, 4) : Hierarchy(context, arrangement_).size;
  }

  Insets margins(const DrawContext& context, Vec2 /*room*/) const override {
    return {context.em * 0.15, context.em * 0.15, context.em * 0.15, context.em * 0.15};
  }

  Framing framing(const DrawContext& context, Rect outer) const override {
    Framing framing = Plot::framing(context, outer);
    framing.largestCell = context.em * kLargestScale;
    return framing;
  }

  const Diagram& arrangedFor(const DrawContext& context, Vec2 room) const override {
    const auto scaleOf = [&](const HierarchyPlot& form) {
      const Vec2 fit = room / form.extent(context) * (1 / context.em);
      return std::min({fit.x, fit.y, kSmallestGoodScale});
    };
    // Rows of blocks and threads read best one under the other.
    const bool isLine = dimensionsOf(context.trace().grid) == 1 && dimensionsOf(context.trace().block) == 1;
    if (isLine && scaleOf(forms()[1]) == kSmallestGoodScale) return forms()[1];
    return *std::ranges::max_element(forms(), {}, scaleOf);
  }

  Vec2 naturalSize(const DrawContext& context, double width) const override {
    const Vec2 edges = Vec2(0.3, 0.3) * context.em;
    const Vec2 cells = extent(context);
    return cells * std::min(context.em * 1.15, (width - edges.x) / cells.x) + edges;
  }

  void draw(Canvas& canvas, const DrawContext& context, const Viewport& viewport) const override {
    const Trace& trace = context.trace();
    const Palette& palette = context.palette;
    if (trace.threads == 0) {
      if (!context.concealed)
        canvas.text(viewport.area.centre(), context.say("No thread ran."_t),
                    {Font::text, context.em, palette.muted, Align::centre});
      return;
    }
    const Hierarchy parts(context, arrangement_);
    const EmCanvas to{canvas, viewport.origin, viewport.cell.x};
    const ClipScope clip(canvas, viewport.outer);
    const Dim3 chosen = parts.example.record.block();
    drawFrame(to, context, parts.gridFrame,
              context.hidesGrid
                  ? "The grid"_t
                  : "{1}D grid: {0} {0|block|blocks}"_t(grouped(volume(trace.grid)), dimensionsOf(trace.grid)),
              palette.text);
    const std::array<Vec2, 4> funnel = funnelOf(to, parts);
    const auto drawEdges = [&](double strength) {
      for (const std::size_t first : {0, 2})
        canvas.line(funnel.at(first), funnel.at(first + 1), palette.blockIdx.faded(strength), to.em / 13);
    };
    canvas.polygon(funnel, palette.blockIdx.faded(0.09));
    drawEdges(0.5);
    parts.grid.draw(to, palette, palette.blockIdx, !context.hidesGrid, [&](Dim3 block) {
      const Color fill = palette.card.mixed(palette.blockIdx, block == chosen ? 0.85 : 0.12);
      return BoxLattice::Face{Cell::of(fill), "block"_t.in(context.language), tightPositionText(block, trace.grid),
                              block == chosen ? fill.ink() : palette.blockIdx};
    });
    drawEdges(0.2);  // faint over other blocks, whose names must not look struck out
    drawFrame(to, context, parts.blockFrame,
              "{2}D block {0}: {1} {1|thread|threads}"_t(tightPositionText(chosen, trace.grid), trace.threadsPerBlock(),
                                                         dimensionsOf(trace.block)),
              palette.blockIdx);
    drawThreads(to, context, parts);
    parts.block.drawChosen(to, palette, parts.example.record.thread());
    drawSums(to, context, parts);
  }

  std::optional<Target> pick(const DrawContext& context, Vec2 cells) const override {
    const Trace& trace = context.trace();
    if (trace.threads == 0) return std::nullopt;
    const Hierarchy parts(context, arrangement_);
    if (const std::optional<Dim3> thread = parts.block.boxAt(cells)) return Target::thread(parts.idOf(trace, *thread));
    const std::optional<Dim3> block = parts.grid.boxAt(cells);
    if (!block) return std::nullopt;
    return Target::thread(flatten(*block, trace.grid) * trace.threadsPerBlock() +
                          parts.example.id % trace.threadsPerBlock());
  }

  std::optional<Rect> locate(const DrawContext& context, const Focus& focus) const override {
    if (!focus.thread) return std::nullopt;
    const std::array<Vec2, 4> top = Hierarchy(context, arrangement_).block.topOf(focus.thread->record.thread());
    return Rect::at({top[3].x, top[0].y}, {top[1].x - top[3].x, top[2].y - top[0].y});
  }

  std::optional<Target> walk(const DrawContext& context, const Focus& focus, Point step) const override {
    return launchPlot().walk(context, focus, step);
  }

  Arrangement arrangement_;
};

}  // namespace

const Diagram& hierarchyPlot() { return HierarchyPlot::forms().front(); }

}  // namespace gridlens
