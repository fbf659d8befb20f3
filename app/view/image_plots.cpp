#include "app/view/field.h"
#include "app/view/kernel/pictures.h"
#include "app/view/markings.h"

namespace gridlens {
namespace {

class ImagePlot : public Plot {
 public:
  Vec2 extent(const DrawContext& context) const override { return {context.scene().width, context.scene().height}; }

  Insets margins(const DrawContext& context, Vec2 /*room*/) const override {
    const double edge = context.em * 0.3;
    if (!context.onPaper) return {edge, edge, edge, edge};
    return {rowNumbersWidth(context, context.scene().height) + context.em * 0.7, context.em * 1.35, edge, edge};
  }

  void draw(Canvas& canvas, const DrawContext& context, const Viewport& viewport) const override {
    const FieldStyle style{0, 1, Color::grey(128).faded(0.4), {}, context.palette.of(Look::missed)};
    drawField(canvas, context, viewport, plane(context), style,
              [&](const Patch& patch) { return sample(context, patch); });
    const Rect shown = viewport.shown();
    if (context.onPaper) {
      drawColumnNumbers(canvas, context, viewport, shown.y - context.em * 0.75);
      drawRowNumbers(canvas, context, viewport, shown.x - context.em * 0.55);
    }
    canvas.stroke(shown.inset(-context.em / 30), context.palette.muted.faded(0.6), context.em / 15);
    drawValues(canvas, context, viewport);
    if (!context.focus) return;
    const ClipScope clip(canvas, viewport.area.inset(-context.em * 0.3));
    drawOutline(canvas, context, viewport, context.focus->blockPixels);
    if (const auto cells = locate(context, *context.focus)) drawSelection(canvas, context, viewport.toCanvas(*cells));
  }

  std::optional<Rect> locate(const DrawContext& context, const Focus& focus) const override {
    if (!focus.element || (context.concealed && !(focus.cell && context.scene().contains(*focus.cell))))
      return std::nullopt;
    const Point at = context.scene().pixelOf(*focus.element);
    return context.scene().contains(at) ? std::optional(cellRect(at)) : std::nullopt;
  }

 protected:
  virtual const Pyramid& plane(const DrawContext& context) const = 0;
  // Look::covered where the pixel's value shows as it is.
  virtual Look lookAt(const DrawContext& context, const Patch& patch) const = 0;

 private:
  static bool showsValue(Look look) { return look != Look::notRun && look != Look::blank; }

  Sample sample(const DrawContext& context, const Patch& patch) const {
    const Look look = lookAt(context, patch);
    if (!showsValue(look)) return {Cell::of(context.palette, look)};
    return {Cell::of(Color::grey(plane(context).at(patch.level, patch.x, patch.y))), -1, look == Look::missed ? 1 : -1};
  }

  void drawValues(Canvas& canvas, const DrawContext& context, const Viewport& viewport) const {
    const std::optional<TextStyle> style = labelStyle(context, viewport.cell, 3, 0.42, Font::code);
    if (!style || context.labels == CellLabel::none) return;
    const ClipScope clip(canvas, viewport.area);
    const CellRange range = viewport.visible();
    for (Count y = range.y0; y < range.y1; ++y) {
      for (Count x = range.x0; x < range.x1; ++x) {
        if (!showsValue(lookAt(context, {0, x, y}))) continue;
        const std::uint8_t value = plane(context).at(0, x, y);
        drawLabel(canvas, viewport.rectOf({x, y}).centre(), std::to_string(value), *style, Color::grey(value));
      }
    }
  }
};

class InputPlot final : public ImagePlot {
  Phrase title() const override { return "Input"_t; }
  Phrase note(const DrawContext& context) const override { return "threshold {0}"_t(context.scene().threshold); }
  const Pyramid& plane(const DrawContext& context) const override { return context.maps().input; }
  Look lookAt(const DrawContext& /*context*/, const Patch& /*patch*/) const override { return Look::covered; }
};

class OutputPlot final : public ImagePlot {
  Phrase title() const override { return "Output"_t; }
  Phrase note(const DrawContext& /*context*/) const override { return "127 = never written"_t; }
  const Pyramid& plane(const DrawContext& context) const override { return context.maps().output; }

  Look lookAt(const DrawContext& context, const Patch& patch) const override {
    return lookSoFar(context, patch.lookIn(context.maps().coverage), context.maps().writers,
                     context.scene().elementAt(patch.firstCell()));
  }
};

}  // namespace

const Plot& inputPlot() {
  static const InputPlot plot;
  return orKernelInputs(plot);
}

const Plot& outputPlot() {
  static const OutputPlot plot;
  return orKernelOutput(plot);
}

}  // namespace gridlens
