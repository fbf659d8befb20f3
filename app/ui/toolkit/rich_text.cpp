#include "app/ui/toolkit/rich_text.h"

#include "app/base/text.h"
#include "app/view/code_sheet.h"
#include "app/view/text_layout.h"

namespace gridlens {
namespace {

constexpr double kCodeShare = 0.94;  // at this size, code looks as large as the text around it

struct Letter {
  std::string_view bytes;
  char32_t character;
  TextStyle style;
  bool isCode;
  double width;
};

std::vector<Letter> lettersOf(UiKit& ui, std::string_view text, const TextStyle& style) {
  std::vector<Letter> letters;
  const auto add = [&](std::string_view run, const TextStyle& look, bool isCode) {
    for (std::size_t at = 0; at < run.size();) {
      const std::size_t start = at;
      const char32_t character = nextCharacter(run, at);
      const std::string_view bytes = run.substr(start, at - start);
      letters.push_back({bytes, character, look, isCode, ui.canvas.widthOf(bytes, look)});
    }
  };
  const std::vector<std::string_view> runs = split(text, '`');
  if (runs.size() % 2 == 0) add(text, style, false);  // a lone backtick is only a character
  for (std::size_t i = 0; runs.size() % 2 == 1 && i < runs.size(); ++i) {
    add(runs[i], i % 2 == 1 ? TextStyle{Font::code, style.size * kCodeShare, ui.palette.accent} : style, i % 2 == 1);
  }
  return letters;
}

// How many letters go on the first line: at least one. They are letters of `text`.
std::size_t firstLine(std::string_view text, std::span<const Letter> letters, double width) {
  std::size_t goodBreak = 0;
  std::size_t anyBreak = 0;
  double used = 0;
  for (std::size_t i = 0; i < letters.size(); ++i) {
    if (i > 0 && letters[i].character != U' ' && mayBreakBetween(letters[i - 1].character, letters[i].character)) {
      anyBreak = i;
      const bool inCode = letters[i - 1].isCode && letters[i].isCode;
      if (!inCode && !splitsFormula(text, letters[i].bytes.data() - text.data())) goodBreak = i;
    }
    used += letters[i].width;
    if (used > width && i > 0 && letters[i].character != U' ')
      return goodBreak > 0 ? goodBreak : anyBreak > 0 ? anyBreak : i;
  }
  return letters.size();
}

}  // namespace

RichText::RichText(UiKit& ui, std::string_view text, const TextStyle& style, double width)
    : codeBack_(ui.palette.field) {
  if (text.empty()) return;
  for (const std::string_view line : split(text, '\n')) {
    if (line.empty()) {
      height_ += style.size * 0.55;
    } else if (line.size() > 2 && line.front() == '`' && line.find('`', 1) == line.size() - 1) {
      addCodeLine(ui, line.substr(1, line.size() - 2), style.size * kCodeShare, width);
    } else {
      addParagraph(ui, line, style, width);
    }
  }
}

void RichText::addCodeLine(UiKit& ui, std::string_view code, double size, double width) {
  const double margin = size * 0.5;
  TextStyle style{Font::code, size, ui.palette.text};
  // A long definition breaks after its equals sign.
  const std::size_t equals = code.find(" = ");
  if (equals != std::string_view::npos && ui.canvas.widthOf(code, style) * 0.85 > width - 2 * margin) {
    addCodeLine(ui, code.substr(0, equals + 2), size, width);
    return addCodeLine(ui, code.substr(equals + 3), size, width);
  }
  style = shrunkToFit(ui.canvas, code, style, width - 2 * margin);
  const Rect line{0, height_, width, size * 1.7};
  Vec2 at = line.leftMiddle() + Vec2(margin, 0);
  for (const CodeSpan& span : coloured(ui.palette, code)) {
    pieces_.push_back({span.text, {span.bold ? Font::codeBold : Font::code, style.size, span.color}, at});
    at.x += ui.canvas.widthOf(span.text, pieces_.back().style);
  }
  if (!codeLines_.empty() && codeLines_.back().bottom() > line.y - 0.5) {
    codeLines_.back().h += line.h;
  } else {
    codeLines_.push_back(line);
  }
  height_ = line.bottom();
}

void RichText::addParagraph(UiKit& ui, std::string_view text, const TextStyle& style, double width) {
  const std::vector<Letter> letters = lettersOf(ui, text, style);
  const double lineHeight = style.size * kLineHeight * 1.04;
  for (std::span rest(letters); !rest.empty(); height_ += lineHeight) {
    const std::span line = rest.first(firstLine(text, rest, width));
    Vec2 at{0, height_ + lineHeight / 2};
    for (std::size_t i = 0; i < line.size(); ++i) {
      if (i == 0 || line[i].isCode != line[i - 1].isCode) {
        if (i > 0) at.x += ui.canvas.widthOf(pieces_.back().words, pieces_.back().style);
        pieces_.push_back({{}, line[i].style, at});
      }
      pieces_.back().words += line[i].bytes;
    }
    rest = rest.subspan(line.size());
  }
}

void RichText::draw(Canvas& canvas, Vec2 corner) const {
  for (const Rect& line : codeLines_) canvas.fill(Rect::at(corner + line.corner(), line.size()), codeBack_, 4);
  for (const Piece& piece : pieces_) canvas.text(corner + piece.at, piece.words, piece.style);
}

}  // namespace gridlens
