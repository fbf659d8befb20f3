// The kernel's source, with each line's share of the cost and what it mostly pays for.

#include <cmath>
#include <map>

#include "app/base/text.h"
#include "app/model/cost/cost_words.h"
#include "app/model/kernel/launch.h"
#include "app/view/code_sheet.h"
#include "app/view/cost/cost_marks.h"
#include "app/view/lesson_comments.h"

namespace gridlens {
namespace {

constexpr double kSourceRow = 1.3;  // in ems
constexpr double kLeastShare = 0.005;
constexpr std::size_t kMostUnfolded = 24;

struct SourceRow {
  CodeLine line;  // without a number, it is a file's name or a gap
  const LineShare* cost = nullptr;
};

// The kernel, and the lines elsewhere that cost something. A long kernel keeps only those and their neighbours.
std::vector<SourceRow> sourceRows(const KernelLaunch& launch) {
  std::map<std::pair<bool, FileLine>, SourceRow> wanted;  // the kernel's own file first
  const Path& own = launch.source().path;
  const Listing kernel = kernelListing(launch);
  for (const CodeLine& line : kernel) {
    if (kernel.size() <= kMostUnfolded || &line == kernel.data()) wanted[{false, {own, line.number}}].line = line;
  }
  for (const LineShare& cost : launch.cost->lines) {
    if (cost.share < kLeastShare) break;
    const auto& [file, number] = cost.place;
    const auto source = std::ranges::find(launch.program->sources, file, &SourceFile::path);
    const bool hasText = source != launch.program->sources.end() && number > 0;
    for (const CodeLine& line : hasText ? sourceListing(*source, number - 1, number + 1) : Listing())
      wanted[{file != own, {file, line.number}}].line = line;
    wanted[{file != own, cost.place}].cost = &cost;
  }
  std::vector<SourceRow> rows;
  const FileLine* last = nullptr;
  for (const auto& [key, row] : wanted) {
    const FileLine& place = key.second;
    if (last && last->file != place.file) rows.push_back({{excerpt(utf8(place.file.filename()))}});
    if (last && last->file == place.file && last->line + 1 < place.line) rows.push_back({{"    …"}});
    rows.push_back(row);
    last = &place;
  }
  return rows;
}

// No longer than `columns` characters.
std::vector<CodeSpan> codeOf(const DrawContext& context, CodeLine line, std::size_t columns) {
  if (line.number == 0) return {{line.text, context.palette.muted}};
  line.text = withTranslatedComment(line.text, context.scene().codeFile(), context.language);
  std::size_t end = 0;
  for (std::size_t used = 5; end < line.text.size() && used < columns;)
    used += nextCharacter(line.text, end) < 0x2E80 ? 1 : 2;
  if (end + 1 < line.text.size()) line.text = line.text.substr(0, end) + "…";
  return codeRow(context.palette, line).code;
}

class LineCostsView final : public CostView {
 public:
  LineCostsView() : CostView("line-costs", "Line costs"_t, Form::table) {}

  Phrase whyEmpty(const CostSubject& subject) const override {
    const auto& launch = subject.shown.kernel;
    if (!launch || !launch->cost) return whyNoCost(subject.shown);
    const auto isKnown = [](const LineShare& line) { return line.place.line > 0; };
    return std::ranges::any_of(launch->cost->lines, isKnown) ? Phrase() : "This kernel has no lines of source."_t;
  }

  BlockWords words(const CostSubject& subject) const override {
    return {boundSentence(*subject.shown.kernel->cost), estimateSentence(*subject.shown.kernel->cost)};
  }

  std::vector<LegendEntry> legend(const Palette& /*palette*/, const CostSubject& /*subject*/) const override {
    return {};
  }

  Vec2 naturalSize(const CostSubject& subject, double width) const override {
    return {width, kSourceRow * static_cast<double>(sourceRows(*subject.shown.kernel).size() + 1)};
  }

  void draw(CostStage& stage) const override {
    Canvas& canvas = stage.canvas;
    const DrawContext& context = stage.context;
    const Palette& palette = context.palette;
    const double em = context.em;
    const KernelLaunch& launch = *stage.subject.shown.kernel;
    const std::vector<SourceRow> rows = sourceRows(launch);
    const TextStyle small{Font::text, em * 0.8, palette.muted};
    const std::string heading = context.say("mostly for"_t);
    double causes = canvas.widthOf(heading, small);
    std::size_t longest = 0;
    for (const SourceRow& row : rows) {
      longest = std::max(longest, row.line.text.size() + 5);
      if (row.cost) causes = std::max(causes, canvas.widthOf(context.say(titleOf(row.cost->mostly)), small));
    }
    Rect area = stage.area;
    causes = std::min(causes + 1, area.w * 0.24);
    const double bars = area.w > em * 36 ? std::min(area.w * 0.1, em * 8) : 0;
    const double room = std::max(em, area.w - causes - bars - em * 3.8);
    const double letter = canvas.widthOf("0", {Font::code, em, {}}) / em;
    const double size = std::clamp(room / (letter * static_cast<double>(longest)), em * 0.72, em * 0.88);

    Rect top = area.cutTop(em * kSourceRow);
    drawFitted(canvas, top.cutLeft(causes, em * 0.5), heading, small);
    drawFitted(canvas, top, context.say("share of the cost"_t), small);
    for (const auto& [line, cost] : rows) {
      Rect row = area.cutTop(em * kSourceRow);
      const Color color = cost ? colorOf(palette, cost->mostly) : Color();
      const double weight = cost ? cost->share / launch.cost->lines.front().share : 0;
      if (cost) canvas.fill(row, color.faded(0.15 * weight));
      const Rect whole = row;
      const Rect cause = row.cutLeft(causes, em * 0.5);
      const Rect percent = row.cutLeft(em * 2.3, em * 0.4);
      const Rect bar = row.cutLeft(bars, em * 0.6).inset(0, em * 0.24);
      drawSpans(canvas, row.leftMiddle(),
                codeOf(context, line, static_cast<std::size_t>(room / (letter * size) + 0.01)), size);
      if (!cost) continue;
      const auto share = std::lround(100 * cost->share);
      drawFitted(canvas, cause, context.say(titleOf(cost->mostly)), {Font::text, small.size, palette.text});
      drawFitted(canvas, percent, std::to_string(share) + "%",
                 {weight == 1 ? Font::bold : Font::text, em * 0.85, palette.text, Align::right});
      canvas.fill({bar.x, bar.y, std::max(bar.w * weight, em * 0.12), bar.h}, color);
      if (stage.pointsAt(whole)) {
        stage.explanation = "{0} has an estimated {1}% of the cost, mostly for {2}."_t(cost->place.text(), share,
                                                                                       titleOf(cost->mostly));
      }
    }
  }
};

}  // namespace

const CostView& lineCostsView() {
  static const LineCostsView view;
  return view;
}

}  // namespace gridlens
