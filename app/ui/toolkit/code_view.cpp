#include "app/ui/toolkit/code_view.h"

#include <cmath>
#include <utility>

#include "app/base/text.h"
#include "app/view/text_layout.h"

namespace gridlens {
namespace {

constexpr double kRowHeight = 1.25;  // in ems of the code, at least
constexpr double kGutter = 0.6;
constexpr double kCodeColumn = 41;  // where values start, as far as the width allows

constexpr std::array kSizes{1.0, 0.96, 0.92, 0.88, 0.84, 0.8};

using Spans = std::vector<CodeSpan>;

struct CodeLayout {
  double size;
  double width;
  double rowHeight;
  bool valuesBeside;
  bool keepsRoomForValues;

  TextStyle style() const { return {Font::code, size, {}}; }
};

// Line numbers count as indentation.
std::size_t indentOf(std::string_view text) {
  return std::min({text.find_first_not_of(" 0123456789"), text.size(), std::size_t{24}});
}

// Bytes [first, end) of the spans' text, with neighbours of one style joined.
Spans slice(const Spans& spans, std::size_t first, std::size_t end) {
  Spans part;
  std::size_t at = 0;
  for (const CodeSpan& span : spans) {
    const std::size_t start = std::exchange(at, at + span.text.size());
    if (at <= first || start >= end) continue;
    if (part.empty() || part.back().color != span.color || part.back().bold != span.bold)
      part.push_back({{}, span.color, span.bold});
    part.back().text += span.text.substr(std::max(first, start) - start, std::min(end, at) - std::max(first, start));
  }
  return part;
}

// How many bytes fit, at least one character's. It ends after a comma or else a space in the line's second half.
std::size_t firstLine(Canvas& canvas, std::string_view text, const TextStyle& style, double width) {
  if (canvas.widthOf(text, style) <= width) return text.size();
  std::size_t fits = 0;
  for (std::size_t at = 0; at < text.size(); fits = at) {
    nextCharacter(text, at);
    width -= canvas.widthOf(text.substr(fits, at - fits), style);
    if (width < 0 && fits > 0) break;
  }
  // Two spaces after a word part one value from the next.
  const std::size_t gap = text.substr(0, fits + 1).rfind("  ");
  if (gap != std::string_view::npos && gap > indentOf(text) + 8) return gap + 2;
  for (const std::string_view end : {", ", " "}) {
    const std::size_t found = text.substr(0, fits + 1).rfind(end);
    if (found != std::string_view::npos && found > fits / 2) return found + end.size();
  }
  return fits;
}

std::vector<Spans> wrappedSpans(Canvas& canvas, const Spans& spans, const TextStyle& style, double width,
                                std::size_t indent) {
  const std::string text = plainText(spans);
  std::vector<Spans> lines;
  for (std::size_t at = 0; lines.empty() || text.find_first_not_of(' ', at) != std::string::npos;) {
    const std::string lead(lines.empty() ? 0 : indent, ' ');
    const std::size_t length =
        firstLine(canvas, std::string_view(text).substr(at), style, width - canvas.widthOf(lead, style));
    Spans& line = lines.emplace_back(slice(spans, at, at + length));
    line.insert(line.begin(), {lead, {}});
    at += length;
  }
  return lines;
}

struct WrappedRow {
  std::vector<Spans> code;
  std::vector<Spans> values;
  TextStyle valuesStyle;
  Vec2 valuesAt;  // x in pixels and y in lines
  Count lines = 0;
};

WrappedRow wrap(Canvas& canvas, const CodeRow& row, const CodeLayout& layout) {
  const bool hasValues = !row.values.empty() || (layout.keepsRoomForValues && !row.spansValues);
  const std::string code = plainText(row.code);
  const std::size_t indent = indentOf(code);
  const double column = std::clamp(kCodeColumn * layout.size, layout.width * 0.48,
                                   layout.width * (layout.width < layout.size * 58 ? 0.66 : 0.6));
  const double split = hasValues && layout.valuesBeside ? column : layout.width;
  WrappedRow wrapped{wrappedSpans(canvas, row.code, layout.style(), split - layout.size * kGutter, indent + 4)};
  wrapped.lines = std::ssize(wrapped.code);
  if (!hasValues) return wrapped;
  wrapped.valuesAt = layout.valuesBeside
                         ? Vec2(split, 0)
                         : Vec2(canvas.widthOf(std::string(indent + 4, ' '), layout.style()), wrapped.lines);
  const double room = layout.width - wrapped.valuesAt.x - 2 * layout.size * kGutter;
  const TextStyle shrunk = shrunkToFit(canvas, plainText(row.values), layout.style(), room);
  wrapped.valuesStyle = shrunk.size > layout.size * 0.8 ? shrunk : layout.style();
  wrapped.values = wrappedSpans(canvas, row.values, wrapped.valuesStyle, room, 0);
  wrapped.lines = std::max(wrapped.lines, static_cast<Count>(wrapped.valuesAt.y) + std::ssize(wrapped.values));
  return wrapped;
}

Count linesOf(Canvas& canvas, const CodeSheet& sheet, const CodeLayout& layout) {
  Count lines = 0;
  for (const CodeRow& row : sheet) lines += wrap(canvas, row, layout).lines;
  return lines;
}

// Draws the row's lines that fit whole, and cuts them off the top of `area`.
void drawRow(UiKit& ui, const CodeRow& row, const CodeLayout& layout, Rect& area) {
  const WrappedRow wrapped = wrap(ui.canvas, row, layout);
  const Vec2 gutter{layout.size * kGutter, 0};
  for (Count i = 0; i < wrapped.lines && area.h > layout.rowHeight - 0.5; ++i) {
    Rect line = area.cutTop(layout.rowHeight);
    if (i < std::ssize(wrapped.code)) {
      if (row.isCurrent) ui.canvas.fill(line, ui.palette.selection.faded(0.22));
      if (row.blamed) ui.canvas.fill(line, ui.palette.bad.faded(0.13));
      if (row.blamed) ui.canvas.fill({line.x, line.y, layout.size * 0.2, line.h}, ui.palette.bad);
      drawSpans(ui.canvas, line.leftMiddle() + gutter, wrapped.code[i], layout.size);
    }
    if (row.leavesHere && i == 0) {
      const Vec2 tip = line.leftMiddle() + Vec2(layout.size * 1.3, 0);
      ui.canvas.triangle(tip, tip - Vec2(0.65, 0.38) * layout.size, tip - Vec2(0.65, -0.38) * layout.size,
                         ui.palette.bad);
    }
    const Count value = i - static_cast<Count>(wrapped.valuesAt.y);
    if (row.values.empty() || value < 0 || value >= std::ssize(wrapped.values)) continue;
    line.cutLeft(wrapped.valuesAt.x);
    ui.canvas.fill(line, ui.palette.valuesBack);
    drawSpans(ui.canvas, line.leftMiddle() + gutter, wrapped.values[value], wrapped.valuesStyle.size);
  }
}

// The row that is at the top when the last is at the bottom.
Count lastTopRow(Canvas& canvas, const CodeList& list, const CodeLayout& layout, Count inView) {
  const CodeSheet end = list.rows(std::max<Count>(list.count - inView, 0), list.count);
  Count top = list.count;
  for (auto row = end.rbegin(); row != end.rend(); ++row, --top) {
    inView -= wrap(canvas, *row, layout).lines;
    if (inView < 0) break;
  }
  return std::clamp<Count>(top, 0, std::max<Count>(list.count - 1, 0));
}

// It scrolls by whole rows, as if each were one line.
void drawScrolling(UiKit& ui, const std::string& id, Rect body, const CodeList& list, CodeLayout layout) {
  const auto inView = static_cast<Count>(body.h / layout.rowHeight);
  layout.width = body.w - ImGui::GetStyle().ScrollbarSize;
  const auto fits = [&](Count first, Count end) {
    return end - first <= inView &&
           linesOf(ui.canvas, list.rows(first, std::clamp(end, first, list.count)), layout) <= inView;
  };
  const Count lastTop = lastTopRow(ui.canvas, list, layout, inView);
  const ScrollArea scroll(id, body, lastTop > 0 ? body.h + layout.rowHeight * static_cast<double>(lastTop) : 0);
  Count top = std::clamp<Count>(std::lround(ImGui::GetScrollY() / layout.rowHeight), 0, lastTop);

  // Kept with the scroll position, so that the user may scroll away until the subject, the room or the row changes.
  const auto changed = [](const char* name, int value) {
    return std::exchange(*ImGui::GetStateStorage()->GetIntRef(ImGui::GetID(name)), value) != value;
  };
  const bool newSubject =
      changed("subject", static_cast<int>(std::hash<std::string>()(list.subject + std::to_string(inView))));
  const bool newRow = changed("row", static_cast<int>(list.wanted));
  if (newSubject || (newRow && (list.wanted < top || !fits(top, list.wanted + 1)))) {
    const Count wanted = std::clamp<Count>(list.wanted, 0, std::max<Count>(list.count - 1, 0));
    top = std::max(std::min(list.start, wanted), wanted - inView);
    while (top < wanted && !fits(top, wanted + 2)) ++top;
    top = std::min(top, lastTop);
    ImGui::SetScrollY(static_cast<float>(static_cast<double>(top) * layout.rowHeight));
  }
  body.w = layout.width;
  for (const CodeRow& row : list.rows(top, std::min(list.count, top + inView))) drawRow(ui, row, layout, body);
}

CodeLayout layoutAt(const UiKit& ui, Rect body, double share, bool keepsRoomForValues) {
  const double size = ui.em * share;
  return {size, body.w, size * kRowHeight, body.w > ui.em * 38, keepsRoomForValues};
}

// Smaller type is better than wrapping a line that has values. The values themselves have no say.
std::optional<CodeLayout> largestLayout(UiKit& ui, Rect body, CodeSheet sheet, bool keepsRoomForValues) {
  for (CodeRow& row : sheet) row.values.clear();
  for (const bool mayWrap : {false, true}) {
    for (const double size : kSizes) {
      const CodeLayout layout = layoutAt(ui, body, size, keepsRoomForValues);
      const auto wraps = [&](const CodeRow& row) {
        return !row.spansValues && wrap(ui.canvas, row, layout).code.size() > 1;
      };
      const double height = static_cast<double>(linesOf(ui.canvas, sheet, layout)) * layout.rowHeight;
      if (height <= body.h && (mayWrap || std::ranges::none_of(sheet, wraps))) return layout;
    }
  }
  return std::nullopt;
}

// Where room is short, the signature and the closing brace go first, and then the room that is kept for values.
CodeLayout fitSheet(UiKit& ui, Rect body, CodeSheet& sheet) {
  const std::optional<CodeLayout> whole = largestLayout(ui, body, sheet, true);
  if (whole && whole->size >= ui.em * 0.87) return *whole;
  if (sheet.size() > 2 && plainText(sheet.front().code).starts_with("__global__"))
    sheet = {sheet.begin() + 1, sheet.end() - 1};
  for (const bool keepsRoomForValues : {true, false}) {
    if (const std::optional<CodeLayout> layout = largestLayout(ui, body, sheet, keepsRoomForValues)) return *layout;
  }
  return layoutAt(ui, body, kSizes.back(), false);
}

}  // namespace

void drawCodeSheet(UiKit& ui, const std::string& id, Rect body, CodeSheet sheet) {
  CodeLayout layout = fitSheet(ui, body, sheet);
  const auto lines = static_cast<double>(linesOf(ui.canvas, sheet, layout));
  if (lines * layout.rowHeight > body.h) {
    const auto rows = [&](Count first, Count end) { return CodeSheet(sheet.begin() + first, sheet.begin() + end); };
    const auto marked = std::ranges::find_if(sheet, [](const CodeRow& row) { return row.isCurrent; });
    return drawScrolling(ui, id, body,
                         {std::ssize(sheet), rows, {}, 0, marked == sheet.end() ? 0 : marked - sheet.begin()}, layout);
  }
  layout.rowHeight = std::min(layout.size * 1.55, body.h / lines);
  for (const CodeRow& row : sheet) drawRow(ui, row, layout, body);
}

void drawCodeList(UiKit& ui, const std::string& id, Rect body, const CodeList& list) {
  CodeLayout layout = layoutAt(ui, body, 0.88, false);
  layout.rowHeight = std::round(layout.size * 1.42);
  drawScrolling(ui, id, body, list, layout);
}

}  // namespace gridlens
