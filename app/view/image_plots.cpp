#include "app/view/field.h"
#include "app/view/kernel/pictures.h"
#include "app/view/markings.h"

namespace gridlens {
namespace {

class ImagePlot : public Plot {
 public:
  Vec2 extent(const Stage& stage) const override { return {stage.scene().width, stage.scene().height}; }

  Insets margins(const Stage& stage, Vec2 /*room*/) const override {
    const double edge = stage.em * 0.3;
    if (!stage.onPaper) return {edge, edge, edge, edge};
    return {rowNumbersWidth(stage, stage.scene().height) + stage.em * 0.7, stage.em * 1.35, edge, edge};
  }

  void draw(Canvas& canvas, const Stage& stage, const Projection& projection) const override {
    const FieldStyle style{0, 1, Color::grey(128).faded(0.4), {}, stage.palette.of(Look::missed)};
    drawField(canvas, stage, projection, plane(stage), style, [&](const Patch& patch) { return sample(stage, patch); });
    const Rect shown = projection.shown();
    if (stage.onPaper) {
      drawColumnNumbers(canvas, stage, projection, shown.y - stage.em * 0.75);
      drawRowNumbers(canvas, stage, projection, shown.x - stage.em * 0.55);
    }
    canvas.stroke(shown.inset(-stage.em / 30), stage.palette.muted.faded(0.6), stage.em / 15);
    drawValues(canvas, stage, projection);
    if (!stage.focus) return;
    const ClipScope clip(canvas, projection.area.inset(-stage.em * 0.3));
    drawOutline(canvas, stage, projection, stage.focus->blockPixels);
    if (const auto cells = locate(stage, *stage.focus)) drawSelection(canvas, stage, projection.toCanvas(*cells));
  }

  std::optional<Rect> locate(const Stage& stage, const Focus& focus) const override {
    if (!focus.element || (stage.concealed && !(focus.cell && stage.scene().contains(*focus.cell))))
      return std::nullopt;
    const Point at = stage.scene().pixelOf(*focus.element);
    return stage.scene().contains(at) ? std::optional(cellRect(at)) : std::nullopt;
  }

 protected:
  virtual const Pyramid& plane(const Stage& stage) const = 0;
  // Look::covered where the pixel's value shows as it is.
  virtual Look lookAt(const Stage& stage, const Patch& patch) const = 0;

 private:
  static bool showsValue(Look look) { return look != Look::notRun && look != Look::blank; }

  Sample sample(const Stage& stage, const Patch& patch) const {
    const Look look = lookAt(stage, patch);
    if (!showsValue(look)) return {Cell::of(stage.palette, look)};
    return {Cell::of(Color::grey(plane(stage).at(patch.level, patch.x, patch.y))), -1, look == Look::missed ? 1 : -1};
  }

  void drawValues(Canvas& canvas, const Stage& stage, const Projection& projection) const {
    const std::optional<TextStyle> style = labelStyle(stage, projection.cell, 3, 0.42, Font::code);
    if (!style || stage.labels == CellLabel::none) return;
    const ClipScope clip(canvas, projection.area);
    const CellRange range = projection.visible();
    for (Count y = range.y0; y < range.y1; ++y) {
      for (Count x = range.x0; x < range.x1; ++x) {
        if (!showsValue(lookAt(stage, {0, x, y}))) continue;
        const std::uint8_t value = plane(stage).at(0, x, y);
        drawLabel(canvas, projection.rectOf({x, y}).centre(), std::to_string(value), *style, Color::grey(value));
      }
    }
  }
};

class InputPlot final : public ImagePlot {
  Phrase title() const override { return "Input"_t; }
  Phrase note(const Stage& stage) const override { return "threshold {0}"_t(stage.scene().threshold); }
  const Pyramid& plane(const Stage& stage) const override { return stage.atlas().input; }
  Look lookAt(const Stage& /*stage*/, const Patch& /*patch*/) const override { return Look::covered; }
};

class OutputPlot final : public ImagePlot {
  Phrase title() const override { return "Output"_t; }
  Phrase note(const Stage& /*stage*/) const override { return "127 = never written"_t; }
  const Pyramid& plane(const Stage& stage) const override { return stage.atlas().output; }

  Look lookAt(const Stage& stage, const Patch& patch) const override {
    return lookSoFar(stage, patch.lookIn(stage.atlas().coverage), stage.atlas().writers,
                     stage.scene().elementAt(patch.firstCell()));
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
