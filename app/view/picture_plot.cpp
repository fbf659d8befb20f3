
#include <fmt/format.h>

#include <cmath>

#include "app/base/text.h"
#include "app/view/field.h"
#include "app/view/markings.h"
#include "app/view/text_layout.h"

namespace gridlens {

namespace {

class PicturePlot final : public Plot {
 public:
  explicit PicturePlot(std::vector<Picture> Pictures::* which) : which_(which) {}

  Phrase title() const override { return showsInputs() ? "Input"_t : "Output"_t; }

  Phrase note(const DrawContext& context) const override {
    if (!context.trace().kernel) {
      if (showsInputs()) return "threshold {0}"_t(context.scene().threshold);
      const bool showsMissed = !context.concealed && context.result.analysis.output.missed.count > 0;
      return showsMissed ? "127 = never written"_t : Phrase();
    }
    Phrase range = nameAndRange(context);
    if (context.concealed || std::ranges::none_of(picturesIn(context), &Picture::hasNaN)) return range;
    const Phrase stripes = "striped: NaN"_t;
    return range.empty() ? stripes : "{0} · {1}"_t(range, stripes);
  }

  Vec2 extent(const DrawContext& context) const override {
    Point size{1, 1};
    for (const Picture& picture : picturesIn(context)) {
      size = {std::max(size.x, picture.left + picture.width()), std::max(size.y, picture.top + picture.height())};
    }
    return {size.x, size.y};
  }

  Insets margins(const DrawContext& context, Vec2 /*room*/) const override {
    const double em = context.em;
    Insets insets{em * 0.3, em * 0.3, em * 0.3, em * 0.3};
    if (hasRulers(context)) insets.left = rowNumbersWidth(context, picturesIn(context).front().layout) + em * 0.7;
    if (hasRulers(context) || picturesIn(context).size() > 1) insets.top = em * 1.35;
    if (context.trace().kernel && context.trace().tally.outOfBounds.count > 0 && (!context.onPaper || context.thread()))
      insets.top = insets.bottom = em * kOutsideTagRoom;
    return insets;
  }

  void draw(Canvas& canvas, const DrawContext& context, const Viewport& viewport) const override {
    for (const Picture& picture : picturesIn(context)) {
      Viewport own = viewport;
      own.origin = viewport.toCanvas(Vec2(picture.left, picture.top));
      own.extent = {picture.width(), picture.height()};
      if (!own.shown().empty()) drawPicture(canvas, context, own, picture);
    }
  }

  std::optional<Target> pick(const DrawContext& context, Vec2 cells) const override {
    for (const Picture& picture : picturesIn(context)) {
      const Vec2 at = cells - Vec2(picture.left, picture.top);
      if (!picture.matches(context.shape()) || !Rect::at({}, {picture.width(), picture.height()}).contains(at))
        continue;
      const std::optional<Point> pixel = picture.layout.placeAt({static_cast<Count>(at.x), static_cast<Count>(at.y)});
      if (pixel) return Target::cell({pixel->x * mapChannels(context), pixel->y});
    }
    return std::nullopt;
  }

  std::optional<Rect> locate(const DrawContext& context, const Focus& focus) const override {
    for (const Picture& picture : picturesIn(context)) {
      const std::optional<Point> at =
          picture.matches(context.shape()) ? selectedCell(context, focus, picture) : std::nullopt;
      if (at) return cellRect({picture.left + at->x, picture.top + at->y});
    }
    return std::nullopt;
  }

 private:
  bool showsInputs() const { return which_ == &Pictures::inputs; }
  bool hasRulers(const DrawContext& context) const { return context.onPaper && picturesIn(context).size() == 1; }
  const std::vector<Picture>& picturesIn(const DrawContext& context) const { return context.maps().pictures().*which_; }
  static const Buffer& bufferOf(const DrawContext& context, const Picture& picture) {
    return context.trace().buffers[picture.buffer];
  }
  static Count mapChannels(const DrawContext& context) { return context.shape().channels; }

  Phrase nameAndRange(const DrawContext& context) const {
    const std::vector<Picture>& pictures = picturesIn(context);
    if (pictures.size() != 1) return pictures.empty() ? "the kernel has none"_t : Phrase();
    const Picture& only = pictures.front();
    const std::string& name = bufferOf(context, only).name;
    if (!only.isHeatMap || only.low > only.high || context.concealed) return excerpt(name, 20);
    return fmt::format("{}: {:.6g} … {:.6g}", excerpt(name, 12), only.low, only.high);
  }

  static std::optional<Point> selectedCell(const DrawContext& context, const Focus& focus, const Picture& picture) {
    const BufferShape shape = context.shape();
    if (!focus.element || (context.concealed && !(focus.cell && shape.contains(*focus.cell)))) return std::nullopt;
    const Point at = shape.pixelOf(*focus.element);
    return shape.contains(at) ? picture.layout.cellOf({at.x / shape.channels, at.y}) : std::nullopt;
  }

  // Look::covered where the value shows as it is.
  Look lookAt(const DrawContext& context, const Picture& picture, const Patch& patch) const {
    const std::optional<Point> pixel = picture.layout.placeAt(patch.firstCell());
    if (!pixel) return Look::none;
    if (showsInputs()) return Look::covered;
    if (context.trace().shown.reads) {
      if (context.concealed) return Look::blank;
      return picture.gapAt(patch.level, patch.x, patch.y) == Picture::Gap::unwritten ? Look::missed : Look::covered;
    }
    const Point first{pixel->x * mapChannels(context), pixel->y};
    const Point cell = context.maps().layout.cellOf(first).value_or(Point());
    const Look look =
        Patch{patch.level, cell.x >> patch.level, cell.y >> patch.level}.lookIn(context.maps().coverage().looks);
    return lookSoFar(context, look, context.maps().writers, first.y * bufferOf(context, picture).shape.pitch + first.x);
  }

  void drawPicture(Canvas& canvas, const DrawContext& context, const Viewport& viewport, const Picture& picture) const {
    const FieldStyle style{0, 1, Color::grey(128).faded(0.4), {}, context.palette.of(Look::missed)};
    drawField(canvas, context, viewport, picture.planes.front(), style, [&](const Patch& patch) -> Sample {
      const Look look = lookAt(context, picture, patch);
      // An unwritten value would pass for a result on a heat map.
      if (look == Look::none || look >= Look::notRun || (look == Look::missed && picture.isHeatMap))
        return {Cell::of(context.palette, look)};
      const bool isNaN = picture.gapAt(patch.level, patch.x, patch.y) == Picture::Gap::notANumber;
      const Color color = picture.colorAt(context.palette, patch.level, patch.x, patch.y);
      return {Cell::of(color, isNaN ? Hatch::falling : Hatch::plain), -1, look == Look::missed ? 1 : -1};
    });
    const Rect shown = viewport.shown();
    drawSliceNames(canvas, context, viewport, picture.layout);
    if (hasRulers(context)) {
      drawColumnNumbers(canvas, context, viewport, shown.y - context.em * 0.75, &picture.layout);
      drawRowNumbers(canvas, context, viewport, shown.x - context.em * 0.55, picture.layout);
    }
    if (picturesIn(context).size() > 1) {
      const TextStyle name{Font::codeBold, context.em * 0.85, context.palette.text};
      canvas.text({shown.x, shown.y - context.em * 0.65},
                  elided(canvas, bufferOf(context, picture).name, name, std::max(shown.w, context.em * 2)), name);
    }
    drawOutsideAccesses(canvas, context, viewport, picture.buffer);
    const ClipScope clip(canvas, viewport.area.inset(-context.em * 0.3));
    drawBorder(canvas, context, viewport, picture.layout, context.palette.muted.mixed(context.palette.card, 0.4),
               context.em / 15);
    drawValues(canvas, context, viewport, picture);
    drawAccesses(canvas, context, viewport, picture.buffer, picture.layout);
    if (!context.focus || (context.trace().kernel && picture.buffer != context.trace().shown.buffer)) return;
    drawOutline(canvas, context, viewport, context.focus->blockPixels);
    if (const auto at = selectedCell(context, *context.focus, picture))
      drawSelection(canvas, context, viewport.rectOf(*at));
  }

  void drawValues(Canvas& canvas, const DrawContext& context, const Viewport& viewport, const Picture& picture) const {
    const Buffer& buffer = bufferOf(context, picture);
    // Two digits would round 99.5 to 1e+02.
    const auto textOf = [](double value) { return fmt::format("{:.{}g}", value, std::abs(value) < 99.5 ? 2 : 6); };
    const std::size_t longest = std::max({textOf(picture.low).size(), textOf(picture.high).size(), std::size_t{3}});
    if (picture.planes.size() > 1 || context.labels == CellLabel::none) return;
    if (!labelStyle(context, viewport.cell, longest, 0.42, Font::code)) return;
    const ClipScope clip(canvas, viewport.area);
    const std::uint8_t* bytes = picture.values.get();
    const CellRange range = viewport.visible();
    for (Count y = range.y0; y < range.y1; ++y) {
      for (Count x = range.x0; x < range.x1; ++x) {
        const std::optional<Point> pixel = picture.layout.placeAt({x, y});
        const Look look = lookAt(context, picture, {0, x, y});
        if (!pixel || look >= Look::notRun || (look == Look::missed && picture.isHeatMap)) continue;
        const Count element = pixel->y * buffer.shape.pitch + pixel->x * buffer.shape.channels;
        const std::string text = textOf(buffer.type.components.front().read(bytes + element * buffer.type.bytes));
        const auto style = labelStyle(context, viewport.cell, std::max(longest, text.size()), 0.42, Font::code);
        if (style)
          drawLabel(canvas, viewport.rectOf({x, y}).centre(), text, *style, picture.colorAt(context.palette, 0, x, y));
      }
    }
  }

  std::vector<Picture> Pictures::* which_;
};

}  // namespace

const Plot& inputPlot() {
  static const PicturePlot plot(&Pictures::inputs);
  return plot;
}

const Plot& outputPlot() {
  static const PicturePlot plot(&Pictures::outputs);
  return plot;
}

}  // namespace gridlens
