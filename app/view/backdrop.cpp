#include "app/view/backdrop.h"

#include "app/model/kernel/launch.h"

namespace gridlens {
namespace {

// In print, black is for lines and dark grey for faults.
Color toned(const Palette& palette, Color color) {
  return palette.isGrey() ? Color::grey(static_cast<std::uint8_t>(125 + color.r * 115 / 255)) : color;
}

}  // namespace

Phrase backdropName(Backdrop backdrop) {
  const std::array names{"on the input, if cells are small"_t, "on the input"_t, "on the output"_t, "on no image"_t};
  return names.at(static_cast<std::size_t>(backdrop));
}

Backdrop usualBackdrop(const DrawContext& context) {
  const Trace& trace = context.trace();
  const bool fromProgram = trace.scene.isProgram();
  // The formula and seeded numbers are noise, which would only hide the colours of the states.
  const bool isPicture = context.scene().input.image || context.scene().input.pattern != Pattern::formula;
  if (context.shape().rows() == 1 || (!isPicture && !fromProgram)) return Backdrop::none;
  // After a transpose, the input's pixels do not lie under the blocks that handle them.
  const bool isTransposed =
      trace.kernel && !trace.shown.reads && context.maps().coverage().blockAxes.ofColumns == &Dim3::y;
  for (const Backdrop which : {Backdrop::input, Backdrop::output}) {
    const Picture* picture = backdropPicture(context, which);
    if (picture && (fromProgram ? !picture->isHeatMap : trace.buffers[picture->buffer].contents == Contents::pixels))
      return !isTransposed ? which : backdropPicture(context, Backdrop::output) ? Backdrop::output : Backdrop::none;
  }
  return Backdrop::none;
}

const Picture* backdropPicture(const DrawContext& context, Backdrop which) {
  if (which != Backdrop::input && which != Backdrop::output) return nullptr;
  const Pictures& pictures = context.maps().pictures();
  for (const Picture& picture : which == Backdrop::input ? pictures.inputs : pictures.outputs) {
    if (picture.matches(context.shape())) return &picture;
  }
  return nullptr;
}

Cell cellOverBackdrop(const DrawContext& context, const Picture& picture, const Patch& patch, Point place, Look look) {
  const Count channels = context.maps().layout.shape().channels;
  const Point at = picture.layout.cellOf({channels == 1 ? place.x : place.x / channels, place.y}).value_or(Point());
  const int level = std::min(patch.level, picture.planes.front().levels() - 1);
  const Color color = toned(context.palette, picture.colorAt(context.palette, level, at.x >> level, at.y >> level));
  if (look == Look::covered) return Cell::of(color);
  return Cell::of(color.mixed(context.palette.of(look), context.palette.isGrey() ? 0.9 : 0.8), hatchOf(look));
}

void drawBackdropSwatch(Canvas& canvas, const Palette& palette, Rect rect) {
  const auto at = [&](double across, double down) { return rect.corner() + rect.size() * Vec2(across, down); };
  canvas.fill(rect, toned(palette, Color::grey(185)));
  canvas.triangle(at(0, 1), at(0.4, 0.35), at(0.9, 1), toned(palette, Color::grey(60)));
  canvas.fill(Rect::around(at(0.74, 0.28), rect.size() * 0.26), Color::grey(255), rect.w);
  canvas.stroke(rect, palette.muted.faded(0.35), rect.h / 15);
}

}  // namespace gridlens
