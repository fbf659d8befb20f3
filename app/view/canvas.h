#pragma once

#include <functional>
#include <span>
#include <string>

#include "app/model/image.h"
#include "app/view/fonts.h"
#include "app/view/geometry.h"
#include "app/view/palette.h"

namespace gridlens {

// One cell as it is drawn; also one texel of what shaders/cells.frag reads.
struct Cell {
  static constexpr std::uint8_t kHatchBits = 7;
  static constexpr std::uint8_t kBlockLeft = 8;
  static constexpr std::uint8_t kBlockTop = 16;
  static constexpr std::uint8_t kAccentLeft = 32;
  static constexpr std::uint8_t kAccentTop = 64;
  static constexpr std::uint8_t kPresent = 128;

  std::uint8_t r = 0;
  std::uint8_t g = 0;
  std::uint8_t b = 0;
  std::uint8_t bits = 0;

  static Cell of(Color fill, Hatch hatch = Hatch::plain) {
    if (fill.a == 0) return {};
    return {fill.r, fill.g, fill.b, static_cast<std::uint8_t>(kPresent | static_cast<int>(hatch))};
  }
  static Cell of(const Palette& palette, Look look) { return of(palette.of(look), hatchOf(look)); }

  Color fill() const { return {r, g, b, static_cast<std::uint8_t>(bits & kPresent ? 255 : 0)}; }
  Hatch hatch() const { return static_cast<Hatch>(bits & kHatchBits); }
};

// A rectangle of cells. Their number follows the canvas's pixels, not the launch.
struct CellField {
  static constexpr double kHatchOpacity = 0.22;

  Count columns = 1;
  Count rows = 1;
  Vec2 origin;
  Vec2 cellSize;
  Rect clip;
  double hatchPeriod = 8;
  double gridWidth = 1;
  double borderWidth = 2;
  Color gridColor;
  Color blockColor;
  Color accentColor;
  bool isPicture = false;  // its colours run into each other, so a figure embeds it as an image
  std::size_t key = 0;     // equal keys promise equal cells, so a canvas need not ask for them again
  std::function<void(std::span<Cell>)> fill;

  // A large missed cell gets one cross of its own; small ones share a pattern of crosses.
  bool hasOwnCrosses() const { return std::min(cellSize.x, cellSize.y) >= hatchPeriod * 1.6; }
};

enum class Align : std::uint8_t { left, centre, right };

struct TextStyle {
  Font font = Font::text;
  double size = 0;  // of an em
  Color color;
  Align align = Align::left;

  TextStyle aligned(Align to) const { return {font, size, color, to}; }
};

// Where views draw. The window and the figures each supply one, and so cannot drift apart.
class Canvas {
 public:
  virtual ~Canvas() = default;

  virtual void fill(Rect rect, Color color, double radius = 0) = 0;
  // The line is centred on the rectangle's edge.
  virtual void stroke(Rect rect, Color color, double width, double radius = 0) = 0;
  virtual void line(Vec2 from, Vec2 to, Color color, double width) = 0;
  // Must be convex.
  virtual void polygon(std::span<const Vec2> corners, Color color) = 0;
  void triangle(Vec2 a, Vec2 b, Vec2 c, Color color) { polygon(std::array{a, b, c}, color); }
  // `at` is halfway up the capitals.
  virtual void text(Vec2 at, std::string_view words, const TextStyle& style) = 0;
  virtual double widthOf(std::string_view words, const TextStyle& style) = 0;
  virtual void cells(const CellField& field) = 0;
  virtual void pushClip(Rect rect) = 0;
  virtual void popClip() = 0;
  // The size of the smallest cell worth drawing among this many; smaller ones are merged.
  virtual double finestCell(double visibleCells) const = 0;
  // Whether it keeps a field from frame to frame. One that reaches past the visible cells then lasts through a pan.
  virtual bool keepsFields() const { return false; }

 protected:
  static constexpr double kBaselineBelowMiddle = 0.355;
};

class ClipScope {
 public:
  ClipScope(Canvas& canvas, Rect rect) : canvas_(canvas) { canvas.pushClip(rect); }
  ClipScope(const ClipScope&) = delete;
  ClipScope& operator=(const ClipScope&) = delete;
  ~ClipScope() { canvas_.popClip(); }

 private:
  Canvas& canvas_;
};

}  // namespace gridlens
