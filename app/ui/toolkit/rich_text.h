#pragma once

#include "app/ui/toolkit/ui_kit.h"

namespace gridlens {

// Wrapped text in which backticks mark code. A line that is all code is set apart, and shrinks rather than wraps.
class RichText {
 public:
  RichText(UiKit& ui, std::string_view text, const TextStyle& style, double width);

  double height() const { return height_; }
  void draw(Canvas& canvas, Vec2 corner) const;

 private:
  struct Piece {
    std::string words;
    TextStyle style;
    Vec2 at;
  };

  void addCodeLine(UiKit& ui, std::string_view code, double size, double width);
  void addParagraph(UiKit& ui, std::string_view text, const TextStyle& style, double width);

  std::vector<Piece> pieces_;
  std::vector<Rect> codeLines_;
  Color codeBack_;
  double height_ = 0;
};

}  // namespace gridlens
