#include <cmath>

#include "app/view/field.h"
#include "app/view/legend.h"
#include "app/view/markings.h"

namespace gridlens {
namespace {

Look lookAt(const Stage& stage, const Patch& patch) {
  const Look look = patch.lookIn(stage.atlas().threads);
  if (look == Look::none) return look;
  if (stage.concealed) return Look::blank;
  if (!stage.playback.threadsRun) return look;
  const std::optional<Count> id = stage.atlas().launch.threadAtPacked(patch.firstCell());
  return id && stage.playback.hasRun(stage.trace(), *id) ? look : Look::notRun;
}

// Boxes need room for their gaps, and their number must follow the canvas.
bool drawsBoxes(const Stage& stage, const Projection& projection) {
  const Vec2 slot = stage.atlas().launch.slotSize() * projection.cell;
  const double layers = stage.scene().block.z;
  const double boxes = projection.shown().w * projection.shown().h / (slot.x * slot.y) * layers;
  return projection.smallerSide() > stage.em * 0.2 && boxes <= 200;
}

// All blocks edge to edge, with lines between them where they are large enough.
void drawPacked(Canvas& canvas, const Stage& stage, const Projection& projection) {
  const LaunchLayout& layout = stage.atlas().launch;
  const Pyramid& plane = stage.atlas().threads;
  const Point block = layout.packedBlock();
  const Vec2 slot = layout.slotSize() * projection.cell;
  const Projection packed{projection.outer,
                          projection.area,
                          {plane.width(), plane.height()},
                          projection.origin,
                          slot / Vec2(block.x, block.y)};
  const bool lines = std::min(slot.x, slot.y) > stage.em * 0.45;
  const FieldStyle style{lines ? 1U : 0U, 2, stage.palette.card, stage.palette.blockIdx};
  drawField(canvas, stage, packed, plane, style, [&](const Patch& patch) {
    const Look look = lookAt(stage, patch);
    const Point at = patch.firstCell();
    const bool framed = lines && look != Look::none;
    return Sample{Cell::of(stage.palette, look), framed ? at.y / block.y * layout.columns() + at.x / block.x : -1};
  });
}

void drawBlockName(Canvas& canvas, const Stage& stage, Rect header, Dim3 block) {
  const Dim3 grid = stage.trace().grid;
  const TextStyle style{Font::codeBold, std::min(stage.em * 0.95, header.h * 0.72), stage.palette.blockIdx};
  if (style.size < stage.em * 0.55) return;
  const std::string position = dimensionsOf(grid) == 1 ? std::to_string(block.x) : positionText(block, grid);
  for (const std::string& name : {stage.say("block {0}"_t(position)), position}) {
    if (canvas.widthOf(name, style) <= header.w) return canvas.text(header.leftMiddle(), name, style);
  }
}

void drawLayer(Canvas& canvas, const Stage& stage, const Projection& projection, const ThreadLabels& labels, Dim3 block,
               std::uint32_t z) {
  const LaunchLayout& layout = stage.atlas().launch;
  const Dim3 size = stage.scene().block;
  const Point first = layout.packedCell(block, {0, 0, z});
  const Rect box = projection.toCanvas(Rect::at(layout.threadBox(block, {0, 0, z}).corner(), {size.x, size.y}));
  const Pyramid& plane = stage.atlas().threads;
  const Projection layer{projection.outer,
                         box.intersection(projection.area),
                         {plane.width(), plane.height()},
                         box.corner() - Vec2(first.x, first.y) * projection.cell,
                         projection.cell};
  if (layer.area.empty()) return;
  const FieldStyle style{2, 1, stage.concealed ? stage.palette.muted : stage.palette.card};
  drawField(canvas, stage, layer, plane, style,
            [&](const Patch& patch) { return Sample{Cell::of(stage.palette, lookAt(stage, patch))}; });
  if (!labels.readable()) return;
  const CellRange range = layer.visible();
  for (Count y = range.y0; y < range.y1; ++y) {
    for (Count x = range.x0; x < range.x1; ++x) {
      const Count id = layout.threadAtPacked({x, y}).value_or(0);
      const std::optional<Record> record = stage.exhibit.record(stage.trace().firstRecordOf(id));
      if (!record || !stage.playback.hasRun(stage.trace(), id)) continue;
      labels.draw(canvas, layer.rectOf({x, y}), *record, id, stage.palette.of(lookAt(stage, {0, x, y})));
    }
  }
}

void drawBoxes(Canvas& canvas, const Stage& stage, const Projection& projection) {
  const LaunchLayout& layout = stage.atlas().launch;
  const Projection slots{projection.outer,
                         projection.area,
                         {layout.columns(), layout.rows()},
                         projection.origin,
                         layout.slotSize() * projection.cell};
  const ThreadLabels labels(stage, projection.cell, launchPlot().usualLabel());
  const CellRange range = slots.visible();
  const double padding = layout.padding() * projection.cell.x;
  for (Count y = range.y0; y < range.y1; ++y) {
    for (Count x = range.x0; x < range.x1; ++x) {
      const std::optional<Dim3> block = layout.blockAt({x, y});
      if (!block) continue;
      const Rect box = projection.toCanvas(layout.blockBox(*block));
      const bool selected = stage.thread() && stage.thread()->record.block() == *block;
      canvas.fill(box, stage.palette.card.mixed(stage.palette.blockIdx, selected ? 0.16 : 0.05), padding);
      canvas.stroke(box, stage.palette.blockIdx, stage.em * (selected ? 0.2 : 0.08), padding);
      const double top = projection.toCanvas(layout.threadBox(*block, {0, 0, 0})).y;
      drawBlockName(canvas, stage, Rect{box.x, box.y, box.w, top - box.y}.inset(padding, 0), *block);
      for (std::uint32_t z = 0; z < stage.scene().block.z; ++z) drawLayer(canvas, stage, projection, labels, *block, z);
    }
  }
}

// A frame around the grid, or around each of its z layers.
void drawGridFrames(Canvas& canvas, const Stage& stage, const Projection& projection) {
  const Dim3 grid = stage.trace().grid;
  const Rect whole = projection.toCanvas(Rect::at({}, projection.extent));
  const Count frames = whole.w / grid.z > stage.em * 3 ? grid.z : 1;
  const double width = whole.w / static_cast<double>(frames);
  const TextStyle style{Font::codeBold, stage.em * 0.8, stage.palette.text};
  for (auto z = static_cast<Count>(std::max(0.0, (projection.area.x - whole.x) / width)); z < frames; ++z) {
    const Rect frame{whole.x + width * static_cast<double>(z), whole.y, width, whole.h};
    const Rect shown = frame.intersection(projection.area);
    if (shown.empty()) break;
    const std::string layer = "z=" + std::to_string(z);
    const std::string all = stage.say("grid {0} of blocks {1}"_t(sizeText(grid), sizeText(stage.scene().block)));
    for (const std::string& name : {frames > 1 ? "blockIdx." + layer : all, frames > 1 ? layer : sizeText(grid)}) {
      if (canvas.widthOf(name, style) > (frames > 1 ? shown.w : projection.outer.right() - shown.x)) continue;
      canvas.text({shown.x, shown.y - stage.em * 0.75}, name, style);
      break;
    }
    const ClipScope clip(canvas, projection.area.inset(-stage.em * 0.3));
    canvas.stroke(frame, stage.palette.text, stage.em * 0.1, stage.em * 0.3);
  }
}

class LaunchPlot final : public Plot {
  Phrase title() const override { return "Launch"_t; }

  Phrase note(const Stage& stage) const override {
    const bool usesZ = stage.trace().grid.z > 1 || stage.scene().block.z > 1;
    if (usesZ && !stage.trace().kernel && stage.scene().coords != Coords::flat)
      return "This kernel ignores z; z itself is no fault"_t;
    return stage.concealed ? Phrase() : labelNote(stage.labels, usualLabel());
  }

  CellLabel usualLabel() const override { return CellLabel::flatId; }

  std::vector<LegendEntry> legend(const Stage& stage) const override { return threadLegend(stage); }
  Vec2 extent(const Stage& stage) const override { return stage.atlas().launch.extent(); }

  Insets margins(const Stage& stage, Vec2 /*room*/) const override {
    return {stage.em * 0.3, stage.em * 1.4, stage.em * 0.3, stage.em * 0.3};
  }

  void draw(Canvas& canvas, const Stage& stage, const Projection& projection) const override {
    if (stage.trace().threads == 0) {
      const TextStyle style{Font::text, stage.em, stage.palette.muted, Align::centre};
      if (!stage.concealed) canvas.text(projection.area.centre(), stage.say("No thread ran."_t), style);
      return;
    }
    const bool boxes = drawsBoxes(stage, projection);
    {
      const ClipScope clip(canvas, projection.area.inset(boxes ? 0 : -stage.em * 0.3));
      (boxes ? drawBoxes : drawPacked)(canvas, stage, projection);
    }
    drawGridFrames(canvas, stage, projection);
    const ClipScope clip(canvas, projection.area.inset(-stage.em * 0.3));
    // A thread that was picked on this map gives nothing away by being marked here.
    const bool picked = stage.focus && stage.focus->thread && stage.focus->target.kind == Target::Kind::thread;
    if (const Visitor* thread = picked ? &*stage.focus->thread : stage.thread()) {
      const LaunchLayout& layout = stage.atlas().launch;
      const Record& record = thread->record;
      const Rect box = boxes ? layout.threadBox(record.block(), record.thread()) : layout.blockBox(record.block());
      drawSelection(canvas, stage, projection.toCanvas(box));
    }
  }

  std::optional<Target> pick(const Stage& stage, Vec2 cells) const override {
    const std::optional<Count> id = stage.atlas().launch.threadNear(cells);
    return id && stage.trace().threads > 0 ? std::optional(Target::thread(*id)) : std::nullopt;
  }

  std::optional<Rect> locate(const Stage& stage, const Focus& focus) const override {
    if (!focus.thread) return std::nullopt;
    return stage.atlas().launch.threadBox(focus.thread->record.block(), focus.thread->record.thread());
  }

  std::optional<Target> walk(const Stage& stage, const Focus& focus, Point step) const override {
    if (!focus.thread) return pick(stage, {});
    const LaunchLayout& layout = stage.atlas().launch;
    const Point from = layout.packedCell(focus.thread->record.block(), focus.thread->record.thread());
    const std::optional<Count> id = layout.threadAtPacked({from.x + step.x, from.y + step.y});
    return id ? std::optional(Target::thread(*id)) : std::nullopt;
  }
};

}  // namespace

const Plot& launchPlot() {
  static const LaunchPlot plot;
  return plot;
}

}  // namespace gridlens
