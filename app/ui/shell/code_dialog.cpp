#include <algorithm>

#include "app/base/text.h"
#include "app/ui/shell/dialogs.h"
#include "app/ui/toolkit/code_view.h"
#include "app/ui/toolkit/rich_text.h"

namespace gridlens {
namespace {

constexpr double kCodeDialogWidth = 44;

class CodeDialog final : public Dialog {
 public:
  CodeDialog(Phrase title, Phrase text, std::string_view code) : title_(std::move(title)), text_(std::move(text)) {
    for (const std::string_view line : split(code.substr(0, code.find_last_not_of('\n') + 1), '\n'))
      lines_.emplace_back(line);
  }

 private:
  Phrase title() const override { return title_; }
  RichText wordsIn(Ui& ui, double width) const { return {ui, ui.say(text_), ui.body(), width}; }

  Vec2 size(Ui& ui) const override {
    const double words = wordsIn(ui, kCodeDialogWidth * ui.em).height() / ui.em;
    return {kCodeDialogWidth, words + 4 + 1.42 * static_cast<double>(lines_.size())};
  }

  void draw(Ui& ui, Rect body, bool /*appearing*/) override {
    dialogButtons(ui, *this, body, {});
    const RichText words = wordsIn(ui, body.w);
    words.draw(ui.canvas, body.cutTop(words.height(), ui.em * 0.6).corner());
    CodeSheet sheet;
    for (const std::string& line : lines_) {
      const Color color = line.starts_with('-')   ? ui.palette.bad
                          : line.starts_with('+') ? ui.palette.good
                                                  : ui.palette.text;
      sheet.push_back({{{line, color}}, {}});
    }
    drawCodeSheet(ui, "dialog.code", body, sheet);
  }

  Phrase title_;
  Phrase text_;
  std::vector<std::string> lines_;
};

}  // namespace

std::unique_ptr<Dialog> codeDialog(Phrase title, Phrase text, std::string_view code) {
  return std::make_unique<CodeDialog>(std::move(title), std::move(text), code);
}

}  // namespace gridlens
