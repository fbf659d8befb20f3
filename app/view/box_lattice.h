#pragma once

// The blocks of a grid or the threads of a block as boxes, with a bracket for each axis. Lengths are in ems.

#include "app/view/plot.h"

namespace gridlens {

// A drawing in ems, at some place and scale.
struct EmCanvas {
  Canvas& canvas;
  Vec2 origin;
  double em;

  Vec2 at(Vec2 point) const { return origin + point * em; }
  Rect at(Rect rect) const { return Rect::at(at(rect.corner()), rect.size() * em); }
};

// Flat for one or two axes. With three, the layers of z lie one under the other, so that every box shows its top.
// A long axis keeps its first boxes, the chosen one and its last.
class BoxLattice {
 public:
  struct Box {
    Dim3 index;
    Vec2 corner;  // the far left one of its top
  };
  struct Face {
    Cell cell;
    std::string above;  // a small line; only flat boxes have room for it
    std::string name;
    Color nameColor;
  };

  // `dimName` is gridDim or blockDim. `gap` parts the boxes.
  BoxLattice(Dim3 size, Dim3 chosen, Count mostOnAxis, std::string dimName, std::size_t labelLength, double gap);

  // With its brackets.
  Vec2 size() const;
  void moveTo(Vec2 corner) { corner_ = corner; }
  // From the back to the front.
  std::vector<Box> boxes() const;
  // Clockwise from its corner.
  std::array<Vec2, 4> topOf(Dim3 index) const;
  std::optional<Dim3> boxAt(Vec2 point) const;

  void draw(const EmCanvas& to, const Palette& palette, Color color, bool showsSizes,
            const std::function<Face(Dim3)>& faceOf) const;
  void drawChosen(const EmCanvas& to, const Palette& palette, Dim3 index) const;

 private:
  struct Slot {
    Count index;  // -1 for those that are left out
    double start;
    double length;
  };
  using Axis = std::vector<Slot>;

  static Axis axisOf(Count size, Count chosen, Count most, double length, double gapLength, double gap);
  static double lengthOf(const Axis& axis) { return axis.back().start + axis.back().length; }
  bool isSolid() const { return dimensions_ == 3; }
  double labelWidth(int axis) const;
  Vec2 project(double x, double y, double z) const;
  void drawBox(const EmCanvas& to, const Palette& palette, Color color, const Box& box, const Face& look) const;
  void drawGaps(const EmCanvas& to, Color color) const;
  void drawBrackets(const EmCanvas& to, Color color, bool showsSizes) const;

  Dim3 size_;
  int dimensions_;
  std::string dimName_;
  Vec2 box_;
  std::array<Axis, 3> axes_;
  Vec2 corner_;
};

}  // namespace gridlens
