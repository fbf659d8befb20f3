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

// In ems.
constexpr double kSourceRow = 1.3;
constexpr double kLetter = 0.6;
constexpr double kSmallestCode = 0.74;

constexpr double kLeastShare = 0.005;
constexpr std::size_t kMostUnfolded = 24;

struct SourceRow {
  CodeLine line;  // without a number, it is a file's name or a gap
  const LineShare* cost = nullptr;
  bool goesOn = false;  // from the row above
};

// The kernel, and the lines elsewhere that cost something. A long kernel keeps only those and their neighbours.
std::vector<SourceRow> sourceRows(const KernelLaunch& launch, const Language& language) {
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
    rows.emplace_back(row).line.text = withTranslatedComment(row.line.text, place.file, language);
    last = &place;
  }
  return rows;
}

// The widths of the columns, in ems.
struct SourceColumns {
  explicit SourceColumns(double width)
      : causes(std::min(7.5, width * 0.24)),
        bars(width > 36 ? std::min(width * 0.1, 8.0) : 0),
        code(width - causes - bars - 3.8) {}

  double causes, bars, code;
};

// The length of the start of `text` that fits, up to a space if there is one.
std::size_t fittingStart(std::string_view text, std::size_t letters) {
  constexpr char32_t kFirstWide = 0x2E80;
  std::size_t end = 0;
  for (std::size_t used = 0; end < text.size() && used < letters;)
    used += nextCharacter(text, end) < kFirstWide ? 1 : 2;
  const std::size_t space = text.rfind(' ', end);
  return end < text.size() && space != std::string_view::npos && space > end / 2 ? space : end;
}

// Lines that are too long even in the smallest type go on in rows of their own.
std::vector<SourceRow> wrappedRows(const KernelLaunch& launch, const Language& language, double width) {
  constexpr int kMostPieces = 5;
  const auto letters =
      static_cast<std::size_t>(std::max(12.0, SourceColumns(width).code / (kLetter * kSmallestCode) - 6));
  std::vector<SourceRow> rows;
  for (SourceRow row : sourceRows(launch, language)) {
    const std::size_t indent = std::min(row.line.text.find_first_not_of(' '), letters / 3);
    std::string rest = std::string(indent, ' ') + std::string(trim(row.line.text));
    for (int piece = 1; piece == 1 || !trim(rest).empty(); ++piece, row.goesOn = true) {
      const std::size_t length = fittingStart(rest, letters);
      const bool isCut = piece == kMostPieces && length < rest.size();
      row.line.text = rest.substr(0, length) + (isCut ? "…" : "");
      rows.push_back(row);
      rest = isCut ? "" : std::string(indent + 2, ' ') + std::string(trim(std::string_view(rest).substr(length)));
    }
  }
  return rows;
}

std::vector<CodeSpan> codeOf(const Palette& palette, const SourceRow& row) {
  if (row.line.number == 0) return {{row.line.text, palette.muted}};
  return row.goesOn ? coloured(palette, "    " + row.line.text) : codeRow(palette, row.line).code;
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

  Vec2 naturalSize(const CostSubject& subject, const Language& language, double width) const override {
    return {width, kSourceRow * static_cast<double>(wrappedRows(*subject.shown.kernel, language, width).size() + 1)};
  }

  void draw(CostStage& stage) const override {
    Canvas& canvas = stage.canvas;
    const DrawContext& context = stage.context;
    const Palette& palette = context.palette;
    const double em = context.em;
    const KernelLaunch& launch = *stage.subject.shown.kernel;
    Rect area = stage.area;
    const std::vector<SourceRow> rows = wrappedRows(launch, context.language, area.w / em);
    const SourceColumns columns(area.w / em);
    const TextStyle small{Font::text, em * 0.8, palette.muted};
    const std::string heading = context.say("mostly for"_t);
    double causes = canvas.widthOf(heading, small);
    double longest = 1;
    for (const SourceRow& row : rows) {
      longest = std::max(longest, canvas.widthOf(plainText(codeOf(palette, row)), {Font::code, em, {}}));
      if (row.cost) causes = std::max(causes, canvas.widthOf(context.say(titleOf(row.cost->mostly)), small));
    }
    causes = std::min(causes + em * 0.6, em * columns.causes);
    const double size = em * std::min(0.88, (em * (columns.code + columns.causes) - causes) / longest);

    Rect top = area.cutTop(em * kSourceRow);
    drawFitted(canvas, top.cutLeft(causes, em * 0.5), heading, small);
    drawFitted(canvas, top, context.say("share of the cost"_t), small);
    for (const SourceRow& source : rows) {
      const LineShare* cost = source.cost;
      Rect row = area.cutTop(em * kSourceRow);
      const Color color = cost ? colorOf(palette, cost->mostly) : Color();
      const double weight = cost ? cost->share / launch.cost->lines.front().share : 0;
      if (cost) canvas.fill(row, color.faded(0.15 * weight));
      const Rect whole = row;
      const Rect cause = row.cutLeft(causes, em * 0.5);
      const Rect percent = row.cutLeft(em * 2.3, em * 0.4);
      const Rect bar = row.cutLeft(em * columns.bars, em * 0.6).inset(0, em * 0.24);
      drawSpans(canvas, row.leftMiddle(), codeOf(palette, source), size);
      if (!cost || source.goesOn) continue;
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
