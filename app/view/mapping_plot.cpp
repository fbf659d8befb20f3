// Threads above, the buffer below, and a line for each write or read.

#include <cmath>

#include "app/base/text.h"
#include "app/view/access_text.h"
#include "app/view/field.h"
#include "app/view/legend.h"
#include "app/view/mapping.h"
#include "app/view/markings.h"
#include "app/view/text_layout.h"

namespace gridlens {
namespace {

// In ems.
constexpr double kHeadingLine = 1.35;
constexpr double kBracketLine = 1.3;
constexpr double kBoxHeight = 1.8;
constexpr double kWidestBox = 3;
constexpr double kLinesHeight = 6;
// Of the plot's height. It only tells a click on a thread from one on an element.
constexpr double kThreadShare = 0.5;

bool hasThreadRows(const Mapping& mapping) {
  return !mapping.threads.empty() && mapping.threads.front().row != mapping.threads.back().row;
}

Look lookOfThread(const DrawContext& context, const Mapping::Thread& thread) {
  if (context.concealed) return Look::blank;
  return context.playback.hasRun(context.trace(), thread.id) ? lookOf(thread.record.state()) : Look::notRun;
}

Look lookOfElement(const DrawContext& context, const Mapping::Element& element) {
  if (element.index < 0 || element.index >= context.maps().memoryLength)
    return context.concealed ? Look::none : element.look;
  return lookSoFar(context, element.look, context.maps().writers, element.index);
}

// Elements are the darker blue, so that the legend can count both.
Cell cellOfElement(const Palette& palette, Look look) {
  return look == Look::covered ? Cell::of(palette.coveredOtherBlock) : Cell::of(palette, look);
}

// threadIdx, or only its x where the boxes are narrow.
std::optional<TextStyle> threadIdxStyle(const DrawContext& context, Vec2 box, bool xAlone) {
  const Dim3 block = context.trace().block;
  const std::size_t characters =
      xAlone ? std::to_string(block.x - 1).size()
             : positionText({block.x - 1, block.y - 1, block.z - 1}, block).size() - dimensionsOf(block);
  return labelStyle(context, box, std::max<std::size_t>(characters, 2), 0.48, Font::codeBold);
}

class MappingPainter {
 public:
  MappingPainter(Canvas& canvas, const DrawContext& context, const Viewport& viewport)
      : canvas_(canvas),
        context_(context),
        palette_(context.palette),
        em_(context.em),
        viewport_(viewport),
        held_(mappingOf(context)),
        mapping_(*held_),
        box_(viewport.cell.x, em_ * kBoxHeight) {
    Rect area = viewport.shown();
    threads_ = area.cutTop(box_.y);
    elements_ = area.cutBottom(box_.y);
  }

  void draw() {
    drawHeadings();
    const ClipScope clip(
        canvas_, Rect{viewport_.area.x, viewport_.outer.y, viewport_.area.w, viewport_.outer.h}.inset(-em_ * 0.25, 0));
    if (!context_.concealed) drawLines();
    drawThreads();
    drawElements();
    drawThreadBrackets();
    drawElementBrackets();
    drawFocus();
  }

 private:
  Rect boxAt(double x, const Rect& row) const { return {viewport_.toCanvas(Vec2(x, 0)).x, row.y, box_.x, row.h}; }
  bool isVisible(const Rect& box) const { return box.right() > viewport_.area.x && box.x < viewport_.area.right(); }
  bool xAlone() const { return dimensionsOf(context_.trace().block) == 1 || !threadIdxStyle(context_, box_, false); }
  double bracketsAbove() const { return em_ * kBracketLine * (hasThreadRows(mapping_) ? 2 : 1); }

  void drawHeadings() {
    const auto write = [&](double y, const Phrase& words) {
      const std::string text = context_.say(words);
      const TextStyle style = shrunkToFit(canvas_, text, {Font::text, em_ * 0.85, palette_.text}, viewport_.area.w);
      canvas_.text({std::min(threads_.x, viewport_.area.right() - canvas_.widthOf(text, style)), y}, text, style);
    };
    const Trace& trace = context_.trace();
    const double top = threads_.y - bracketsAbove() - em_ * kHeadingLine / 2;
    if (!trace.shownBuffer()) return write(top, mapSubject(trace));
    const bool hasThreads = !mapping_.threads.empty();
    const Phrase threads =
        (hasThreads ? "Threads of {0}"_t : "There is no thread in {0}"_t)(mapping_.part.name(context_.result));
    const bool byThreadIdx =
        hasThreads && context_.labels == CellLabel::automatic && threadIdxStyle(context_, box_, xAlone());
    write(top, byThreadIdx ? "{0}, by {1}"_t(threads, xAlone() ? "threadIdx.x" : "threadIdx") : threads);
    const std::string name = excerpt(trace.shownBuffer()->name, 24);
    write(elements_.bottom() + em_ * (kBracketLine + kHeadingLine / 2),
          trace.shown.reads ? "Memory: the elements of {0} that they read"_t(name)
                            : "Memory: the elements of {0} that they write"_t(name));
  }

  void drawLine(Vec2 thread, Vec2 element, Color color, double width) {
    const Vec2 tip = context_.trace().shown.reads ? thread : element;
    const Vec2 tail = context_.trace().shown.reads ? element : thread;
    const Vec2 along = (tip - tail) * (1 / std::max(1e-9, std::hypot(tip.x - tail.x, tip.y - tail.y)));
    const double head = box_.x > em_ * 0.8 ? std::max(em_ * 0.42, width * 3.5) : 0;
    canvas_.line(tail, tip - along * (head * 0.8), color, width);
    const Vec2 wing = Vec2(-along.y, along.x) * (head * 0.38);
    if (head > 0) canvas_.triangle(tip, tip - along * head + wing, tip - along * head - wing, color);
  }

  // Short lines that stand for the threads that are not shown.
  void drawStubs(double width) {
    for (const Mapping::Element& element : mapping_.elements) {
      const Rect box = boxAt(element.x, elements_);
      const Count stubs = context_.playback.threadsRun ? 0 : std::min<Count>(element.others, 3);
      for (Count i = 0; i < stubs; ++i) {
        const Vec2 foot{box.centre().x, box.y};
        const double lean =
            (static_cast<double>(i) - static_cast<double>(stubs - 1) / 2 + (element.lines > 0 ? 0.7 : 0)) * 0.4;
        canvas_.line(foot, foot + Vec2(lean * std::min(box_.x, em_ * 1.5), -em_ * 0.9), palette_.muted, width);
      }
    }
  }

  // The lines of a fault are heavier, and drawn last.
  void drawLines() {
    enum class Weight : std::uint8_t { light, heavy, heaviest };
    const double thin = std::clamp(box_.x * 0.2, em_ * 0.025, em_ * 0.075);
    const Color plain = palette_.isGrey() ? Color::grey(130) : palette_.accent;
    drawStubs(thin);
    for (const auto& [pass, width] :
         {std::pair{Weight::light, thin}, {Weight::heavy, thin * 1.6}, {Weight::heaviest, em_ * 0.16}}) {
      for (const auto& [from, to] : mapping_.lines) {
        const Mapping::Thread& thread = mapping_.threads[from];
        const Mapping::Element& element = mapping_.elements[to];
        const Look look = lookOfElement(context_, element);
        const bool faulty = (context_.scene().coords != Coords::stride && thread.record.misplaced()) ||
                            look == Look::outOfBounds || look == Look::stray ||
                            (look == Look::duplicate && !context_.trace().shown.reads);
        const bool selected = isMarked() && context_.thread()->id == thread.id;
        const Weight weight = selected ? Weight::heaviest : faulty ? Weight::heavy : Weight::light;
        if (weight != pass || lookOfThread(context_, thread) == Look::notRun) continue;
        const Color color = selected ? palette_.text : faulty ? palette_.bad : plain;
        drawLine({boxAt(thread.x, threads_).centre().x, threads_.bottom()},
                 {boxAt(element.x, elements_).centre().x, elements_.y}, color, width);
      }
    }
  }

  void drawBox(Rect box, Cell cell) {
    if (box.w > em_ * 0.5) return drawSwatch(canvas_, palette_, box, cell, em_);
    canvas_.fill(box.inset(box.w > em_ * 0.2 ? box.w * 0.06 : 0, 0), cell.fill());
  }

  void drawGaps(const std::vector<double>& gaps, const Rect& row) {
    const double dot = std::clamp(box_.x * 0.16, em_ * 0.05, em_ * 0.18);
    for (const double gap : gaps) {
      for (const double off : {-2, 0, 2})
        canvas_.fill(Rect::around({viewport_.toCanvas(Vec2(gap, 0)).x + off * dot, row.centre().y}, {dot, dot}),
                     palette_.text, dot);
    }
  }

  void drawThreads() {
    const bool automatic = context_.labels == CellLabel::automatic;
    const ThreadLabels labels(context_, box_, CellLabel::threadIdx);
    const std::optional<TextStyle> style = threadIdxStyle(context_, box_, xAlone());
    for (const Mapping::Thread& thread : mapping_.threads) {
      const Rect box = boxAt(thread.x, threads_);
      if (!isVisible(box)) continue;
      const Cell cell = Cell::of(palette_, lookOfThread(context_, thread));
      drawBox(box, cell);
      if (!automatic) labels.draw(canvas_, box, thread.record, thread.id, cell.fill());
      if (!automatic || !style) continue;
      drawLabel(
          canvas_, box.centre(),
          xAlone() ? std::to_string(thread.record.thread().x) : labels.textOf(CellLabel::threadIdx, thread.record, 0),
          *style, cell.fill());
    }
    drawGaps(mapping_.threadGaps, threads_);
  }

  std::optional<TextStyle> indexStyle() const {
    if (mapping_.elements.empty() || context_.labels == CellLabel::none) return std::nullopt;
    const std::size_t digits = std::max({std::to_string(mapping_.elements.front().index).size(),
                                         std::to_string(mapping_.elements.back().index).size(), std::size_t{2}});
    return labelStyle(context_, box_, digits, 0.48, Font::codeBold);
  }

  void drawElements() {
    const std::optional<TextStyle> style = indexStyle();
    for (const Mapping::Element& element : mapping_.elements) {
      const Rect box = boxAt(element.x, elements_);
      const Look look = lookOfElement(context_, element);
      if (!isVisible(box) || (context_.concealed && element.look == Look::outOfBounds)) continue;
      const Cell cell = cellOfElement(palette_, look == Look::none ? Look::blank : look);
      const bool crossInCorner = style && look == Look::missed;
      drawBox(box, crossInCorner ? Cell::of(cell.fill()) : cell);
      if (style) drawLabel(canvas_, box.centre(), std::to_string(element.index), *style, cell.fill());
      if (crossInCorner) drawCornerCross(canvas_, context_, box);
    }
    drawGaps(mapping_.elementGaps, elements_);
  }

  // A bracket over or under each run of boxes with one key, and the first of its names that fits.
  template <class Box, class Key, class Names>
  void drawRuns(const std::vector<Box>& boxes, double y, double side, const TextStyle& style, Key keyOf,
                Names namesOf) {
    for (std::size_t first = 0, end = 0; first < boxes.size(); first = end) {
      for (end = first + 1; end < boxes.size() && keyOf(boxes[end]) == keyOf(boxes[first]);) ++end;
      const double left = std::max(viewport_.area.x, boxAt(boxes[first].x, threads_).x);
      const double right = std::min(viewport_.area.right(), boxAt(boxes[end - 1].x, threads_).right());
      if (right - left < em_ * 0.5) continue;
      const double inset = std::min(em_ * 0.12, box_.x * 0.2);
      drawBracket(canvas_, {left + inset, y + side * em_ * 0.3}, {right - inset, y + side * em_ * 0.3},
                  {0, -side * em_ * 0.2}, style.color, em_ / 15);
      for (const Phrase& name : namesOf(boxes[first], boxes[end - 1])) {
        const std::string text = context_.say(name);
        if (canvas_.widthOf(text, style) > right - left - em_ * 0.15) continue;
        canvas_.text({(left + right) / 2, y + side * em_ * 0.85}, text, style);
        break;
      }
    }
  }

  void drawThreadBrackets() {
    using Thread = const Mapping::Thread&;
    const Trace& trace = context_.trace();
    drawRuns(
        mapping_.threads, threads_.y, -1, {Font::codeBold, em_ * 0.72, palette_.blockIdx, Align::centre},
        [&](Thread thread) {
          return std::pair(thread.id / trace.threadsPerBlock(), mapping_.part.span == Span::block ? 0 : thread.row);
        },
        [&](Thread thread, Thread /*last*/) {
          const std::string position = blockPositionText(thread.record.block(), trace.grid);
          return std::array<Phrase, 3>{"block {0}"_t(position), position,
                                       replaceAll(replaceAll(replaceAll(position, " ", ""), "(", ""), ")", "")};
        });
    if (!hasThreadRows(mapping_)) return;
    drawRuns(
        mapping_.threads, threads_.y - em_ * kBracketLine, -1, {Font::text, em_ * 0.75, palette_.muted, Align::centre},
        [](Thread thread) { return thread.row; },
        [](Thread thread, Thread /*last*/) {
          return std::array<Phrase, 2>{"thread row {0}"_t(thread.row), thread.row};
        });
  }

  // Where the boxes are too narrow for their indices, the brackets give them.
  void drawElementBrackets() {
    using Element = const Mapping::Element&;
    const BufferShape shape = context_.shape();
    const bool numbered = indexStyle().has_value();
    const auto rowOf = [&](Element element) {
      return element.index < 0 ? -1 : std::min(element.index / shape.pitch, shape.rows());
    };
    const auto keyOf = [&](Element element) {
      return std::pair(
          rowOf(element),
          numbered ? 0 : std::ranges::lower_bound(mapping_.elementGaps, element.x) - mapping_.elementGaps.begin());
    };
    std::vector<Mapping::Element> shown = mapping_.elements;
    std::erase_if(shown, [&](Element element) {
      const bool outside = rowOf(element) < 0 || rowOf(element) == shape.rows();
      return outside ? context_.concealed : numbered && shape.rows() == 1;
    });
    drawRuns(shown, elements_.bottom(), 1, {Font::text, em_ * 0.75, palette_.muted, Align::centre}, keyOf,
             [&](Element first, Element last) {
               const Count row = rowOf(first);
               const Phrase range = first.index == last.index
                                        ? Phrase(first.index)
                                        : Phrase(std::to_string(first.index) + "–" + std::to_string(last.index));
               const Phrase name = row < 0               ? "before the start"_t
                                   : row == shape.rows() ? "past the end"_t
                                   : shape.rows() == 1   ? range
                                                         : "row {0}"_t(row);
               if (numbered || name.english() == range.english()) return std::vector<Phrase>{name};
               return std::vector<Phrase>{"{0}: {1}"_t(name, range), range, first.index};
             });
  }

  // A row, a block or a warp that was named is the whole picture, and its first thread is nothing special.
  bool isMarked() const { return context_.thread() && context_.focus->target.span == Span::automatic; }

  void drawFocus() {
    if (!context_.focus || context_.concealed || context_.focus->target.span != Span::automatic) return;
    for (const Mapping::Thread& thread : mapping_.threads) {
      if (isMarked() && context_.thread()->id == thread.id) drawSelection(canvas_, context_, boxAt(thread.x, threads_));
    }
    for (const Mapping::Element& element : mapping_.elements) {
      if (context_.focus->element == element.index) drawSelection(canvas_, context_, boxAt(element.x, elements_));
    }
  }

  Canvas& canvas_;
  const DrawContext& context_;
  const Palette& palette_;
  double em_;
  const Viewport& viewport_;
  std::shared_ptr<const Mapping> held_;
  const Mapping& mapping_;
  Vec2 box_;
  Rect threads_;
  Rect elements_;
};

class MappingPlot final : public Diagram {
  Phrase title() const override { return "Mapping"_t; }
  CellLabel usualLabel() const override { return CellLabel::threadIdx; }

  Phrase note(const DrawContext& context) const override {
    if (context.concealed) return {};
    if (mappingOf(context)->isCut) return "Each thread has lines for only its first elements."_t;
    return context.labels == CellLabel::automatic ? Phrase() : labelNote(context.labels, usualLabel());
  }

  DrawContext asDrawn(DrawContext context, Vec2 cell) const override {
    return context.labels == CellLabel::automatic ? context : Plot::asDrawn(context, {cell.x, context.em * kBoxHeight});
  }

  double leastLabelledCell(const DrawContext& context) const override {
    return ThreadLabels(context, {}, usualLabel()).leastCell();
  }

  std::vector<LegendEntry> legend(const DrawContext& context) const override {
    if (context.concealed) return {};
    const std::shared_ptr<const Mapping> mapping = mappingOf(context);
    StateCounts states{};
    for (const Mapping::Thread& thread : mapping->threads)
      states.at(static_cast<std::size_t>(thread.record.state())) +=
          lookOfThread(context, thread) == Look::notRun ? 0 : 1;
    std::vector<LegendEntry> entries = stateLegend(context, states);
    std::map<Look, Count> looks;
    for (const Mapping::Element& element : mapping->elements) ++looks[lookOfElement(context, element)];
    for (const Look look :
         {Look::covered, Look::duplicate, Look::missed, Look::wrong, Look::outOfBounds, Look::padding}) {
      if (looks.contains(look))
        entries.push_back(
            {cellOfElement(context.palette, look), placesText(context.trace(), look)(grouped(looks[look]))});
    }
    if (!mapping->elementGaps.empty() || !mapping->threadGaps.empty())
      entries.push_back({{}, "counted: only the boxes shown"_t});
    const auto hasOthers = [](const Mapping::Element& element) { return element.others > 0; };
    if (!context.playback.threadsRun && std::ranges::any_of(mapping->elements, hasOthers))
      entries.push_back({{}, "short lines: threads that are not shown"_t});
    return entries;
  }

  Vec2 extent(const DrawContext& context) const override { return {mappingOf(context)->width, 1}; }

  Insets margins(const DrawContext& context, Vec2 /*room*/) const override {
    const double em = context.em;
    return {em * 0.3, em * (kHeadingLine + kBracketLine * (hasThreadRows(*mappingOf(context)) ? 2 : 1)), em * 0.3,
            em * (kBracketLine + kHeadingLine)};
  }

  // It zooms across only, and keeps its height.
  Framing framing(const DrawContext& context, Rect outer) const override {
    Framing framing = Plot::framing(context, outer);
    framing.largestCell = context.em * kWidestBox;
    framing.height = std::min(framing.area.h, context.em * (2 * kBoxHeight + 2.5 * kLinesHeight));
    return framing;
  }

  Vec2 naturalSize(const DrawContext& context, double width) const override {
    const Insets around = margins(context, {});
    const double boxes = std::max(extent(context).x * context.em * kWidestBox, context.em * 22);
    return {std::min(width, boxes + around.left + around.right),
            around.top + around.bottom + context.em * (2 * kBoxHeight + kLinesHeight)};
  }

  void draw(Canvas& canvas, const DrawContext& context, const Viewport& viewport) const override {
    MappingPainter(canvas, context, viewport).draw();
  }

  std::optional<Target> pick(const DrawContext& context, Vec2 cells) const override {
    const std::shared_ptr<const Mapping> mapping = mappingOf(context);
    const auto holds = [&](const auto& box) { return cells.x >= box.x && cells.x < box.x + 1; };
    if (cells.y < 0 || cells.y >= 1) return std::nullopt;
    if (cells.y < kThreadShare) {
      const auto thread = std::ranges::find_if(mapping->threads, holds);
      return thread == mapping->threads.end() ? std::nullopt : std::optional(Target::thread(thread->id));
    }
    const auto element = std::ranges::find_if(mapping->elements, holds);
    return element == mapping->elements.end() ? std::nullopt : std::optional(Target::element(element->index));
  }

  std::optional<Rect> locate(const DrawContext& context, const Focus& focus) const override {
    const std::shared_ptr<const Mapping> mapping = mappingOf(context);
    for (const Mapping::Thread& thread : mapping->threads) {
      if (focus.thread && focus.thread->id == thread.id && focus.target.kind != Target::Kind::element)
        return Rect{thread.x, 0, 1, kThreadShare};
    }
    for (const Mapping::Element& element : mapping->elements) {
      if (focus.element == element.index) return Rect{element.x, kThreadShare, 1, 1 - kThreadShare};
    }
    return std::nullopt;
  }

  // Left and right go along a line of boxes, up goes to a thread, and down to its element.
  std::optional<Target> walk(const DrawContext& context, const Focus& focus, Point step) const override {
    const std::shared_ptr<const Mapping> mapping = mappingOf(context);
    if (mapping->threads.empty()) return std::nullopt;
    if (step.y > 0 && focus.element) return Target::element(*focus.element);
    if (step.y == 0 && focus.element && focus.target.kind == Target::Kind::element)
      return Target::element(std::clamp<Count>(*focus.element + step.x, 0, context.maps().memoryLength - 1));
    const auto at = std::ranges::find(mapping->threads, focus.thread ? focus.thread->id : -1, &Mapping::Thread::id);
    const Count next = at == mapping->threads.end() ? 0 : at - mapping->threads.begin() + step.x;
    return Target::thread(mapping->threads[std::clamp<Count>(next, 0, std::ssize(mapping->threads) - 1)].id);
  }
};

}  // namespace

const Diagram& mappingPlot() {
  static const MappingPlot plot;
  return plot;
}

}  // namespace gridlens
