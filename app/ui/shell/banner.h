#pragma once

#include "app/ui/shell/ui.h"

namespace gridlens {

// The message above the views.
struct Banner {
  struct Button {
    std::string id;  // of a command, unless there is an action
    Phrase label;
    std::function<void()> action;
  };

  Color tone;
  Phrase title;
  Phrase detail;
  std::vector<Button> buttons;  // the first leads, if it is a command
  std::vector<Phrase> status;   // at most two, in small print
  Phrase findingsLabel;         // for a button after the title that lists the findings
  std::optional<double> progress;
};

// What a banner says of a finding in the user's code. The rest is for the list of findings.
Phrase causeAndFix(const Finding& finding);
// What the last launch came to, or why there is none to show.
Banner verdictBanner(Ui& ui);
// Cuts as much off the top of `area` as the words need.
void drawBanner(Ui& ui, const Banner& banner, Rect& area, double gap);
void drawTintedBox(Ui& ui, Rect area, Color tone);

}  // namespace gridlens
