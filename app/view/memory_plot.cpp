#include "app/base/text.h"
#include "app/view/field.h"
#include "app/view/markings.h"

namespace gridlens {
namespace {

// A missed cell that holds its index gets a small cross in a corner in place of its pattern.
Sample sampleOf(const DrawContext& context, const Patch& patch, bool showsBlocks, bool labelled) {
  const Maps& maps = context.maps();
  const Count element = patch.firstCell().x;
  const Look look = lookSoFar(context, patch.lookIn(maps.memory), maps.writers, element);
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
    if (fill != context.palette.of(Look::missed)) continue;
    const double arm = rect.h * 0.075;
    const Vec2 centre{rect.right() - 2.2 * arm, rect.y + 2 * arm};
    for (const double down : {arm, -arm})
      canvas.line(centre - Vec2(arm, down), centre + Vec2(arm, down), fill.ink(), context.em / 13);
  }
}

// Brackets under the strip name the rows, where they are wide enough, and what lies past the end.
void drawRows(Canvas& canvas, const DrawContext& context, const Viewport& viewport) {
  const BufferShape shape = context.shape();
  const Rect shown = viewport.shown();
  const auto bracket = [&](Count begin, Count end, const Phrase& name, Color color) {
    const Rect whole = viewport.toCanvas(Rect::at({begin, 0}, {end - begin, 1}));
    const Rect span = whole.intersection(shown);
    if (span.w < 1e-3) return;
    if (whole.x > shown.x + 1e-3) {
      canvas.line(whole.corner(), {whole.x, shown.bottom() + context.em}, context.palette.text, context.em / 9);
    }
    const TextStyle style{Font::text, context.em * 0.78, color, Align::centre};
    if (const std::string text = context.say(name); canvas.widthOf(text, style) < span.w - context.em * 0.3) {
      canvas.text({span.centre().x, shown.bottom() + context.em * 0.7}, text, style);
    }
  };
  const CellRange range = viewport.visible();
  if (shape.rows() > 1 && viewport.cell.x * static_cast<double>(shape.pitch) > context.em) {
    for (Count row = range.x0 / shape.pitch; row < shape.rows() && row * shape.pitch < range.x1; ++row) {
      bracket(row * shape.pitch, (row + 1) * shape.pitch, "row {0}"_t(row), context.palette.muted);
    }
  } else {
    drawColumnNumbers(canvas, context, viewport, shown.bottom() + context.em * 0.7);
    bracket(shape.elements(), context.maps().memory.width(), {}, {});
    return;
  }
  bracket(shape.elements(), context.maps().memory.width(), "past the end"_t, context.palette.bad);
}

class MemoryPlot final : public Plot {
  Phrase title() const override { return "Memory"_t; }

  Phrase note(const DrawContext& context) const override {
    const Count beyond = context.maps().beyondMemory;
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
    return {context.concealed ? context.shape().elements() : context.maps().memory.width(), 1};
  }

  Insets margins(const DrawContext& context, Vec2 /*room*/) const override {
    return {context.em * 0.3, context.em * 0.2, context.em * 0.3, context.em * 1.25};
  }

  void draw(Canvas& canvas, const DrawContext& context, const Viewport& viewport) const override {
    const bool showsBlocks = viewport.cell.x > context.em * 0.2;
    const CellRange range = viewport.visible();
    const std::size_t digits =
        std::to_string(context.onPaper ? context.maps().memory.width() - 1 : range.x1 - 1).size();
    std::optional<TextStyle> label = labelStyle(context, viewport.cell, digits, 0.44, Font::code);
    if (context.concealed || context.labels == CellLabel::none) label.reset();
    const FieldStyle style{(showsBlocks ? 1U : 0U) + (label ? 2U : 0U), 2,
                           context.concealed ? context.palette.muted : context.palette.card};
    drawField(canvas, context, viewport, context.maps().memory, style,
              [&](const Patch& patch) { return sampleOf(context, patch, showsBlocks, label.has_value()); });
    if (context.concealed) canvas.stroke(viewport.shown(), context.palette.muted, context.em / 15);
    if (label) drawIndices(canvas, context, viewport, *label);
    drawRows(canvas, context, viewport);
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
    if (!focus.element || *focus.element >= context.maps().memory.width()) return std::nullopt;
    return cellRect({*focus.element, 0});
  }

  std::optional<Target> walk(const DrawContext& context, const Focus& focus, Point step) const override {
    return Plot::walk(context, focus, {step.x + step.y * context.shape().pitch, 0});
  }
};

}  // namespace

const Plot& memoryPlot() {
  static const MemoryPlot plot;
  return plot;
}

}  // namespace gridlens
