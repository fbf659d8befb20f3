#include "app/ui/toolkit/window_canvas.h"

#include <cmath>

namespace gridlens {
namespace {

ImDrawList& drawList() { return *ImGui::GetWindowDrawList(); }

Rect clipRect() {
  const Vec2 from = vec(drawList().GetClipRectMin());
  return Rect::at(from, vec(drawList().GetClipRectMax()) - from);
}

// ImGui sizes a font by its whole height, and bakes it for whole pixels.
float pixelHeight(Font font, double size) {
  return static_cast<float>(std::max(1.0, std::round(size * typefacesOf(font).front().height())));
}

ImFont* load(Font font) {
  ImFont* loaded = nullptr;
  const std::vector<Typeface>& typefaces = typefacesOf(font);
  for (const Typeface& typeface : typefaces) {
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    config.FontNo = typeface.index;
    config.MergeMode = loaded != nullptr;
    // Sizes are relative to the first: this gives every typeface the same em.
    const auto height = static_cast<float>(100 * typeface.height());
    loaded = ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(typeface.bytes.data()),
                                                        static_cast<int>(typeface.bytes.size()), height, &config);
  }
  return loaded;
}

// Whole pixels keep edges sharp, and floats hold them exactly only near the window.
Rect snapped(Rect rect) {
  rect = rect.intersection(clipRect().inset(-200));
  const Vec2 corner{std::round(rect.x), std::round(rect.y)};
  return Rect::at(corner, Vec2(std::round(rect.right()), std::round(rect.bottom())) - corner);
}

}  // namespace

void WindowCanvas::loadFonts() {
  for (std::size_t i = 0; i < fonts_.size(); ++i) fonts_[i] = load(static_cast<Font>(i));
}

void WindowCanvas::beginFrame() {
  cells_.beginFrame();
  if (transcript) transcript->clear();
}

void WindowCanvas::pushFont(Font font, double size) const {
  ImGui::PushFont(fonts_[static_cast<std::size_t>(font)], pixelHeight(font, size));
}

void WindowCanvas::fill(Rect rect, Color color, double radius) {
  rect = snapped(rect);
  if (rect.empty()) return;
  if (radius * 2 >= rect.w - 1 && std::abs(rect.w - rect.h) <= 1) {  // ImGui's rounded corners never close a circle
    return drawList().AddCircleFilled(native(rect.centre()), static_cast<float>(rect.w / 2), native(color));
  }
  drawList().AddRectFilled(native(rect.corner()), native(rect.corner() + rect.size()), native(color),
                           static_cast<float>(radius));
}

void WindowCanvas::stroke(Rect rect, Color color, double width, double radius) {
  width = std::max(1.0, std::round(width));
  rect = snapped(rect.inset(-width / 2)).inset(width / 2);
  if (rect.empty()) return;
  drawList().PathRect(native(rect.corner()), native(rect.corner() + rect.size()), static_cast<float>(radius));
  drawList().PathStroke(native(color), ImDrawFlags_Closed, static_cast<float>(width));
}

void WindowCanvas::line(Vec2 from, Vec2 to, Color color, double width) {
  drawList().PathLineTo(native(from));
  drawList().PathLineTo(native(to));
  drawList().PathStroke(native(color), 0, static_cast<float>(width));
}

void WindowCanvas::polygon(std::span<const Vec2> corners, Color color) {
  // ImGui smooths the edges of clockwise shapes only.
  const Vec2 first = corners[1] - corners[0];
  const Vec2 second = corners[2] - corners[0];
  const bool clockwise = first.x * second.y >= first.y * second.x;
  for (std::size_t i = 0; i < corners.size(); ++i)
    drawList().PathLineTo(native(corners[clockwise ? i : corners.size() - 1 - i]));
  drawList().PathFillConvex(native(color));
}

double WindowCanvas::widthOf(std::string_view words, const TextStyle& style) {
  if (words.empty()) return 0;
  return fonts_[static_cast<std::size_t>(style.font)]
      ->CalcTextSizeA(pixelHeight(style.font, style.size), FLT_MAX, 0, words.data(), words.data() + words.size())
      .x;
}

void WindowCanvas::text(Vec2 at, std::string_view words, const TextStyle& style) {
  if (words.empty() || style.color.a == 0) return;
  ImFont* font = fonts_[static_cast<std::size_t>(style.font)];
  const float height = pixelHeight(style.font, style.size);
  const double width = style.align != Align::left || transcript ? widthOf(words, style) : 0;
  const double left = at.x - width * static_cast<int>(style.align) / 2;
  const double top = at.y + kBaselineBelowMiddle * style.size - font->GetFontBaked(height)->Ascent;
  drawList().AddText(font, height, native(Vec2{std::round(left), std::round(top)}), native(style.color), words.data(),
                     words.data() + words.size());
  if (!transcript) return;
  const Rect box{left, at.y - style.size * 0.4, width, style.size * 0.8};
  transcript->push_back({std::string(words), box, clipRect(), &drawList()});
}

void WindowCanvas::cells(const CellField& field) { cells_.queue(drawList(), field); }

void WindowCanvas::pushClip(Rect rect) {
  drawList().PushClipRect(native(rect.corner()), native(rect.corner() + rect.size()), true);
}

void WindowCanvas::popClip() { drawList().PopClipRect(); }

}  // namespace gridlens
