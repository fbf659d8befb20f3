#include "app/base/text.h"
#include "app/course/code_entries.h"
#include "app/ui/shell/dialogs.h"
#include "app/ui/toolkit/code_view.h"
#include "app/ui/toolkit/rich_text.h"
#include "app/view/text_layout.h"

namespace gridlens {
namespace {

class CodeEntryDialog final : public Dialog {
 public:
  explicit CodeEntryDialog(FindingCode code) : code_(code), entry_(entryOf(code)) {}

 private:
  Phrase title() const override { return nameOf(code_); }
  Vec2 size(Ui& /*ui*/) const override { return {44, 9 + 1.42 * static_cast<double>(std::ranges::count(entry_.example, '\n'))}; }

  void draw(Ui& ui, Rect body, bool /*appearing*/) override {
    dialogButtons(ui, *this, body, {});
    const RichText meaning(ui, entry_.meaning.in(ui.language), ui.body(), body.w);
    meaning.draw(ui.canvas, body.cutTop(meaning.height(), ui.em * 0.5).corner());
    drawParagraph(ui.canvas, body, ui.say("In this example, − is the mistake and + mends it."_t), ui.aside());
    CodeSheet sheet;
    for (const std::string_view line : split(entry_.example, '\n')) {
      if (line.empty()) continue;
      const Color color = line[0] == '-' ? ui.palette.bad : line[0] == '+' ? ui.palette.good : ui.palette.text;
      sheet.push_back({{{std::string(line), color}}, {}});
    }
    drawCodeSheet(ui, "example", body.inset(0, ui.em * 0.3), sheet);
  }

  FindingCode code_;
  CodeEntry entry_;
};

}  // namespace

std::unique_ptr<Dialog> codeEntryDialog(FindingCode code) { return std::make_unique<CodeEntryDialog>(code); }

}  // namespace gridlens
