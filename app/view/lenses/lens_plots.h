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
  std::vector<LegendEntry> legend(const Stage& stage) const override;
  void draw(Canvas& canvas, const Stage& stage, const Projection& projection) const override;

 private:
  FieldStyle fieldStyle(const Stage& stage, const Projection& projection) const override;
  Sample sample(const Stage& stage, const FieldStyle& style, const Patch& patch) const override;

  const LensData& data_;
};

// Cells take the colour of their block's SM or start time. Needs the schedule of the stage's launch.
class ScheduleMap final : public CoveragePlot {
 public:
  explicit ScheduleMap(const LensData& data) : data_(data) {}
  Phrase title() const override;
  Phrase note(const Stage& stage) const override;
  std::vector<LegendEntry> legend(const Stage& stage) const override;

 private:
  FieldStyle fieldStyle(const Stage& stage, const Projection& projection) const override;
  Sample sample(const Stage& stage, const FieldStyle& style, const Patch& patch) const override;

  const LensData& data_;
};

// The memory strip cut into sectors, with those of the selected warp marked.
class SectorStrip final : public Plot {
 public:
  explicit SectorStrip(const LensData& data) : data_(data) {}
  Phrase title() const override { return memoryPlot().title(); }
  Phrase note(const Stage& stage) const override;
  Vec2 extent(const Stage& stage) const override { return memoryPlot().extent(stage); }
  Insets margins(const Stage& stage, Vec2 room) const override;
  void draw(Canvas& canvas, const Stage& stage, const Projection& projection) const override;
  std::optional<Target> pick(const Stage& stage, Vec2 cells) const override { return memoryPlot().pick(stage, cells); }
  std::optional<Rect> locate(const Stage& stage, const Focus& focus) const override {
    return memoryPlot().locate(stage, focus);
  }
  std::optional<Target> walk(const Stage& stage, const Focus& focus, Point step) const override {
    return memoryPlot().walk(stage, focus, step);
  }

 private:
  const LensData& data_;
};

}  // namespace gridlens
