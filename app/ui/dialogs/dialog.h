#pragma once

#include "app/base/phrase.h"
#include "app/view/geometry.h"

namespace gridlens {

struct Ui;

// A modal box. The workspace keeps a stack of them and shows the top one; Escape closes it.
class Dialog {
 public:
  virtual ~Dialog() = default;

  virtual Phrase title() const = 0;
  // Of the body, in ems. A small window gives less.
  virtual Vec2 size(Ui& ui) const = 0;
  // `appearing` is true in the first frame after it comes to the top.
  virtual void draw(Ui& ui, Rect body, bool appearing) = 0;

  bool finished = false;
  // As of the last frame.
  bool wasOnTop = false;
  bool hadPopup = false;
};

}  // namespace gridlens
