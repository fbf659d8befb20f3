#pragma once

#include <memory>
#include <optional>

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

std::unique_ptr<Dialog> messageDialog(Phrase title, Phrase text);

// What waits to be shown to the user, or to be done by the frame loop.
struct Messages {
  std::vector<std::unique_ptr<Dialog>> dialogs;
  Phrase notice;
  double noticeEnds = 0;
  std::optional<std::string> forClipboard;
  bool wantsToEdit = false;
  bool wantsMenu = false;
  bool wantsScreenshot = false;
  bool wantsToQuit = false;
};

}  // namespace gridlens
