#include <cmath>

#include "app/view/code_sheet.h"

namespace gridlens {
namespace {

// In ems of the code.
constexpr double kRowHeight = 1.42;
constexpr double kGutter = 0.6;
constexpr double kColumnGap = 1.6;

TextStyle styleOf(const CodeSpan& span, double size) {
  return {span.bold ? Font::codeBold : Font::code, size, span.color};
}

double widthOf(Canvas& canvas, const std::vector<CodeSpan>& spans, double size) {
  return canvas.widthOf(plainText(spans), {Font::code, size, {}});
}

struct Columns {
  double code = 0;
  double values = 0;
  double total = 0;
};

Columns columnsOf(Canvas& canvas, const CodeSheet& sheet, double size) {
  Columns columns;
  for (const CodeRow& row : sheet) {
    const double code = kGutter * size + widthOf(canvas, row.code, size);
    columns.total = std::max(columns.total, code);
    if (!row.spansValues) columns.code = std::max(columns.code, code + kColumnGap * size);
    if (!row.values.empty()) columns.values = std::max(columns.values, widthOf(canvas, row.values, size) + 2 * size);
  }
  columns.total = std::max(columns.total, columns.code + columns.values);
  return columns;
}

}  // namespace

void drawSpans(Canvas& canvas, Vec2 at, const std::vector<CodeSpan>& spans, double size) {
  for (std::size_t i = 0; i < spans.size();) {
    // Neighbours of one style go out as one string, which keeps a figure's text searchable.
    CodeSpan run = spans[i];
    for (++i; i < spans.size() && spans[i].color == run.color && spans[i].bold == run.bold; ++i)
      run.text += spans[i].text;
    canvas.text(at, run.text, styleOf(run, size));
    at.x += canvas.widthOf(run.text, styleOf(run, size));
  }
}

Vec2 sheetSize(Canvas& canvas, const CodeSheet& sheet, double fontSize) {
  return {columnsOf(canvas, sheet, fontSize).total, static_cast<double>(sheet.size()) * kRowHeight * fontSize};
}

void drawSheet(Canvas& canvas, const DrawContext& context, const CodeSheet& sheet, Rect area, double fontSize) {
  double size = std::min(fontSize, area.h / (static_cast<double>(sheet.size()) * kRowHeight));
  Columns columns = columnsOf(canvas, sheet, size);
  while (columns.total > area.w + 1e-6 && size > fontSize * 0.3) {
    size *= 0.96;
    columns = columnsOf(canvas, sheet, size);
  }
  // With room to spare the values start at a fixed place, so that they do not jump as the selection moves.
  const double split = std::max(columns.code, std::min(area.w * 0.48, area.w - columns.values));
  for (const CodeRow& row : sheet) {
    Rect line = area.cutTop(size * kRowHeight);
    const double codeWidth = widthOf(canvas, row.code, size);
    if (row.isCurrent) canvas.fill(line, context.palette.selection.faded(0.22));
    if (row.blamed) {
      canvas.fill({line.x, line.y, codeWidth + size * (kGutter + 0.5), line.h}, context.palette.bad.faded(0.13));
      canvas.fill({line.x, line.y, size * 0.2, line.h}, context.palette.bad);
    }
    if (row.leavesHere) {
      const Vec2 tip = line.leftMiddle() + Vec2(size * 1.3, 0);
      canvas.triangle(tip, tip - Vec2(0.65, 0.38) * size, tip - Vec2(0.65, -0.38) * size, context.palette.bad);
    }
    drawSpans(canvas, line.leftMiddle() + Vec2(size * kGutter, 0), row.code, size);
    if (row.values.empty()) continue;
    line.cutLeft(split);
    canvas.fill(line, context.palette.valuesBack);
    drawSpans(canvas, line.leftMiddle() + Vec2(size, 0), row.values, size);
  }
}

}  // namespace gridlens
