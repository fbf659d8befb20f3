#pragma once

#include "app/ui/toolkit/widgets.h"

namespace gridlens {

// Blocks of text and widgets one below the other, listed first so that they can scroll if they do not fit.
class Column {
 public:
  Column(UiKit& ui, Rect area) : ui_(ui), area_(area) {}

  // `gap` is the room above, in ems. Empty text adds nothing.
  void add(double height, double gap, std::function<void(Rect)> draw);
  void addText(const std::string& text, const TextStyle& style, double gap);
  // Text in a tinted box, under an optional title. `over` may put a widget on the box.
  void addNote(const std::string& id, Color tone, const Phrase& title, const std::string& text,
               const std::function<void(Rect)>& over = {});

  double width() const { return area_.w; }
  // Each id has a scroll position of its own.
  void draw(const std::string& id, bool scrollToEnd);

 private:
  struct Block {
    double top;
    double height;
    std::function<void(Rect)> draw;
  };

  UiKit& ui_;
  Rect area_;
  std::vector<Block> blocks_;
  double height_ = 0;
};

// The back of one answer among several. True when it is pressed.
bool drawOption(UiKit& ui, const std::string& id, Rect rect, bool isOpen, bool isRight);
// Cuts a title line off the top of a lesson's or puzzle's card. True when its close button is pressed.
bool drawCourseHeader(UiKit& ui, Rect& area, const Phrase& title);

}  // namespace gridlens
