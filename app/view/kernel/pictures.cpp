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
void drawAccesses(Canvas& canvas, const Stage& stage, const Projection& projection, int buffer, Count channels) {
  if (!stage.thread()) return;
  const KernelRun& run = *stage.trace().kernel;
  const Count pitch = run.binding.buffers[buffer].shape.pitch;
  const std::span<const ptx::Access> accesses = run.outcome.accessesOf(stage.thread()->id);
  std::set<std::tuple<bool, Count, Count>> cells;
  for (const ptx::Access& access : accesses.first(std::min(accesses.size(), kMostAccessesMarked))) {
    if (access.buffer != buffer) continue;
    const auto [first, last] = run.elementsOf(access);
    for (Count element = first; element <= last; ++element) {
      const Count row = (element < 0 ? element - pitch + 1 : element) / pitch;
      cells.emplace(run.isOutside(access), (element - row * pitch) / channels, row);
    }
  }
  const double least = stage.em * 0.3;
  for (const bool isHalo : {true, false}) {
    for (const auto& [outside, x, y] : cells) {
      const Rect cell = projection.rectOf({x, y});
      const Rect rect = Rect::around(cell.centre(), {std::max(cell.w, least), std::max(cell.h, least)});
      if (rect.intersection(projection.outer).empty()) continue;
      const Color color = outside ? stage.palette.bad : stage.palette.selection;
      canvas.stroke(rect, isHalo ? Color::grey(24) : color, stage.em * (isHalo ? 0.22 : 0.12));
    }
  }
}

void drawSliceBorders(Canvas& canvas, const Stage& stage, const Projection& projection, const BufferShape& shape,
                      bool named) {
  const double height = projection.cell.y * static_cast<double>(shape.height);
  if (shape.depth == 1 || height < stage.em * 0.4) return;
  const Rect shown = projection.shown();
  const CellRange range = projection.visible();
  for (Count z = range.y0 / shape.height; z < shape.depth && z * shape.height < range.y1; ++z) {
    const double top = projection.toCanvas(Vec2(0, z * shape.height)).y;
    if (z > 0 && top >= shown.y) canvas.line({shown.x, top}, {shown.right(), top}, stage.palette.text, stage.em * 0.15);
    const Rect slice = Rect{shown.x, top, shown.w, height}.intersection(shown);
    if (!named || slice.h < stage.em) continue;
    canvas.text(slice.rightMiddle() + Vec2(stage.em * 0.5, 0), "z=" + std::to_string(z),
                {Font::codeBold, stage.em * 0.8, stage.palette.muted});
  }
}

class PicturePlot final : public Plot {
 public:
  PicturePlot(const Plot& lesson, std::vector<Picture> KernelPictures::* which) : lesson_(lesson), which_(which) {}

  Phrase title() const override { return lesson_.title(); }

  Phrase note(const Stage& stage) const override {
    if (!stage.trace().kernel) return lesson_.note(stage);
    const std::vector<Picture>& pictures = picturesIn(stage);
    std::vector<std::string> names;
    names.reserve(pictures.size());
    for (const Picture& picture : pictures) names.push_back(bufferOf(stage, picture).name);
    if (pictures.size() != 1) return pictures.empty() ? "the kernel has none"_t : excerpt(join(names, ", "), 30);
    const Picture& only = pictures.front();
    if (!only.isHeatMap || only.low > only.high || stage.concealed) return excerpt(names.front(), 20);
    return fmt::format("{}: {:.6g} … {:.6g}", excerpt(names.front(), 12), only.low, only.high);
  }

  Vec2 extent(const Stage& stage) const override {
    if (!stage.trace().kernel) return lesson_.extent(stage);
    Point size{1, 1};
    for (const Picture& picture : picturesIn(stage)) {
      size = {std::max(size.x, picture.left + picture.width()), std::max(size.y, picture.top + picture.height())};
    }
    return {size.x, size.y};
  }

  Insets margins(const Stage& stage, Vec2 room) const override {
    const double edge = stage.em * 0.4;
    return stage.trace().kernel ? Insets{edge, edge, edge, edge} : lesson_.margins(stage, room);
  }

  void draw(Canvas& canvas, const Stage& stage, const Projection& projection) const override {
    if (!stage.trace().kernel) return lesson_.draw(canvas, stage, projection);
    for (const Picture& picture : picturesIn(stage)) {
      Projection own = projection;
      own.origin = projection.toCanvas(Vec2(picture.left, picture.top));
      own.extent = {picture.width(), picture.height()};
      if (!own.shown().empty()) drawPicture(canvas, stage, own, picture);
    }
  }

  std::optional<Target> pick(const Stage& stage, Vec2 cells) const override {
    if (!stage.trace().kernel) return lesson_.pick(stage, cells);
    for (const Picture& picture : picturesIn(stage)) {
      const Vec2 at = cells - Vec2(picture.left, picture.top);
      if (!matchesMap(stage, picture) || !Rect::at({}, {picture.width(), picture.height()}).contains(at)) continue;
      return Target::cell({static_cast<Count>(at.x) * mapChannels(stage), static_cast<Count>(at.y)});
    }
    return std::nullopt;
  }

  std::optional<Rect> locate(const Stage& stage, const Focus& focus) const override {
    if (!stage.trace().kernel) return lesson_.locate(stage, focus);
    for (const Picture& picture : picturesIn(stage)) {
      if (!matchesMap(stage, picture) || !focus.cell || !stage.scene().contains(*focus.cell)) continue;
      return cellRect({picture.left + focus.cell->x / mapChannels(stage), picture.top + focus.cell->y});
    }
    return std::nullopt;
  }

 private:
  const std::vector<Picture>& picturesIn(const Stage& stage) const { return (*stage.atlas().pictures).*which_; }
  static const KernelBuffer& bufferOf(const Stage& stage, const Picture& picture) {
    return stage.trace().kernel->binding.buffers[picture.buffer];
  }
  static Count mapChannels(const Stage& stage) { return stage.trace().kernel->shownBuffer()->shape.channels; }
  static bool matchesMap(const Stage& stage, const Picture& picture) {
    return picture.width() * mapChannels(stage) == stage.scene().width && picture.height() == stage.scene().height;
  }

  // Look::covered where the value shows as it is.
  Look lookAt(const Stage& stage, const Picture& picture, const Patch& patch) const {
    const Binding& binding = stage.trace().kernel->binding;
    if (which_ == &KernelPictures::inputs) return Look::covered;
    if (binding.showsReads) return stage.concealed ? Look::blank : Look::covered;
    const Point first{patch.firstCell().x * mapChannels(stage), patch.firstCell().y};
    const Look look = Patch{patch.level, first.x >> patch.level, patch.y}.lookIn(stage.atlas().coverage);
    return lookSoFar(stage, look, stage.atlas().writers, first.y * bufferOf(stage, picture).shape.pitch + first.x);
  }

  static Color colorAt(const Picture& picture, const Patch& patch) {
    const auto level = [&](std::size_t plane) { return picture.planes[plane].at(patch.level, patch.x, patch.y); };
    if (picture.planes.size() == 3) return {level(0), level(1), level(2), 255};
    return picture.isHeatMap ? heat(level(0)) : Color::grey(level(0));
  }

  void drawPicture(Canvas& canvas, const Stage& stage, const Projection& projection, const Picture& picture) const {
    const BufferShape& shape = bufferOf(stage, picture).shape;
    const FieldStyle style{0, 1, Color::grey(128).faded(0.4), {}, stage.palette.of(Look::missed)};
    drawField(canvas, stage, projection, picture.planes.front(), style, [&](const Patch& patch) -> Sample {
      const Look look = lookAt(stage, picture, patch);
      if (look == Look::notRun || look == Look::blank) return {Cell::of(stage.palette, look)};
      return {Cell::of(colorAt(picture, patch)), -1, look == Look::missed ? 1 : -1};
    });
    canvas.stroke(projection.shown().inset(-stage.em / 30), stage.palette.muted.faded(0.6), stage.em / 15);
    drawSliceBorders(canvas, stage, projection, shape, false);
    const ClipScope clip(canvas, projection.outer);
    drawValues(canvas, stage, projection, picture);
    drawAccesses(canvas, stage, projection, picture.buffer, shape.channels);
  }

  void drawValues(Canvas& canvas, const Stage& stage, const Projection& projection, const Picture& picture) const {
    const KernelBuffer& buffer = bufferOf(stage, picture);
    const auto textOf = [](double value) { return fmt::format("{:.{}g}", value, std::abs(value) < 100 ? 2 : 6); };
    const std::size_t longest = std::max({textOf(picture.low).size(), textOf(picture.high).size(), std::size_t{3}});
    if (picture.planes.size() > 1 || stage.labels == CellLabel::none) return;
    if (!labelStyle(stage, projection.cell, longest, 0.42, Font::code)) return;
    const ClipScope clip(canvas, projection.area);
    const std::uint8_t* bytes = stage.trace().kernel->outcome.buffers[picture.buffer].data();
    const CellRange range = projection.visible();
    for (Count y = range.y0; y < range.y1; ++y) {
      for (Count x = range.x0; x < range.x1; ++x) {
        if (lookAt(stage, picture, {0, x, y}) >= Look::notRun) continue;
        const Count element = y * buffer.shape.pitch + x * buffer.shape.channels;
        const std::string text = textOf(buffer.type.components.front().read(bytes + element * buffer.type.bytes));
        const auto style = labelStyle(stage, projection.cell, std::max(longest, text.size()), 0.42, Font::code);
        if (style) drawLabel(canvas, projection.rectOf({x, y}).centre(), text, *style, colorAt(picture, {0, x, y}));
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

void drawKernelMarkings(Canvas& canvas, const Stage& stage, const Projection& projection) {
  const KernelBuffer* shown = stage.trace().kernel ? stage.trace().kernel->shownBuffer() : nullptr;
  if (!shown) return;
  drawSliceBorders(canvas, stage, projection, shown->shape, true);
  const ClipScope clip(canvas, projection.area.inset(-stage.em * 0.3));
  drawAccesses(canvas, stage, projection, stage.trace().kernel->binding.shown, 1);
}

Count elementBytes(const Stage& stage) {
  const KernelBuffer* shown = stage.trace().kernel ? stage.trace().kernel->shownBuffer() : nullptr;
  return shown ? shown->type.bytes : 1;
}

bool showsReads(const Stage& stage) { return stage.trace().kernel && stage.trace().kernel->binding.showsReads; }

bool showsVolume(const Stage& stage) { return rowsOfSlice(stage) < stage.scene().height; }

Count rowsOfSlice(const Stage& stage) {
  const KernelBuffer* shown = stage.trace().kernel ? stage.trace().kernel->shownBuffer() : nullptr;
  return shown && shown->shape.depth > 1 ? shown->shape.height : INT64_MAX;
}

}  // namespace gridlens
