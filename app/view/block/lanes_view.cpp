#include "app/base/text.h"
#include "app/model/kernel/launch.h"
#include "app/view/block/array_grid.h"
#include "app/view/block_subject.h"
#include "app/view/code_sheet.h"
#include "app/view/lesson_comments.h"
#include "app/view/markings.h"
#include "app/view/text_layout.h"

namespace gridlens {
namespace {

// In ems.
constexpr double kLaneRow = 1.15;
constexpr double kLaneNumbersRoom = 1.2;
constexpr double kLaneCountRoom = 2;
constexpr Count kRowsOnPaper = 40;

bool isDivergent(const ptx::LineVisit& visit) { return (visit.lanes | visit.gone) != ptx::kAllLanes; }

Cell lookOfLane(const Palette& palette, const ptx::LineVisit& visit, int lane) {
  const BlockLooks looks(palette);
  if (visit.lanes >> lane & 1) return isDivergent(visit) ? looks.written : looks.read;
  return visit.gone >> lane & 1 ? looks.unwritten : looks.untouched;
}

Count rowsIn(double height, double em) {
  return std::max<Count>(1, static_cast<Count>((height / em - kLaneNumbersRoom) / kLaneRow + 1e-6));
}

class LanesView final : public BlockView {
 public:
  std::string name() const override { return "lanes"; }
  Phrase title() const override { return "Lanes"_t; }

  BlockSteps steps(const DrawContext& context) const override {
    const std::shared_ptr<const ReplayedWarp> run = Subject(context).warpRun();
    const std::optional<Count> visit = chosenVisit(context.inside, *run);
    const Count count = std::ssize(run->lines.visits);
    return {count, visit.value_or(-1),
            visit ? "step {0} of {1}"_t(*visit + 1, count) : "{0} {0|step|steps}"_t(grouped(count))};
  }
  BlockPosition positionOf(const DrawContext& context, Count step) const override {
    return positionOfVisit(context.inside, *Subject(context).warpRun(), step);
  }

  BlockWords words(const DrawContext& context) const override {
    if (context.concealed) return {{}, "The answer is hidden."_t};
    const Subject subject(context);
    const std::shared_ptr<const ReplayedWarp> run = subject.warpRun();
    const Count divergent = std::ranges::count_if(run->lines.visits, isDivergent);
    const Phrase headline =
        divergent == 0
            ? "Warp {0} of {1} never diverges: its lanes run each line together."_t(subject.warp, subject.blockName())
            : "Warp {0} of {1} is divergent in {2} of its {3} steps: some lanes run a line while the others wait."_t(
                  subject.warp, subject.blockName(), grouped(divergent), grouped(std::ssize(run->lines.visits)));
    const Phrase basis = run->build->isDebug
                             ? "These are the lines as written. The optimiser may run a short branch without a jump."_t
                             : "These are the lines of the optimised code, which mixes neighbouring ones."_t;
    return {headline, basis.then(run->lines.isCut ? "The block runs on; only its start is kept."_t : Phrase())};
  }

  std::vector<LegendEntry> legend(const DrawContext& context) const override {
    if (context.concealed) return {};
    const BlockLooks looks(context.palette);
    return {{looks.read, "all lanes run"_t},
            {looks.written, "only these run"_t},
            {looks.untouched, "waits"_t},
            {looks.unwritten, "has left, or does not exist"_t}};
  }

  Vec2 naturalSize(const DrawContext& context, double width) const override {
    const Count rows = std::min<Count>(kRowsOnPaper, std::ssize(Subject(context).warpRun()->lines.visits));
    return {std::min(width, context.em * 62), (kLaneNumbersRoom + kLaneRow * static_cast<double>(rows)) * context.em};
  }

  void draw(BlockStage& stage) const override {
    const DrawContext& context = stage.context;
    const double em = context.em;
    const Subject subject(context);
    const std::shared_ptr<const ReplayedWarp> run = subject.warpRun();
    const std::vector<ptx::LineVisit>& visits = run->lines.visits;
    Rect code = stage.viewport.area;
    const Count first = firstLaneRow(context, code.h);
    const Count rows = std::min(rowsIn(code.h, em), std::ssize(visits) - first);
    if (rows <= 0) return;
    code = Rect::around(code.centre(), {std::min(code.w, em * 80), code.h});
    code.cutTop(em * kLaneNumbersRoom);
    code.h = em * kLaneRow * static_cast<double>(rows);
    const Rect whole = code;
    const Rect counts = code.cutRight(em * kLaneCountRoom);
    ArrayGrid grid(std::ssize(visits) * kWarpSize, kWarpSize, {0, first, kWarpSize, first + rows});
    grid.place = code.cutRight(std::min(code.w * 0.52, em * 1.25 * kWarpSize), em * 0.5);
    const auto lookOf = [&](Count cell) {
      if (context.concealed) return BlockLooks(context.palette).untouched;
      return lookOfLane(context.palette, visits[cell / kWarpSize], static_cast<int>(cell % kWarpSize));
    };
    grid.draw(stage, lookOf, {}, {});
    drawLaneNumbers(stage, grid.place);

    const std::vector<std::string_view> source = context.trace().kernel->source().lines();
    const std::optional<Count> current = chosenVisit(context.inside, *run);
    const TextStyle muted{Font::code, em * 0.78, context.palette.muted, Align::right};
    for (Count at = first; at < first + rows; ++at) {
      const ptx::LineVisit& visit = visits[at];
      const Rect row{whole.x, whole.y + em * kLaneRow * static_cast<double>(at - first), whole.w, em * kLaneRow};
      const Rect text{code.x, row.y, code.w, row.h};
      if (at == current) stage.canvas.fill(text, context.palette.selection.faded(0.22));
      const bool repeats = at > first && visits[at - 1].line == visit.line;
      const std::string_view written = visit.line - 1 < source.size() ? source[visit.line - 1] : "";
      drawSourceLine(stage, text, visit.line,
                     withTranslatedComment(written, context.scene().codeFile(), context.language), repeats);
      if (!context.concealed)
        stage.canvas.text({counts.right(), row.centre().y}, std::to_string(std::popcount(visit.lanes)), muted);
      if (at + 1 < std::ssize(visits) && visits[at + 1].phase != visit.phase)
        stage.canvas.fill({grid.place.x, row.bottom() - em * 0.06, grid.place.w, em * 0.12}, context.palette.text);
      if (!stage.pointsAt(row)) continue;
      BlockHit& hit = stage.hit.emplace(BlockHit{.goesTo = positionOfVisit(context.inside, *run, at)});
      hit.goesTo->firstRow = first;
      if (const std::optional<Count> cell = grid.elementAt(*stage.pointer))
        describeLane(hit, subject, static_cast<int>(*cell % kWarpSize));
    }
    if (!subject.isSelected) return;
    const double width = grid.place.w / kWarpSize;
    drawSelection(stage.canvas, context, {grid.place.x + width * subject.lane, grid.place.y, width, grid.place.h});
  }

 private:
  Phrase lacksIn(const LaunchResult& /*result*/) const override { return {}; }

  static void describeLane(BlockHit& hit, const Subject& subject, int lane) {
    const Count inBlock = subject.inBlock - subject.lane + lane;
    if (inBlock >= subject.result.trace.threadsPerBlock()) return;
    hit.text = "{0} · {1}"_t("lane {0}"_t(lane), subject.nameOf(inBlock));
    hit.selects = Target::thread(subject.idOfLane(lane));
  }

  static void drawLaneNumbers(const BlockStage& stage, Rect cells) {
    const double em = stage.context.em;
    const double width = cells.w / kWarpSize;
    const TextStyle style{Font::code, em * 0.72, stage.context.palette.muted, Align::centre};
    const int step = width > em * 1.1 ? 1 : 4;
    for (int lane = 0; lane < kWarpSize; lane += step)
      stage.canvas.text({cells.x + width * (lane + 0.5), cells.y - em * 0.6}, std::to_string(lane), style);
    stage.canvas.text({cells.x - em * 0.5, cells.y - em * 0.6}, stage.context.say("lane"_t),
                      {Font::text, em * 0.78, style.color, Align::right});
  }

  static void drawSourceLine(const BlockStage& stage, Rect row, std::uint32_t number, std::string_view text,
                             bool repeats) {
    const Palette& palette = stage.context.palette;
    const TextStyle style{Font::code, stage.context.em * 0.8, repeats ? palette.muted : palette.text};
    stage.canvas.text(row.cutLeft(style.size * 2.2, style.size * 0.7).rightMiddle(), std::to_string(number),
                      {Font::code, style.size, palette.muted, Align::right});
    const std::string line = excerpt(replaceAll(trim(text), "\t", " "), 200);
    stage.canvas.text(row.leftMiddle(), elided(stage.canvas, line, style, row.w), style);
  }
};

}  // namespace

// Left alone, it shows the page that has the current step, or else the first divergent one.
Count firstLaneRow(const DrawContext& context, double height) {
  const std::shared_ptr<const ReplayedWarp> run = Subject(context).warpRun();
  const std::vector<ptx::LineVisit>& visits = run->lines.visits;
  const Count rows = rowsIn(height, context.em);
  const Count divergent = std::ranges::find_if(visits, isDivergent) - visits.begin();
  const bool showsDivergence = divergent < std::ssize(visits) && divergent >= rows / 2 && !context.concealed;
  const std::optional<Count> current = chosenVisit(context.inside, *run);
  const Count page = std::max<Count>(rows - 3, 1);
  const Count wanted = current ? std::max<Count>(*current - 1, 0) / page * page : showsDivergence ? divergent - 2 : 0;
  return std::clamp<Count>(context.inside.firstRow.value_or(wanted), 0, std::max<Count>(std::ssize(visits) - rows, 0));
}

const BlockView& lanesView() {
  static const LanesView view;
  return view;
}

}  // namespace gridlens
