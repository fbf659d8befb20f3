#pragma once

#include <algorithm>

namespace gridlens {

// Doubles, since a camera must tell apart the cells of a row 2^26 long.
struct Vec2 {
  double x = 0;
  double y = 0;

  constexpr Vec2() = default;
  template <class X, class Y>
  constexpr Vec2(X across, Y down) : x(static_cast<double>(across)), y(static_cast<double>(down)) {}

  friend Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
  friend Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
  friend Vec2 operator*(Vec2 a, Vec2 b) { return {a.x * b.x, a.y * b.y}; }
  friend Vec2 operator/(Vec2 a, Vec2 b) { return {a.x / b.x, a.y / b.y}; }
  friend Vec2 operator*(Vec2 a, double factor) { return {a.x * factor, a.y * factor}; }
};

struct Insets {
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;
};

struct Rect {
  double x = 0;
  double y = 0;
  double w = 0;
  double h = 0;

  static Rect at(Vec2 corner, Vec2 size) { return {corner.x, corner.y, size.x, size.y}; }
  static Rect around(Vec2 centre, Vec2 size) { return at(centre - size * 0.5, size); }

  double right() const { return x + w; }
  double bottom() const { return y + h; }
  Vec2 corner() const { return {x, y}; }
  Vec2 size() const { return {w, h}; }
  Vec2 centre() const { return {x + w / 2, y + h / 2}; }
  Vec2 leftMiddle() const { return {x, y + h / 2}; }
  Vec2 rightMiddle() const { return {right(), y + h / 2}; }
  bool empty() const { return w <= 0 || h <= 0; }
  bool contains(Vec2 p) const { return p.x >= x && p.y >= y && p.x < right() && p.y < bottom(); }

  Rect inset(Insets by) const {
    return {x + by.left, y + by.top, std::max(0.0, w - by.left - by.right), std::max(0.0, h - by.top - by.bottom)};
  }
  Rect inset(double across, double down) const { return inset(Insets{across, down, across, down}); }
  Rect inset(double by) const { return inset(by, by); }
  Rect intersection(const Rect& other) const {
    const Vec2 from{std::max(x, other.x), std::max(y, other.y)};
    return {from.x, from.y, std::max(0.0, std::min(right(), other.right()) - from.x),
            std::max(0.0, std::min(bottom(), other.bottom()) - from.y)};
  }

  // Each returns a strip from one side and shrinks this by the strip and a gap.
  Rect cutLeft(double size, double gap = 0) { return cut({x, y, std::min(size, w), h}, {size + gap, 0, 0, 0}); }
  Rect cutTop(double size, double gap = 0) { return cut({x, y, w, std::min(size, h)}, {0, size + gap, 0, 0}); }
  Rect cutRight(double size, double gap = 0) { return cut({right() - size, y, size, h}, {0, 0, size + gap, 0}); }
  Rect cutBottom(double size, double gap = 0) { return cut({x, bottom() - size, w, size}, {0, 0, 0, size + gap}); }

 private:
  Rect cut(Rect strip, Insets by) {
    *this = inset(by);
    return strip;
  }
};

}  // namespace gridlens
