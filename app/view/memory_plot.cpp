#include <fmt/format.h>

#include "app/base/text.h"
#include "app/view/field.h"
#include "app/view/markings.h"

namespace gridlens {
namespace {

// A missed cell that holds its index gets a small cross in a corner in place of its pattern.
Sample sampleOf(const DrawContext& context, const Patch& patch, bool showsBlocks, bool labelled) {
  const Maps& maps = context.maps();
  const Count element = patch.firstCell().x;
  const Look look = lookSoFar(context, patch.lookIn(maps.memory().looks), maps.writers, element);
  const std::optional<Count> writer = showsBlocks && look == Look::covered ? maps.writers.first(element) : std::nullopt;
  if (writer) {
    const Dim3 block = unflatten(context.result.blockOfRecord(*writer), context.trace().grid);
    if ((block.x + block.y) % 2 == 1) return {Cell::of(context.palette.coveredOtherBlock)};
  }
  return {labelled && look == Look::missed ? Cell::of(context.palette.of(look)) : Cell::of(context.palette, look)};
}

void drawIndices(Canvas& canvas, const DrawContext& context, const Viewport& viewport, const TextStyle& style) {
  const ClipScope clip(canvas, viewport.area);
  const CellRange range = viewport.visible();
  for (Count element = range.x0; element < range.x1; ++element) {
    const Color fill = sampleOf(context, {0, element, 0}, true, true).cell.fill();
    const Rect rect = viewport.rectOf({element, 0});
    if (fill.a > 0) drawLabel(canvas, rect.centre(), std::to_string(element), style, fill);
    if (fill == context.palette.of(Look::missed)) drawCornerCross(canvas, context, rect);
  }
}

// Brackets under the strip name the rows, where they are wide enough, and what lies past the end.
void drawRows(Canvas& canvas, const DrawContext& context, const Viewport& viewport, bool labelled) {
  const BufferShape shape = context.shape();
  const Rect shown = viewport.shown();
  const bool hasRoom = viewport.outer.bottom() - shown.bottom() > context.em;
  const auto bracket = [&](Count begin, Count end, const Phrase& name, Color color) {
    const Rect whole = viewport.toCanvas(Rect::at({begin, 0}, {end - begin, 1}));
    const Rect span = whole.intersection(shown);
    if (span.w < 1e-3) return;
    if (whole.x > shown.x + 1e-3) {
      canvas.line(whole.corner(), {whole.x, shown.bottom() + (hasRoom ? context.em : shown.h * 0.15)},
                  context.palette.text, context.em / 9);
    }
    const TextStyle style{Font::text, context.em * 0.78, color, Align::centre};
    if (const std::string text = context.say(name);
        hasRoom && canvas.widthOf(text, style) < span.w - context.em * 0.3) {
      canvas.text({span.centre().x, shown.bottom() + context.em * 0.7}, text, style);
    }
  };
  const CellRange range = viewport.visible();
  if (shape.rows() > 1 && viewport.cell.x * static_cast<double>(shape.pitch) > context.em) {
    for (Count row = range.x0 / shape.pitch; row < shape.rows() && row * shape.pitch < range.x1; ++row) {
      const Phrase name =
          shape.depth > 1 ? fmt::format("z={} y={}", row / shape.height, row % shape.height) : "row {0}"_t(row);
      bracket(row * shape.pitch, (row + 1) * shape.pitch, name, context.palette.muted);
    }
  } else {
    if (hasRoom && !labelled) drawColumnNumbers(canvas, context, viewport, shown.bottom() + context.em * 0.7);
    bracket(shape.elements(), context.maps().memoryLength, {}, {});
    return;
  }
  bracket(shape.elements(), context.maps().memoryLength, "past the end"_t, context.palette.bad);
}

class MemoryLine final : public Plot {
  Phrase title() const override { return "Memory"_t; }

  Phrase note(const DrawContext& context) const override {
    const Count beyond = context.maps().memory().beyondStrip;
    if (beyond > 0 && !context.concealed)
      return "{0} more {0|write lies|writes lie} beyond the strip"_t(grouped(beyond));
    const Buffer* buffer = context.trace().shownBuffer();
    if (!buffer) return {};
    const std::string range = buffer->name + "[0 … " + std::to_string(buffer->count() - 1) + "]";
    return buffer->shape.rows() == 1 ? range : "{0}, row after row"_t(range);
  }

  std::vector<LegendEntry> legend(const DrawContext& context) const override {
    const Count padding = context.shape().pitch - context.shape().width;
    if (padding == 0 || context.concealed) return {};
    const Count bytes = padding * context.elementBytes();
    return {{Cell::of(context.palette, Look::padding), "{0} {0|byte|bytes} of padding in each row"_t(bytes)}};
  }

  Vec2 extent(const DrawContext& context) const override {
    return {context.concealed ? context.shape().elements() : context.maps().memoryLength, 1};
  }

  Insets margins(const DrawContext& context, Vec2 /*room*/) const override {
    return {context.em * 0.3, context.em * 0.2, context.em * 0.3, context.em * 1.25};
  }

  void draw(Canvas& canvas, const DrawContext& context, const Viewport& viewport) const override {
    const bool showsBlocks = viewport.cell.x > context.em * 0.2;
    const CellRange range = viewport.visible();
    const std::size_t digits =
        std::to_string(context.onPaper || memoryPlotLines(context) > 1 ? context.maps().memoryLength - 1 : range.x1 - 1)
            .size();
    std::optional<TextStyle> label = labelStyle(context, viewport.cell, digits, 0.55, Font::code);
    if (context.concealed || context.labels == CellLabel::none) label.reset();
    const FieldStyle style{(showsBlocks ? 1U : 0U) + (label ? 2U : 0U), 2,
                           context.concealed ? context.palette.muted : context.palette.card};
    drawField(canvas, context, viewport, context.maps().memory().looks, style,
              [&](const Patch& patch) { return sampleOf(context, patch, showsBlocks, label.has_value()); });
    if (context.concealed) canvas.stroke(viewport.shown(), context.palette.muted, context.em / 15);
    if (label) drawIndices(canvas, context, viewport, *label);
    drawRows(canvas, context, viewport, label.has_value());
    if (!context.focus || context.concealed) return;
    const ClipScope clip(canvas, viewport.area.inset(-context.em * 0.3));
    drawOutline(canvas, context, viewport, context.focus->blockElements);
    if (const auto cells = locate(context, *context.focus)) drawSelection(canvas, context, viewport.toCanvas(*cells));
  }

  std::optional<Target> pick(const DrawContext& context, Vec2 cells) const override {
    const std::optional<Target> cell = Plot::pick(context, cells);
    return cell ? std::optional(Target::element(cell->at.x)) : std::nullopt;
  }

  std::optional<Rect> locate(const DrawContext& context, const Focus& focus) const override {
    if (!focus.element || *focus.element >= context.maps().memoryLength) return std::nullopt;
    return cellRect({*focus.element, 0});
  }

  std::optional<Target> walk(const DrawContext& context, const Focus& focus, Point step) const override {
    return Plot::walk(context, focus, {step.x + step.y * context.shape().pitch, 0});
  }
};

Count cellsPerLine(const DrawContext& context) {
  constexpr Count kLongestLine = 40;
  constexpr Count kMostLines = 6;
  const auto length = static_cast<Count>(memoryLine().extent(context).x);
  const Count lines = ceilDivide(length, kLongestLine);
  if (length <= kLongestLine + 8 || lines > kMostLines) return length;
  const Count pitch = context.shape().pitch;
  const Count wholeRows = ceilDivide(ceilDivide(length, lines), pitch) * pitch;
  return wholeRows <= kLongestLine ? wholeRows : ceilDivide(length, lines);
}

class MemoryPlot final : public Plot {
  static constexpr double kLineStep = 1.25;  // in cells

  Phrase title() const override { return memoryLine().title(); }
  Phrase note(const DrawContext& context) const override { return memoryLine().note(context); }
  std::vector<LegendEntry> legend(const DrawContext& context) const override { return memoryLine().legend(context); }

  Vec2 extent(const DrawContext& context) const override {
    return {cellsPerLine(context), static_cast<double>(memoryPlotLines(context) - 1) * kLineStep + 1};
  }

  Insets margins(const DrawContext& context, Vec2 room) const override {
    Insets insets = memoryLine().margins(context, room);
    if (memoryPlotLines(context) > 1) insets.bottom = context.em * 0.3;
    return insets;
  }

  void draw(Canvas& canvas, const DrawContext& context, const Viewport& viewport) const override {
    const Count lines = memoryPlotLines(context);
    if (lines == 1) return memoryLine().draw(canvas, context, viewport);
    const Count length = cellsPerLine(context);
    for (Count line = 0; line < lines; ++line) {
      const Rect box = viewport.toCanvas(Rect::at({0, static_cast<double>(line) * kLineStep}, {length, 1}));
      const Rect area = box.intersection(viewport.area);
      if (area.empty()) continue;
      memoryLine().draw(canvas, context,
                        {area, area, memoryLine().extent(context),
                         box.corner() - Vec2(line * length, 0) * viewport.cell, viewport.cell});
    }
  }

  std::optional<Target> pick(const DrawContext& context, Vec2 cells) const override {
    if (!Plot::pick(context, cells)) return std::nullopt;
    const auto line = static_cast<Count>(cells.y / kLineStep);
    return memoryLine().pick(context, {static_cast<double>(line * cellsPerLine(context)) + cells.x, 0});
  }

  std::optional<Rect> locate(const DrawContext& context, const Focus& focus) const override {
    if (!focus.element || !memoryLine().locate(context, focus)) return std::nullopt;
    const Count length = cellsPerLine(context);
    const Count line = *focus.element / length;
    return Rect::at({*focus.element % length, static_cast<double>(line) * kLineStep}, {1, 1});
  }

  std::optional<Target> walk(const DrawContext& context, const Focus& focus, Point step) const override {
    return memoryLine().walk(context, focus, step);
  }
};

}  // namespace

Count memoryPlotLines(const DrawContext& context) {
  return ceilDivide(static_cast<Count>(memoryLine().extent(context).x), cellsPerLine(context));
}

const Plot& memoryLine() {
  static const MemoryLine plot;
  return plot;
}

const Plot& memoryPlot() {
  static const MemoryPlot plot;
  return plot;
}

}  // namespace gridlens
