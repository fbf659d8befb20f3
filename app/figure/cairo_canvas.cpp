#include "app/figure/cairo_canvas.h"

#include <cairo-ft.h>
#include FT_ADVANCES_H

#include <map>
#include <numbers>

#include "app/base/text.h"

namespace gridlens {
namespace {

// A merged cell is at least this many points wide: sharp in print, and small as a file.
constexpr double kFinestRasterCell = 0.7;
// Cairo's coordinates are fixed-point numbers that end at 2^23.
constexpr Rect kDrawable{-1e4, -1e4, 1e5, 1e5};

struct Run {
  const Typeface* typeface;
  std::string text;
};

std::vector<Run> runsOf(std::string_view words, Font font) {
  const std::vector<Typeface>& typefaces = typefacesOf(font);
  std::vector<Run> runs;
  for (std::size_t at = 0; at < words.size();) {
    char32_t character = nextCharacter(words, at);
    auto holder = std::ranges::find_if(typefaces, [&](const Typeface& typeface) { return typeface.has(character); });
    if (holder == typefaces.end() || character == 0) {
      holder = typefaces.begin();
      character = U'?';
    }
    if (runs.empty() || runs.back().typeface != &*holder) runs.push_back({&*holder, {}});
    appendCharacter(runs.back().text, character);
  }
  return runs;
}

void useTypeface(cairo_t* cairo, const Typeface& typeface, double size) {
  // Like the typefaces, these last as long as the program: Cairo's caches may hold on to them.
  static auto& faces = *new std::map<FT_Face, cairo_font_face_t*>();
  cairo_font_face_t*& face = faces[typeface.face];
  if (!face) face = cairo_ft_font_face_create_for_ft_face(typeface.face, FT_LOAD_NO_HINTING);
  cairo_set_font_face(cairo, face);
  cairo_set_font_size(cairo, size);
}

}  // namespace

CairoCanvas::CairoCanvas(cairo_surface_t* surface, double unitsPerPoint)
    : context_(cairo_create(surface), cairo_destroy) {
  cairo_scale(cairo(), unitsPerPoint, unitsPerPoint);
  const std::unique_ptr<cairo_font_options_t, decltype(&cairo_font_options_destroy)> options(
      cairo_font_options_create(), cairo_font_options_destroy);
  cairo_font_options_set_hint_metrics(options.get(), CAIRO_HINT_METRICS_OFF);
  cairo_font_options_set_hint_style(options.get(), CAIRO_HINT_STYLE_NONE);
  cairo_font_options_set_antialias(options.get(), CAIRO_ANTIALIAS_GRAY);
  cairo_set_font_options(cairo(), options.get());
}

void CairoCanvas::outline(Rect rect, double radius) {
  rect = rect.intersection(kDrawable);
  radius = std::min({radius, rect.w / 2, rect.h / 2});
  if (radius <= 0) return cairo_rectangle(cairo(), rect.x, rect.y, rect.w, rect.h);
  const Rect centres = rect.inset(radius);
  constexpr double kQuarter = std::numbers::pi / 2;
  cairo_new_sub_path(cairo());
  cairo_arc(cairo(), centres.right(), centres.bottom(), radius, 0, kQuarter);
  cairo_arc(cairo(), centres.x, centres.bottom(), radius, kQuarter, 2 * kQuarter);
  cairo_arc(cairo(), centres.x, centres.y, radius, 2 * kQuarter, 3 * kQuarter);
  cairo_arc(cairo(), centres.right(), centres.y, radius, 3 * kQuarter, 4 * kQuarter);
  cairo_close_path(cairo());
}

void CairoCanvas::fill(Rect rect, Color color, double radius) {
  outline(rect, radius);
  setColor(cairo(), color);
  cairo_fill(cairo());
}

void CairoCanvas::stroke(Rect rect, Color color, double width, double radius) {
  outline(rect, radius);
  setColor(cairo(), color);
  cairo_set_line_width(cairo(), width);
  cairo_stroke(cairo());
}

void CairoCanvas::line(Vec2 from, Vec2 to, Color color, double width) {
  addLine(cairo(), from, to);
  setColor(cairo(), color);
  cairo_set_line_width(cairo(), width);
  cairo_stroke(cairo());
}

void CairoCanvas::polygon(std::span<const Vec2> corners, Color color) {
  cairo_new_path(cairo());
  for (const Vec2 corner : corners) cairo_line_to(cairo(), corner.x, corner.y);
  setColor(cairo(), color);
  cairo_fill(cairo());
}

// From the fonts' own tables, so that every format and resolution gets the same layout.
double CairoCanvas::widthOf(std::string_view words, const TextStyle& style) {
  double ems = 0;
  for (const Run& run : runsOf(words, style.font)) {
    FT_Face face = run.typeface->face;
    for (std::size_t at = 0; at < run.text.size();) {
      FT_Fixed advance = 0;
      FT_Get_Advance(face, FT_Get_Char_Index(face, nextCharacter(run.text, at)), FT_LOAD_NO_SCALE, &advance);
      ems += static_cast<double>(advance) / face->units_per_EM;
    }
  }
  return ems * style.size;
}

void CairoCanvas::text(Vec2 at, std::string_view words, const TextStyle& style) {
  setColor(cairo(), style.color);
  cairo_move_to(cairo(), at.x - widthOf(words, style) * static_cast<int>(style.align) / 2,
                at.y + kBaselineBelowMiddle * style.size);
  for (const Run& run : runsOf(words, style.font)) {
    useTypeface(cairo(), *run.typeface, style.size);
    // The Chinese font has one weight, so its outline makes it bold.
    const bool bold = style.font == Font::bold || style.font == Font::codeBold;
    if (bold && run.typeface->has(U'网')) {
      Vec2 start;
      cairo_get_current_point(cairo(), &start.x, &start.y);
      cairo_text_path(cairo(), run.text.c_str());
      cairo_set_line_width(cairo(), style.size * 0.04);
      cairo_stroke(cairo());
      cairo_move_to(cairo(), start.x, start.y);
    }
    cairo_show_text(cairo(), run.text.c_str());
  }
  cairo_new_path(cairo());
}

void CairoCanvas::pushClip(Rect rect) {
  cairo_save(cairo());
  outline(rect, 0);
  cairo_clip(cairo());
}

void CairoCanvas::popClip() { cairo_restore(cairo()); }

double CairoCanvas::finestCell(double visibleCells) const {
  return visibleCells > kMostVectorCells ? kFinestRasterCell : 0;
}

}  // namespace gridlens
