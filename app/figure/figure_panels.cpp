#include <utility>

#include "app/base/error.h"
#include "app/figure/figure_views.h"

namespace gridlens {
namespace {

// In ems.
constexpr double kNaturalCell = 2.9;
constexpr double kLargestCell = 3.8;
constexpr Vec2 kLargestPlot{32, 26};
constexpr Vec2 kLargestFoldedPlot{50, 34};
constexpr double kThinnestPlot = 2;
constexpr double kLeastStripCell = 1.75;
constexpr Count kMostStripLines = 16;

Rect cellsShown(const Plot& plot, const DrawContext& context, std::optional<CellRange> region) {
  const Vec2 extent = plot.extent(context);
  const Rect all = Rect::at({}, extent);
  if (!region) return all;
  // A stretch of a wrapped array shows as the rows that hold it.
  if (const auto length = static_cast<Count>(extent.x);
      context.maps().layout.wraps() && region->y1 == 1 && region->x1 > length)
    region = {0, region->x0 / length, length, ceilDivide(region->x1, length)};
  const Rect part =
      all.intersection(Rect::at({region->x0, region->y0}, {region->x1 - region->x0, region->y1 - region->y0}));
  if (!part.empty()) return part;
  throw BadInput("The region starts at {0}, outside a view of {1} cells."_t(
      positionText({region->x0, region->y0}), sizeText(static_cast<Count>(extent.x), static_cast<Count>(extent.y))));
}

PanelBody bodyOf(const Plot& plot, const DrawContext& context, Rect cells, Vec2 cell, Insets margins) {
  const Vec2 size = cells.size() * cell + Vec2(margins.left + margins.right, margins.top + margins.bottom);
  const auto draw = [=, &plot](Canvas& canvas, Vec2 corner) {
    const Rect outer = Rect::at(corner, size);
    const Rect area = outer.inset(margins);
    plot.draw(canvas, context, {outer, area, plot.extent(context), area.corner() - cells.corner() * cell, cell});
  };
  return {size, draw, margins.top};
}

// Breaks a row after spaces so that no line is longer than `columns`.
void addWrapped(CodeSheet& sheet, CodeRow row, std::size_t columns) {
  const std::vector<CodeSpan> spans = std::exchange(row.code, {});
  std::size_t used = 0;
  for (auto word = spans.begin(); word != spans.end();) {
    auto end = std::find_if(word, spans.end(), [](const CodeSpan& span) { return span.text == " "; });
    if (end != spans.end()) ++end;
    const std::size_t length = plainText({word, end}).size();
    if (used + length > columns && used > 8 && word->text != "{") {
      sheet.push_back(row);
      row.code = {{std::string(used = 6, ' '), {}}};
      row.values.clear();
      row.leavesHere = false;
    }
    row.code.insert(row.code.end(), word, end);
    used += length;
    word = end;
  }
  sheet.push_back(row);
}

// For a narrow page: long lines wrap, and values go under their line where they do not fit beside it.
CodeSheet reflowed(const DrawContext& context, const CodeSheet& sheet, std::size_t columns, bool valuesBelow) {
  CodeSheet narrow;
  for (CodeRow row : sheet) {
    std::vector<CodeSpan> values = valuesBelow ? std::exchange(row.values, {}) : std::vector<CodeSpan>();
    row.spansValues = row.spansValues || valuesBelow;
    addWrapped(narrow, row, columns);
    if (values.empty()) continue;
    values.insert(values.begin(), {"    // ", context.palette.muted});
    addWrapped(narrow, {values, {}, false, false, true}, columns);
  }
  return narrow;
}

}  // namespace

FigurePanel plotFigurePanel(const Plot& plot, const DrawContext& context, const std::optional<CellRange>& region,
                            const LaunchResult* beside) {
  const Rect cells = cellsShown(plot, context, region);
  const DrawContext other = contextFor(beside ? *beside : context.result, context);
  const Vec2 others = region ? cells.size() : plot.extent(other);
  const Vec2 scaled{std::max(cells.w, others.x), std::max(cells.h, others.y)};
  const bool isFolded = &plot == &launchPlot() ? context.trace().block.z > 1 : context.shape().depth > 1;
  const Vec2 largest =
      (isFolded || (context.maps().layout.wraps() && scaled.x > 40) ? kLargestFoldedPlot : kLargestPlot) / scaled;
  const double natural = context.em * std::min({kNaturalCell, largest.x, largest.y});
  const double forLabels = context.smallestLabel ? plot.leastLabelledCell(context) : 0;
  const auto layOut = [=, &plot](Canvas& /*canvas*/, double width, double zoom) {
    const double em = context.em;
    const auto marginsIn = [&](double roomAcross) {
      const double side = std::min(natural * std::min(zoom, 1.0), width / scaled.x);
      const Vec2 room{roomAcross, side * scaled.y + em * 2.5};
      Insets margins = plot.margins(context, room);
      const Insets needed = plot.margins(other, room);
      margins.left = std::max(margins.left, needed.left);
      margins.top = std::max(margins.top, needed.top);
      return margins;
    };
    const auto widest = [&](Insets margins) { return (width - margins.left - margins.right) / scaled.x + 1e-9; };
    // Rulers are spelled out only where the cells have their full size.
    Insets margins = marginsIn(zoom < 1 ? 0 : width);
    if (widest(margins) < forLabels) margins = marginsIn(0);
    const bool labelsFit = widest(margins) >= forLabels;
    const double wanted = std::min(natural * zoom, em * kLargestCell);
    const double side = std::min(labelsFit ? std::max(wanted, forLabels) : wanted, widest(margins));
    const auto stretched = [&](double count) { return std::max(side, em * kThinnestPlot / count); };
    const bool thin = side * std::min(cells.w, cells.h) < em * kThinnestPlot / 2;
    const Vec2 cell = thin ? Vec2(stretched(cells.w), stretched(cells.h)) : Vec2(side, side);
    PanelBody body = bodyOf(plot, context, cells, cell, margins);
    const DrawContext drawn = plot.asDrawn(context, cell);
    body.note = plot.note(drawn);
    body.legend = plot.legend(drawn);
    if (!labelsFit) body.forLabels = {forLabels * scaled.x, (margins.left + margins.right) / em};
    return body;
  };
  return {plot.title(), {}, {}, isFolded && !region, layOut};
}

FigurePanel diagramFigurePanel(const Diagram& diagram, const DrawContext& context) {
  const auto layOut = [=, &diagram](Canvas& /*canvas*/, double width, double /*zoom*/) {
    const Diagram& form = diagram.arrangedFor(context, {width, 1e6});
    const Vec2 size = form.naturalSize(context, width);
    const auto viewportAt = [=, &form](Vec2 corner) {
      return Camera().project(form.framing(context, Rect::at(corner, size)));
    };
    PanelBody body{size, [=, &form](Canvas& canvas, Vec2 corner) { form.draw(canvas, context, viewportAt(corner)); }};
    const Viewport viewport = viewportAt({});
    body.isCentred = true;
    body.note = form.note(form.asDrawn(context, viewport.cell));
    const double forLabels = context.smallestLabel ? form.leastLabelledCell(context) : 0;
    if (viewport.cell.x < forLabels)
      body.forLabels = {forLabels * viewport.extent.x, (size.x - viewport.area.w) / context.em};
    return body;
  };
  return {diagram.title(), {}, diagram.legend(context), true, layOut};
}

// A short buffer wraps, whole rows at a time if it can, so that its indices stay readable.
FigurePanel stripFigurePanel(const Plot& plot, const DrawContext& context) {
  const auto layOut = [=, &plot](Canvas& /*canvas*/, double width, double /*zoom*/) {
    const Insets margins = plot.margins(context, {width, 0});
    const double room = width - margins.left - margins.right;
    const auto length = static_cast<Count>(plot.extent(context).x);
    const Count pitch = context.shape().pitch;
    Count perLine = std::max<Count>(1, static_cast<Count>(room / (context.em * kLeastStripCell)));
    if (perLine >= pitch && perLine < length) perLine -= perLine % pitch;
    if (perLine >= length || ceilDivide(length, perLine) > kMostStripLines) perLine = length;
    const Vec2 cell{std::min(room / static_cast<double>(perLine), context.em * kNaturalCell), context.em * 2};
    std::vector<PanelBody> lines;
    for (Count first = 0; first < length; first += perLine) {
      lines.push_back(
          bodyOf(plot, context, Rect::at({first, 0}, {std::min(perLine, length - first), 1}), cell, margins));
    }
    const Vec2 line = lines.front().size + Vec2(0, context.em * 0.2);
    return PanelBody{line * Vec2(1, lines.size()), [=](Canvas& canvas, Vec2 corner) {
                       for (std::size_t i = 0; i < lines.size(); ++i) lines[i].draw(canvas, corner + line * Vec2(0, i));
                     }};
  };
  return {plot.title(), plot.note(context), plot.legend(context), true, layOut};
}

FigurePanel sheetFigurePanel(const Phrase& title, const DrawContext& context, const CodeSheet& sheet) {
  const auto layOut = [=](Canvas& measure, double width, double /*zoom*/) {
    const double size = context.em * (width < context.em * 40 ? 0.78 : 0.88);
    const auto columns =
        static_cast<std::size_t>(std::max(12.0, width / measure.widthOf("0", {Font::code, size, {}}) - 2));
    CodeSheet fitted = reflowed(context, sheet, columns, false);
    if (sheetSize(measure, fitted, size).x > width) fitted = reflowed(context, sheet, columns, true);
    const Vec2 natural = sheetSize(measure, fitted, size);
    const Vec2 room{std::min(natural.x, width), natural.y};
    return PanelBody{
        room, [=](Canvas& canvas, Vec2 corner) { drawSheet(canvas, context, fitted, Rect::at(corner, room), size); }};
  };
  return {title, {}, {}, true, layOut};
}

}  // namespace gridlens
