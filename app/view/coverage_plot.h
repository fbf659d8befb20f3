#pragma once

#include "app/view/field.h"

namespace gridlens {

// The map of the image, array or volume. A lens derives from it to recolour cells or add outlines.
class CoveragePlot : public Plot {
 public:
  Phrase title() const override;
  Phrase note(const DrawContext& context) const override;
  std::vector<LegendEntry> legend(const DrawContext& context) const override;
  DrawContext asDrawn(DrawContext context, Vec2 cell) const override;
  double leastLabelledCell(const DrawContext& context) const override;
  Vec2 extent(const DrawContext& context) const override;
  Insets margins(const DrawContext& context, Vec2 room) const override;
  void draw(Canvas& canvas, const DrawContext& context, const Viewport& viewport) const override;
  std::optional<Target> pick(const DrawContext& context, Vec2 cells) const override;
  std::optional<Target> walk(const DrawContext& context, const Focus& focus, Point step) const override;
  std::optional<Rect> locate(const DrawContext& context, const Focus& focus) const override;

 protected:
  // Not under a lens, whose colours are its point.
  virtual bool showsBackdrop() const { return false; }
  virtual FieldStyle fieldStyle(const DrawContext& context, const Viewport& viewport) const;
  // Called from several threads. `style` is what fieldStyle gave.
  virtual Sample sample(const DrawContext& context, const FieldStyle& style, const Patch& patch) const;

 private:
  void drawLabels(Canvas& canvas, const DrawContext& context, const Viewport& viewport, const FieldStyle& style) const;
};

}  // namespace gridlens
