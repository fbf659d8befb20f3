#include "app/ui/shell/commands.h"
#include "app/ui/shell/dialogs.h"
#include "app/view/field.h"
#include "app/view/text_layout.h"

namespace gridlens {
namespace {

constexpr double kColumnWidth = 19;

void drawColours(Ui& ui, Rect area) {
  const std::vector<std::pair<Look, Phrase>> meanings{
      {Look::covered, "Valid: the thread wrote a pixel of the image."_t},
      {Look::idle, "Idle: the thread left without writing."_t},
      {Look::missed, "Missed: no thread wrote the pixel."_t},
      {Look::duplicate, "Duplicate: two or more threads wrote the pixel."_t},
      {Look::wrong, "Wrong: its value differs from that of the reference."_t},
      {Look::stray, "Stray: it wrote from outside the image, or into padding."_t},
      {Look::outOfBounds, "Out of bounds: its index lies outside the buffer."_t},
      {Look::notRun, "Not run yet: playback has not come this far."_t}};
  for (const auto& [look, meaning] : meanings) {
    drawSwatch(ui.canvas, ui.palette, {area.x, area.y, ui.em * 1.3, ui.em * 1.3}, Cell::of(ui.palette, look));
    area = area.inset({ui.em * 1.9, 0, 0, 0});
    drawParagraph(ui.canvas, area, ui.say(meaning), ui.body());
    area = area.inset({-ui.em * 1.9, ui.em * 0.5, 0, 0});
  }
  drawParagraph(ui.canvas, area,
                ui.say("Point at a cell to see its thread, and click to pin it. The wheel zooms and a drag pans. "
                       "Tab reaches every control. Drop a scene, an image or a .cu file on the window to open it."_t),
                ui.aside());
}

void drawKeys(Ui& ui, Rect area) {
  std::vector<std::pair<Phrase, std::string>> rows;
  for (std::size_t menu = 0; menu < menuTitles().size(); ++menu) {
    rows.emplace_back(menuTitles()[menu], "");
    for (const WindowCommand& entry : commands()) {
      if (entry.menu == static_cast<Menu>(menu) && !entry.keys.empty()) rows.emplace_back(entry.label, entry.keyName());
    }
  }
  const auto columns = static_cast<Count>(std::max(1.0, area.w / (ui.em * kColumnWidth)));
  const Count perColumn = ceilDivide(std::ssize(rows), columns);
  const double height = std::clamp((area.h - 2) / static_cast<double>(perColumn), ui.em * 0.95, ui.em * 1.35);
  const double type = std::min(ui.em * 0.88, height * 0.8);
  const TextStyle keyStyle{Font::bold, type * 0.96, ui.palette.accent};
  std::vector<double> keyWidths(columns);
  for (Count i = 0; i < std::ssize(rows); ++i) {
    double& width = keyWidths[i / perColumn];
    width = std::max(width, ui.canvas.widthOf(rows[i].second, keyStyle) + 1);
  }
  const ScrollArea scroll("keys", area, height * static_cast<double>(perColumn));
  const Vec2 size{scroll.content.w / static_cast<double>(columns), height};
  for (Count i = 0; i < std::ssize(rows); ++i) {
    Rect row =
        Rect::at(scroll.content.corner() + size * Vec2(i / perColumn, i % perColumn), size - Vec2(ui.em * 0.6, 0));
    const auto& [text, key] = rows[i];
    if (!key.empty()) label(ui, row.cutLeft(keyWidths[i / perColumn], ui.em * 0.6), key, keyStyle);
    fittedLabel(ui, row, text, {key.empty() ? Font::bold : Font::text, type, ui.palette.text});
  }
}

class HelpDialog final : public Dialog {
  Phrase title() const override { return "Keys and colours"_t; }
  Vec2 size(Ui& /*ui*/) const override { return {81, 40}; }

  void draw(Ui& ui, Rect body, bool /*appearing*/) override {
    const Rect pages = Rect(body).cutBottom(ui.em * 2).cutLeft(ui.em * 12);
    dialogButtons(ui, *this, body, {});
    if (body.w >= ui.em * (4 * kColumnWidth + 2)) {
      drawColours(ui, body.cutLeft(ui.em * (kColumnWidth - 1), ui.em * 2));
      return drawKeys(ui, body);
    }
    page_ = segments(ui, "help.page", pages, {"Keys"_t, "Colours"_t}, page_).value_or(page_);
    (page_ == 0 ? drawKeys : drawColours)(ui, body);
  }

  std::size_t page_ = 0;  // where the two do not fit side by side
};

}  // namespace

std::unique_ptr<Dialog> helpDialog() { return std::make_unique<HelpDialog>(); }

}  // namespace gridlens
