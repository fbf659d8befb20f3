#pragma once

// The map and the memory strip, seen through a lens. Each keeps a reference to its data.

#include "app/view/coverage_plot.h"
#include "app/view/lenses/lens_data.h"

namespace gridlens {

// Cells take the colour of their warp's kind, and lines run between warps. Needs LensData::warps.
class WarpMap final : public CoveragePlot {
 public:
  explicit WarpMap(const LensData& data) : data_(data) {}
  Phrase title() const override;
  std::vector<LegendEntry> legend(const DrawContext& context) const override;
  void draw(Canvas& canvas, const DrawContext& context, const Viewport& viewport) const override;

 private:
  FieldStyle fieldStyle(const DrawContext& context, const Viewport& viewport) const override;
  Sample sample(const DrawContext& context, const FieldStyle& style, const Patch& patch) const override;

  const LensData& data_;
};

// Cells take the colour of their block's SM or start time. Needs the schedule of the context's launch.
class ScheduleMap final : public CoveragePlot {
 public:
  explicit ScheduleMap(const LensData& data) : data_(data) {}
  Phrase title() const override;
  Phrase note(const DrawContext& context) const override;
  std::vector<LegendEntry> legend(const DrawContext& context) const override;

 private:
  FieldStyle fieldStyle(const DrawContext& context, const Viewport& viewport) const override;
  Sample sample(const DrawContext& context, const FieldStyle& style, const Patch& patch) const override;

  const LensData& data_;
};

// The memory strip cut into sectors, with those of the selected warp marked.
class SectorStrip final : public Plot {
 public:
  explicit SectorStrip(const LensData& data) : data_(data) {}
  Phrase title() const override { return memoryLine().title(); }
  Phrase note(const DrawContext& context) const override;
  Vec2 extent(const DrawContext& context) const override { return memoryLine().extent(context); }
  Insets margins(const DrawContext& context, Vec2 room) const override;
  void draw(Canvas& canvas, const DrawContext& context, const Viewport& viewport) const override;
  std::optional<Target> pick(const DrawContext& context, Vec2 cells) const override {
    return memoryLine().pick(context, cells);
  }
  std::optional<Rect> locate(const DrawContext& context, const Focus& focus) const override {
    return memoryLine().locate(context, focus);
  }
  std::optional<Target> walk(const DrawContext& context, const Focus& focus, Point step) const override {
    return memoryLine().walk(context, focus, step);
  }

 private:
  const LensData& data_;
};

}  // namespace gridlens
