#include "app/ui/shell/banner.h"

#include "app/view/text_layout.h"

namespace gridlens {
namespace {

// In ems. Most messages fit in the least height, so that the views below stay where they are.
constexpr double kLeastHeight = 4.8;
constexpr double kLeastLowHeight = 3.35;
constexpr double kTitleHeight = 1.55;
constexpr double kTextHeight = 1.22;
constexpr double kButtonWidth = 6.4;
constexpr std::size_t kMostDetailLines = 8;

struct Line {
  std::string text;
  TextStyle style;
  double height;
  double used;         // the width that is taken at the left
  std::string status;  // at the right
};

TextStyle statusStyle(const Ui& ui) { return {Font::code, ui.em * 0.86, ui.palette.text}; }

// Each status goes at the right of a line that has room for it, or else on a line of its own if the window has one to
// spare. The first, with PASS or FAIL, gives way only on a phone and to the presenter's cards.
void addStatus(Ui& ui, const Banner& banner, std::vector<Line>& lines, double width) {
  std::size_t next = 0;
  for (const Phrase& phrase : banner.status) {
    const std::string text = ui.say(phrase);
    const double needed = ui.canvas.widthOf(text, statusStyle(ui));
    if (next < lines.size() && lines[next].used + ui.em * 2 + needed > width) next = std::max(next, lines.size() - 1);
    if (next < lines.size() && lines[next].used + ui.em * 2 + needed <= width) {
      lines[next++].status = text;
      continue;
    }
    const Layout& layout = ui.work.layout;
    const bool isKept =
        &phrase == &banner.status.front() && layout.shape == WindowShape::low && !layout.presentsCards();
    if (layout.shape != WindowShape::roomy && !isKept) continue;
    lines.push_back({text, shrunkToFit(ui.canvas, text, statusStyle(ui), width), ui.em * kTextHeight, needed});
    next = lines.size() - 1;
  }
}

// Two lines instead of one, parted after the sentence that ends nearest the middle.
std::string halved(std::string text) {
  const auto offCentre = [&](std::size_t at) { return std::max(at, text.size() - at); };
  std::size_t best = 0;
  for (const std::string_view end : {". ", "。"}) {
    for (std::size_t at = text.find(end); at != std::string::npos; at = text.find(end, at + 1)) {
      if (offCentre(at + end.size()) < offCentre(best)) best = at + end.size();
    }
  }
  return best > 0 ? text.insert(best, "\n") : text;
}

std::vector<Line> linesOf(Ui& ui, const Banner& banner, const std::string& words, double width, double besideTitle) {
  std::vector<Line> lines;
  const TextStyle title{Font::bold, ui.em * 1.17, banner.tone};
  for (const std::string& text : wrapped(ui.canvas, ui.say(banner.title), title, width - besideTitle)) {
    lines.push_back({text, title, ui.em * kTitleHeight, ui.canvas.widthOf(text, title) + besideTitle});
  }
  std::vector<std::string> detail = wrapped(ui.canvas, words, ui.body(), width);
  if (detail.size() > kMostDetailLines) {  // only another program's output is this long
    detail.resize(kMostDetailLines);
    detail.back() = "…";
  }
  for (const std::string& text : detail) {
    lines.push_back({text, ui.body(), ui.em * kTextHeight, ui.canvas.widthOf(text, ui.body())});
  }
  addStatus(ui, banner, lines, width);
  return lines;
}

// One below the other, or side by side where `room` is too low for that.
void drawButtons(Ui& ui, const Banner& banner, Rect room, double width) {
  const double height = ui.em * 1.8;
  const double gap = ui.em * 0.3;
  const bool inRow = room.w > width + 1;
  const double count = inRow ? 1 : static_cast<double>(banner.buttons.size());
  Rect stack = Rect::around(room.centre(), {room.w, count * (height + gap) - gap});
  for (const Banner::Button& entry : banner.buttons) {
    const Rect rect = inRow ? stack.cutLeft(width, gap) : stack.cutTop(height, gap);
    if (!entry.action) {
      commandButton(ui, entry.id, rect, entry.label,
                    &entry == &banner.buttons.front() ? Emphasis::primary : Emphasis::outlined);
    } else if (button(ui, entry.id, rect, entry.label, Emphasis::outlined)) {
      entry.action();
    }
  }
}

}  // namespace

Phrase causeAndFix(const Finding& finding) {
  if (finding.why.empty()) return finding.where;
  return finding.places.empty() ? finding.why : "{0}: {1}"_t(finding.places.front().text(), finding.why);
}

void drawTintedBox(Ui& ui, Rect area, Color tone) {
  ui.canvas.fill(area, ui.palette.card.mixed(tone, 0.09), ui.em * 0.6);
  ui.canvas.stroke(area.inset(0.5), ui.palette.card.mixed(tone, 0.4), 1, ui.em * 0.6);
}

void drawBanner(Ui& ui, const Banner& banner, Rect& area, double gap) {
  const bool roomy = ui.work.layout.shape == WindowShape::roomy;
  const bool buttonsBelow = ui.work.layout.shape == WindowShape::narrow && !banner.buttons.empty();
  double each = 0;
  for (const Banner::Button& entry : banner.buttons)
    each = std::max({each, roomy ? ui.em * kButtonWidth : 0, buttonWidth(ui, entry.label)});
  const double buttons =
      roomy ? each : std::max(0.0, (each + ui.em * 0.3) * static_cast<double>(banner.buttons.size()) - ui.em * 0.3);
  const double findings = banner.findingsLabel.empty() ? 0 : buttonWidth(ui, banner.findingsLabel);
  const double width = std::max(ui.em * 10, area.w - ui.em * 2 - (buttons > 0 && !buttonsBelow ? buttons + ui.em : 0));
  const std::string detail = ui.say(banner.detail);
  std::vector<Line> lines = linesOf(ui, banner, detail, width, findings + ui.em * 0.5);
  if (auto tidier = linesOf(ui, banner, halved(detail), width, findings + ui.em * 0.5); tidier.size() <= lines.size())
    lines = std::move(tidier);
  double textHeight = (banner.progress ? ui.em : 0) + (buttonsBelow ? ui.em * 2.2 : 0);
  for (const Line& line : lines) textHeight += line.height;

  // It does not shrink during a drag or a launch, or the views would shake.
  double& height = ui.work.layout.bannerHeight;
  const bool keepsHeight = ImGui::IsAnyItemActive() || !ui.work.document.launches.upToDate();
  height = std::max(
      {roomy ? kLeastHeight : kLeastLowHeight, textHeight / ui.em + (roomy ? 0.8 : 0.55), keepsHeight ? height : 0});
  const Rect box = ui.widgetRects["banner"] = area.cutTop(height * ui.em, gap);
  drawTintedBox(ui, box, banner.tone);

  Rect rest{box.x + ui.em, box.centre().y - textHeight / 2, width, textHeight};
  for (const Line& line : lines) {
    Rect row = rest.cutTop(line.height);
    ui.canvas.text(row.leftMiddle(), line.text, line.style);
    ui.canvas.text(row.rightMiddle(), line.status, statusStyle(ui).aligned(Align::right));
    const auto isTitle = [](const Line& one) { return one.style.font == Font::bold; };
    if (findings == 0 || &line - lines.data() + 1 != std::ranges::count_if(lines, isTitle)) continue;
    commandButton(ui, "findings", row.cutLeft(line.used).cutRight(findings).inset(0, ui.em * 0.08),
                  banner.findingsLabel, Emphasis::outlined);
  }
  if (banner.progress) progressBar(ui, "banner.progress", rest.cutTop(ui.em), *banner.progress);
  drawButtons(ui, banner, buttonsBelow ? rest.cutLeft(buttons) : box.inset(ui.em, 0).cutRight(buttons), each);
}

}  // namespace gridlens
