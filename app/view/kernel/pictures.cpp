#include "app/view/kernel/pictures.h"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "app/base/text.h"
#include "app/model/kernel/run.h"
#include "app/view/field.h"
#include "app/view/kernel/buffer_pictures.h"
#include "app/view/markings.h"

namespace gridlens {

namespace {

constexpr std::size_t kMostAccessesMarked = 1 << 13;

// From dark to light, so that it also reads in grey.
Color heat(std::uint8_t level) {
  constexpr std::array kStops{Color::hex(0x1B1446), Color::hex(0x23589A), Color::hex(0x21A08D), Color::hex(0x93CE4E),
                              Color::hex(0xFBEC6A)};
  return kStops[level / 64].mixed(kStops[level / 64 + 1], level % 64 / 63.0);
}

// Outlines the cells of `buffer` that the selected thread touches. One outside the buffer stands where its index leads.
void drawAccesses(Canvas& canvas, const DrawContext& context, const Viewport& viewport, int buffer, Count channels) {
  if (!context.thread()) return;
  const KernelRun& run = *context.trace().kernel;
  const Count pitch = run.binding.buffers[buffer].shape.pitch;
  const std::span<const ptx::Access> accesses = run.outcome.accessesOf(context.thread()->id);
  std::set<std::tuple<bool, Count, Count>> cells;
  for (const ptx::Access& access : accesses.first(std::min(accesses.size(), kMostAccessesMarked))) {
    if (access.buffer != buffer) continue;
    const auto [first, last] = run.elementsOf(access);
    for (Count element = first; element <= last; ++element) {
      const Count row = (element < 0 ? element - pitch + 1 : element) / pitch;
      cells.emplace(run.isOutside(access), (element - row * pitch) / channels, row);
    }
  }
  const double least = context.em * 0.3;
  for (const bool isHalo : {true, false}) {
    for (const auto& [outside, x, y] : cells) {
      const Rect cell = viewport.rectOf({x, y});
      const Rect rect = Rect::around(cell.centre(), {std::max(cell.w, least), std::max(cell.h, least)});
      if (rect.intersection(viewport.outer).empty()) continue;
      const Color color = outside ? context.palette.bad : context.palette.selection;
      canvas.stroke(rect, isHalo ? Color::grey(24) : color, context.em * (isHalo ? 0.22 : 0.12));
    }
  }
}

void drawSliceBorders(Canvas& canvas, const DrawContext& context, const Viewport& viewport, const BufferShape& shape,
                      bool named) {
  const double height = viewport.cell.y * static_cast<double>(shape.height);
  if (shape.depth == 1 || height < context.em * 0.4) return;
  const Rect shown = viewport.shown();
  const CellRange range = viewport.visible();
  for (Count z = range.y0 / shape.height; z < shape.depth && z * shape.height < range.y1; ++z) {
    const double top = viewport.toCanvas(Vec2(0, z * shape.height)).y;
    if (z > 0 && top >= shown.y)
      canvas.line({shown.x, top}, {shown.right(), top}, context.palette.text, context.em * 0.15);
    const Rect slice = Rect{shown.x, top, shown.w, height}.intersection(shown);
    if (!named || slice.h < context.em) continue;
    canvas.text(slice.rightMiddle() + Vec2(context.em * 0.5, 0), "z=" + std::to_string(z),
                {Font::codeBold, context.em * 0.8, context.palette.muted});
  }
}

class PicturePlot final : public Plot {
 public:
  PicturePlot(const Plot& lesson, std::vector<Picture> KernelPictures::* which) : lesson_(lesson), which_(which) {}

  Phrase title() const override { return lesson_.title(); }

  Phrase note(const DrawContext& context) const override {
    if (!context.trace().kernel) return lesson_.note(context);
    const std::vector<Picture>& pictures = picturesIn(context);
    std::vector<std::string> names;
    names.reserve(pictures.size());
    for (const Picture& picture : pictures) names.push_back(bufferOf(context, picture).name);
    if (pictures.size() != 1) return pictures.empty() ? "the kernel has none"_t : excerpt(join(names, ", "), 30);
    const Picture& only = pictures.front();
    if (!only.isHeatMap || only.low > only.high || context.concealed) return excerpt(names.front(), 20);
    return fmt::format("{}: {:.6g} … {:.6g}", excerpt(names.front(), 12), only.low, only.high);
  }

  Vec2 extent(const DrawContext& context) const override {
    if (!context.trace().kernel) return lesson_.extent(context);
    Point size{1, 1};
    for (const Picture& picture : picturesIn(context)) {
      size = {std::max(size.x, picture.left + picture.width()), std::max(size.y, picture.top + picture.height())};
    }
    return {size.x, size.y};
  }

  Insets margins(const DrawContext& context, Vec2 room) const override {
    const double edge = context.em * 0.4;
    return context.trace().kernel ? Insets{edge, edge, edge, edge} : lesson_.margins(context, room);
  }

  void draw(Canvas& canvas, const DrawContext& context, const Viewport& viewport) const override {
    if (!context.trace().kernel) return lesson_.draw(canvas, context, viewport);
    for (const Picture& picture : picturesIn(context)) {
      Viewport own = viewport;
      own.origin = viewport.toCanvas(Vec2(picture.left, picture.top));
      own.extent = {picture.width(), picture.height()};
      if (!own.shown().empty()) drawPicture(canvas, context, own, picture);
    }
  }

  std::optional<Target> pick(const DrawContext& context, Vec2 cells) const override {
    if (!context.trace().kernel) return lesson_.pick(context, cells);
    for (const Picture& picture : picturesIn(context)) {
      const Vec2 at = cells - Vec2(picture.left, picture.top);
      if (!matchesMap(context, picture) || !Rect::at({}, {picture.width(), picture.height()}).contains(at)) continue;
      return Target::cell({static_cast<Count>(at.x) * mapChannels(context), static_cast<Count>(at.y)});
    }
    return std::nullopt;
  }

  std::optional<Rect> locate(const DrawContext& context, const Focus& focus) const override {
    if (!context.trace().kernel) return lesson_.locate(context, focus);
    for (const Picture& picture : picturesIn(context)) {
      if (!matchesMap(context, picture) || !focus.cell || !context.scene().contains(*focus.cell)) continue;
      return cellRect({picture.left + focus.cell->x / mapChannels(context), picture.top + focus.cell->y});
    }
    return std::nullopt;
  }

 private:
  const std::vector<Picture>& picturesIn(const DrawContext& context) const {
    return (*context.maps().pictures).*which_;
  }
  static const KernelBuffer& bufferOf(const DrawContext& context, const Picture& picture) {
    return context.trace().kernel->binding.buffers[picture.buffer];
  }
  static Count mapChannels(const DrawContext& context) { return context.trace().kernel->shownBuffer()->shape.channels; }
  static bool matchesMap(const DrawContext& context, const Picture& picture) {
    return picture.width() * mapChannels(context) == context.scene().width &&
           picture.height() == context.scene().height;
  }

  // Look::covered where the value shows as it is.
  Look lookAt(const DrawContext& context, const Picture& picture, const Patch& patch) const {
    const Binding& binding = context.trace().kernel->binding;
    if (which_ == &KernelPictures::inputs) return Look::covered;
    if (binding.showsReads) return context.concealed ? Look::blank : Look::covered;
    const Point first{patch.firstCell().x * mapChannels(context), patch.firstCell().y};
    const Look look = Patch{patch.level, first.x >> patch.level, patch.y}.lookIn(context.maps().coverage);
    return lookSoFar(context, look, context.maps().writers, first.y * bufferOf(context, picture).shape.pitch + first.x);
  }

  static Color colorAt(const Picture& picture, const Patch& patch) {
    const auto level = [&](std::size_t plane) { return picture.planes[plane].at(patch.level, patch.x, patch.y); };
    if (picture.planes.size() == 3) return {level(0), level(1), level(2), 255};
    return picture.isHeatMap ? heat(level(0)) : Color::grey(level(0));
  }

  void drawPicture(Canvas& canvas, const DrawContext& context, const Viewport& viewport, const Picture& picture) const {
    const BufferShape& shape = bufferOf(context, picture).shape;
    const FieldStyle style{0, 1, Color::grey(128).faded(0.4), {}, context.palette.of(Look::missed)};
    drawField(canvas, context, viewport, picture.planes.front(), style, [&](const Patch& patch) -> Sample {
      const Look look = lookAt(context, picture, patch);
      if (look == Look::notRun || look == Look::blank) return {Cell::of(context.palette, look)};
      return {Cell::of(colorAt(picture, patch)), -1, look == Look::missed ? 1 : -1};
    });
    canvas.stroke(viewport.shown().inset(-context.em / 30), context.palette.muted.faded(0.6), context.em / 15);
    drawSliceBorders(canvas, context, viewport, shape, false);
    const ClipScope clip(canvas, viewport.outer);
    drawValues(canvas, context, viewport, picture);
    drawAccesses(canvas, context, viewport, picture.buffer, shape.channels);
  }

  void drawValues(Canvas& canvas, const DrawContext& context, const Viewport& viewport, const Picture& picture) const {
    const KernelBuffer& buffer = bufferOf(context, picture);
    const auto textOf = [](double value) { return fmt::format("{:.{}g}", value, std::abs(value) < 100 ? 2 : 6); };
    const std::size_t longest = std::max({textOf(picture.low).size(), textOf(picture.high).size(), std::size_t{3}});
    if (picture.planes.size() > 1 || context.labels == CellLabel::none) return;
    if (!labelStyle(context, viewport.cell, longest, 0.42, Font::code)) return;
    const ClipScope clip(canvas, viewport.area);
    const std::uint8_t* bytes = context.trace().kernel->outcome.buffers[picture.buffer].data();
    const CellRange range = viewport.visible();
    for (Count y = range.y0; y < range.y1; ++y) {
      for (Count x = range.x0; x < range.x1; ++x) {
        if (lookAt(context, picture, {0, x, y}) >= Look::notRun) continue;
        const Count element = y * buffer.shape.pitch + x * buffer.shape.channels;
        const std::string text = textOf(buffer.type.components.front().read(bytes + element * buffer.type.bytes));
        const auto style = labelStyle(context, viewport.cell, std::max(longest, text.size()), 0.42, Font::code);
        if (style) drawLabel(canvas, viewport.rectOf({x, y}).centre(), text, *style, colorAt(picture, {0, x, y}));
      }
    }
  }

  const Plot& lesson_;
  std::vector<Picture> KernelPictures::* which_;
};

}  // namespace

const Plot& orKernelInputs(const Plot& lesson) {
  static const PicturePlot plot(lesson, &KernelPictures::inputs);
  return plot;
}

const Plot& orKernelOutput(const Plot& lesson) {
  static const PicturePlot plot(lesson, &KernelPictures::outputs);
  return plot;
}

void drawKernelMarkings(Canvas& canvas, const DrawContext& context, const Viewport& viewport) {
  const KernelBuffer* shown = context.trace().kernel ? context.trace().kernel->shownBuffer() : nullptr;
  if (!shown) return;
  drawSliceBorders(canvas, context, viewport, shown->shape, true);
  const ClipScope clip(canvas, viewport.area.inset(-context.em * 0.3));
  drawAccesses(canvas, context, viewport, context.trace().kernel->binding.shown, 1);
}

Count elementBytes(const DrawContext& context) {
  const KernelBuffer* shown = context.trace().kernel ? context.trace().kernel->shownBuffer() : nullptr;
  return shown ? shown->type.bytes : 1;
}

bool showsReads(const DrawContext& context) {
  return context.trace().kernel && context.trace().kernel->binding.showsReads;
}

bool showsVolume(const DrawContext& context) { return rowsOfSlice(context) < context.scene().height; }

Count rowsOfSlice(const DrawContext& context) {
  const KernelBuffer* shown = context.trace().kernel ? context.trace().kernel->shownBuffer() : nullptr;
  return shown && shown->shape.depth > 1 ? shown->shape.height : INT64_MAX;
}

}  // namespace gridlens
