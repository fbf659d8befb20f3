#pragma once

#include "app/view/field.h"

namespace gridlens {

// The map in pixel space. A lens derives from it to recolour cells or add outlines.
class CoveragePlot : public Plot {
 public:
  Phrase title() const override;
  Phrase note(const Stage& stage) const override;
  std::vector<LegendEntry> legend(const Stage& stage) const override;
  Vec2 extent(const Stage& stage) const override;
  Insets margins(const Stage& stage, Vec2 room) const override;
  void draw(Canvas& canvas, const Stage& stage, const Projection& projection) const override;
  std::optional<Rect> locate(const Stage& stage, const Focus& focus) const override;

 protected:
  virtual FieldStyle fieldStyle(const Stage& stage, const Projection& projection) const;
  // Called from several threads. `style` is what fieldStyle gave.
  virtual Sample sample(const Stage& stage, const FieldStyle& style, const Patch& patch) const;

 private:
  void drawLabels(Canvas& canvas, const Stage& stage, const Projection& projection, const FieldStyle& style) const;
};

}  // namespace gridlens
