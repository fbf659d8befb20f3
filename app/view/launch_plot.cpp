#include <cmath>

#include "app/view/field.h"
#include "app/view/launch_part.h"
#include "app/view/legend.h"
#include "app/view/markings.h"

namespace gridlens {
namespace {

Look lookAt(const DrawContext& context, const Patch& patch) {
  const Look look = patch.lookIn(context.maps().threads().looks);
  if (look == Look::none) return look;
  if (context.concealed) return Look::blank;
  if (!context.playback.threadsRun) return look;
  const std::optional<Count> id = context.maps().launch.threadAtPacked(patch.firstCell());
  return id && context.playback.hasRun(context.trace(), *id) ? look : Look::notRun;
}

// Boxes need room for their gaps, and their number must follow the canvas.
bool drawsBoxes(const DrawContext& context, const Viewport& viewport) {
  const Vec2 slot = context.maps().launch.slotSize() * viewport.cell;
  const double layers = context.trace().block.z;
  const double boxes = viewport.shown().w * viewport.shown().h / (slot.x * slot.y) * layers;
  if (context.smallestLabel && ThreadLabels(context, viewport.cell, launchPlot().usualLabel()).readable()) return true;
  return viewport.smallerSide() > context.em * 0.2 && boxes <= 200;
}

// All blocks edge to edge, with lines between them where they are large enough.
void drawPacked(Canvas& canvas, const DrawContext& context, const Viewport& viewport) {
  const LaunchLayout& layout = context.maps().launch;
  const Pyramid& plane = context.maps().threads().looks;
  const Point block = layout.packedBlock();
  const Vec2 slot = layout.slotSize() * viewport.cell;
  const Viewport packed{
      viewport.outer, viewport.area, {plane.width(), plane.height()}, viewport.origin, slot / Vec2(block.x, block.y)};
  const bool lines = std::min(slot.x, slot.y) > context.em * 0.45;
  const FieldStyle style{lines ? 1U : 0U, 2, context.palette.card, context.palette.blockIdx};
  drawField(canvas, context, packed, plane, style, [&](const Patch& patch) {
    const Look look = lookAt(context, patch);
    const Point at = patch.firstCell();
    const bool framed = lines && look != Look::none;
    return Sample{Cell::of(context.palette, look), framed ? at.y / block.y * layout.columns() + at.x / block.x : -1};
  });
}

void drawBlockName(Canvas& canvas, const DrawContext& context, Rect header, Dim3 block) {
  const TextStyle style{Font::codeBold, std::min(context.em * 0.95, header.h * 0.85), context.palette.blockIdx};
  if (style.size < context.em * kSmallestLabel) return;
  const std::string position = blockPositionText(block, context.trace().grid);
  for (const std::string& name : {context.say("block {0}"_t(position)), position}) {
    if (canvas.widthOf(name, style) <= header.w) return canvas.text(header.leftMiddle(), name, style);
  }
}

void drawLayerName(Canvas& canvas, const DrawContext& context, Rect footer, std::uint32_t z) {
  const TextStyle style{Font::codeBold, std::min(context.em * 0.8, footer.h * 0.75), context.palette.threadIdx,
                        Align::centre};
  if (style.size < context.em * kSmallestLabel) return;
  for (const std::string prefix : {"threadIdx.z=", "z="}) {
    if (canvas.widthOf(prefix + std::to_string(context.trace().block.z - 1), style) <= footer.w)
      return canvas.text(footer.centre(), prefix + std::to_string(z), style);
  }
}

void drawLayer(Canvas& canvas, const DrawContext& context, const Viewport& viewport, const ThreadLabels& labels,
               Dim3 block, std::uint32_t z) {
  const LaunchLayout& layout = context.maps().launch;
  const Dim3 size = context.trace().block;
  const Point first = layout.packedCell(block, {0, 0, z});
  const Rect box = viewport.toCanvas(Rect::at(layout.threadBox(block, {0, 0, z}).corner(), {size.x, size.y}));
  const Pyramid& plane = context.maps().threads().looks;
  const Viewport layer{viewport.outer,
                       box.intersection(viewport.area),
                       {plane.width(), plane.height()},
                       box.corner() - Vec2(first.x, first.y) * viewport.cell,
                       viewport.cell};
  if (layer.area.empty()) return;
  const FieldStyle style{2, 1, context.concealed ? context.palette.muted : context.palette.card};
  drawField(canvas, context, layer, plane, style,
            [&](const Patch& patch) { return Sample{Cell::of(context.palette, lookAt(context, patch))}; });
  if (!labels.readable()) return;
  const CellRange range = layer.visible();
  for (Count y = range.y0; y < range.y1; ++y) {
    for (Count x = range.x0; x < range.x1; ++x) {
      const Count id = layout.threadAtPacked({x, y}).value_or(0);
      const std::optional<Record> record = context.result.record(context.trace().firstRecordOf(id));
      if (!record || !context.playback.hasRun(context.trace(), id)) continue;
      labels.draw(canvas, layer.rectOf({x, y}), *record, id, context.palette.of(lookAt(context, {0, x, y})));
    }
  }
}

void drawBoxes(Canvas& canvas, const DrawContext& context, const Viewport& viewport) {
  const LaunchLayout& layout = context.maps().launch;
  const Viewport slots{viewport.outer,
                       viewport.area,
                       {layout.columns(), layout.rows()},
                       viewport.origin,
                       layout.slotSize() * viewport.cell};
  const ThreadLabels labels(context, viewport.cell, launchPlot().usualLabel());
  const CellRange range = slots.visible();
  const double padding = layout.padding() * viewport.cell.x;
  for (Count y = range.y0; y < range.y1; ++y) {
    for (Count x = range.x0; x < range.x1; ++x) {
      const std::optional<Dim3> block = layout.blockAt({x, y});
      if (!block) continue;
      const Rect box = viewport.toCanvas(layout.blockBox(*block));
      const bool selected = context.thread() && context.thread()->record.block() == *block;
      canvas.fill(box, context.palette.card.mixed(context.palette.blockIdx, selected ? 0.16 : 0.05), padding);
      canvas.stroke(box, context.palette.blockIdx, context.em * (selected ? 0.2 : 0.08), padding);
      const double top = viewport.toCanvas(layout.threadBox(*block, {0, 0, 0})).y;
      drawBlockName(canvas, context, Rect{box.x, box.y, box.w, top - box.y}.inset(padding, 0), *block);
      const Dim3 size = context.trace().block;
      for (std::uint32_t z = 0; z < size.z; ++z) {
        drawLayer(canvas, context, viewport, labels, *block, z);
        const Rect last = viewport.toCanvas(layout.threadBox(*block, {0, size.y - 1, z}));
        if (size.z > 1)
          drawLayerName(canvas, context, {last.x, last.bottom(), last.w * size.x, box.bottom() - last.bottom()}, z);
      }
    }
  }
}

// A frame around the grid, or around each of its z layers.
void drawGridFrames(Canvas& canvas, const DrawContext& context, const Viewport& viewport) {
  const Dim3 grid = context.trace().grid;
  const Rect whole = viewport.toCanvas(Rect::at({}, viewport.extent));
  const Count frames = whole.w / grid.z > context.em * 3 ? grid.z : 1;
  const double width = whole.w / static_cast<double>(frames);
  const TextStyle style{Font::codeBold, context.em * 0.8, context.palette.text};
  for (auto z = static_cast<Count>(std::max(0.0, (viewport.area.x - whole.x) / width)); z < frames; ++z) {
    const Rect frame{whole.x + width * static_cast<double>(z), whole.y, width, whole.h};
    const Rect shown = frame.intersection(viewport.area);
    if (shown.empty()) break;
    const std::string layer = "z=" + std::to_string(z);
    const std::string all = context.say("grid {0} of blocks {1}"_t(sizeText(grid), sizeText(context.trace().block)));
    for (const std::string& name : {frames > 1 ? "blockIdx." + layer : all, frames > 1 ? layer : sizeText(grid)}) {
      if (context.hidesGrid || canvas.widthOf(name, style) > (frames > 1 ? shown.w : viewport.outer.right() - shown.x))
        continue;
      canvas.text({shown.x, shown.y - context.em * 0.75}, name, style);
      break;
    }
    const ClipScope clip(canvas, viewport.area.inset(-context.em * 0.3));
    canvas.stroke(frame, context.palette.text, context.em * 0.1, context.em * 0.3);
  }
}

class LaunchPlot final : public Plot {
  Phrase title() const override { return "Launch"_t; }

  Phrase note(const DrawContext& context) const override {
    const bool usesZ = context.trace().grid.z > 1 || context.trace().block.z > 1;
    if (usesZ && !context.concealed && context.scene().depth == 1 && !context.trace().kernel &&
        context.scene().coords != Coords::flat)
      return "This kernel ignores z; z itself is no fault"_t;
    return context.concealed ? Phrase() : labelNote(context.labels, usualLabel());
  }

  CellLabel usualLabel() const override { return CellLabel::flatId; }
  double leastLabelledCell(const DrawContext& context) const override {
    return ThreadLabels(context, {}, usualLabel()).leastCell();
  }

  std::vector<LegendEntry> legend(const DrawContext& context) const override { return threadLegend(context); }
  Vec2 extent(const DrawContext& context) const override { return context.maps().launch.extent(); }

  Insets margins(const DrawContext& context, Vec2 /*room*/) const override {
    return {context.em * 0.3, context.em * 1.4, context.em * 0.3, context.em * 0.3};
  }

  void draw(Canvas& canvas, const DrawContext& context, const Viewport& viewport) const override {
    if (context.trace().threads == 0) {
      const TextStyle style{Font::text, context.em, context.palette.muted, Align::centre};
      if (!context.concealed) canvas.text(viewport.area.centre(), context.say("No thread ran."_t), style);
      return;
    }
    const bool boxes = drawsBoxes(context, viewport);
    {
      const ClipScope clip(canvas, viewport.area.inset(boxes ? 0 : -context.em * 0.3));
      (boxes ? drawBoxes : drawPacked)(canvas, context, viewport);
    }
    drawGridFrames(canvas, context, viewport);
    const ClipScope clip(canvas, viewport.area.inset(-context.em * 0.3));
    // A thread that was picked on this map gives nothing away by being marked here.
    const bool picked = context.focus && context.focus->thread && context.focus->target.kind == Target::Kind::thread;
    if (const Visitor* thread = picked ? &*context.focus->thread : context.thread()) {
      const LaunchLayout& layout = context.maps().launch;
      const Record& record = thread->record;
      const Rect box = boxes ? layout.threadBox(record.block(), record.thread()) : layout.blockBox(record.block());
      drawSelection(canvas, context, viewport.toCanvas(box));
    }
  }

  std::optional<Target> pick(const DrawContext& context, Vec2 cells) const override {
    const std::optional<Count> id = context.maps().launch.threadNear(cells);
    return id && context.trace().threads > 0 ? std::optional(Target::thread(*id)) : std::nullopt;
  }

  std::optional<Rect> locate(const DrawContext& context, const Focus& focus) const override {
    if (!focus.thread) return std::nullopt;
    return context.maps().launch.threadBox(focus.thread->record.block(), focus.thread->record.thread());
  }

  std::optional<Target> walk(const DrawContext& context, const Focus& focus, Point step) const override {
    if (!focus.thread) return pick(context, {});
    const LaunchLayout& layout = context.maps().launch;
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
