#include "app/base/text.h"
#include "app/ui/own_code/program_ui.h"
#include "app/ui/shell/dialogs.h"
#include "app/ui/state/program_state.h"
#include "app/ui/toolkit/widgets.h"
#include "app/view/text_layout.h"

namespace gridlens {
namespace {

// As splitArguments reads them.
std::string joinedArguments(std::vector<std::string> arguments) {
  for (std::string& word : arguments) {
    if (word.empty() || word.find_first_of(" \t'\"") != std::string::npos)
      word = "'" + replaceAll(word, "'", "'\"'\"'") + "'";
  }
  return join(arguments, " ");
}

class ArgumentsDialog final : public Dialog {
 public:
  explicit ArgumentsDialog(const Workspace& work) {
    if (!work.document.program) return;
    arguments_ = joinedArguments(work.document.program->arguments());
    text_ = replaceAll(trim(work.document.program->input().text), "\n", "\\n");
    file_ = work.document.program->input().file;
  }

  Phrase title() const override { return "Arguments and input"_t; }
  Vec2 size(Ui& /*ui*/) const override { return {40, 14}; }

  void draw(Ui& ui, Rect body, bool appearing) override {
    Rect fields = body;
    label(ui, fields.cutTop(ui.em * 1.6, ui.em * 0.25),
          "The arguments of main. Put quotes around one that holds a space."_t, ui.aside());
    textBox(ui, "program.arguments", fields.cutTop(ui.em * 2, ui.em * 0.6), arguments_, {}, appearing);
    label(ui, fields.cutTop(ui.em * 1.6, ui.em * 0.25),
          "Standard input: a file, or text in which \\n starts a new line."_t, ui.aside());
    drawInput(ui, fields.cutTop(ui.em * 2, ui.em * 0.8));
    drawParagraph(ui.canvas, fields, ui.say(whatRunningMeans(ui.work)), ui.aside());
    if (dialogButtons(ui, *this, body, "Run the program"_t)) finished = ui.work.attempt([&] { run(ui.work); });
  }

 private:
  void drawInput(Ui& ui, Rect row) {
    if (button(ui, "program.file", row.cutRight(buttonWidth(ui, "Choose a file…"_t), ui.em * 0.4),
               "Choose a file…"_t)) {
      askToOpen(ui.work, "Choose the program's input"_t, {".txt", ".in", ".dat", ".csv", ".raw"},
                [this](Workspace& /*work*/, const Path& path) { file_ = path; });
    }
    if (file_.empty()) {
      textBox(ui, "program.input", row, text_);
      return;
    }
    if (button(ui, "program.no-file", row.cutRight(ui.em * 2, ui.em * 0.4), "×")) file_.clear();
    label(ui, row, excerpt(utf8(file_.filename())), ui.body());
  }

  void run(Workspace& work) const {
    std::vector<std::string> arguments = splitArguments(arguments_);
    if (!work.document.program && !work.document.fileHasMain()) return;  // another file was dropped meanwhile
    if (!work.document.program) startProgram(work, requestFor(work.scene().kernel()));
    work.document.program->runWith(std::move(arguments),
                                   {text_.empty() ? "" : replaceAll(text_, "\\n", "\n") + "\n", file_});
  }

  std::string arguments_;
  std::string text_;
  Path file_;
};

}  // namespace

std::vector<std::string> splitArguments(std::string_view line) {
  std::vector<std::string> words;
  bool inWord = false;
  char quote = 0;
  for (const char letter : line) {
    if (quote == 0 && (letter == ' ' || letter == '\t')) {
      inWord = false;
      continue;
    }
    if (!std::exchange(inWord, true)) words.emplace_back();
    if (letter == quote) {
      quote = 0;
    } else if (quote == 0 && (letter == '"' || letter == '\'')) {
      quote = letter;
    } else {
      words.back() += letter;
    }
  }
  if (quote != 0) throw BadInput("A quote in the arguments is not closed."_t);
  return words;
}

ControlRow argumentsButtonRow(Ui& ui) {
  return {[&ui](Rect row) {
    if (button(ui, "program-arguments", row, "Arguments and input…"_t))
      ui.work.open(std::make_unique<ArgumentsDialog>(ui.work));
  }};
}

}  // namespace gridlens
