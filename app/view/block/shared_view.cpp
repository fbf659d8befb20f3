#include "app/model/kernel/launch.h"
#include "app/view/block/shared_pictures.h"
#include "app/view/text_layout.h"

namespace gridlens {
namespace {

// In ems.
constexpr double kArrowRoom = 2.6;
constexpr double kNameRoom = 1.4;
constexpr double kArrayGap = 0.7;
constexpr double kLeastColumn = 4.5;
constexpr std::size_t kMostArraysInColumn = 6;

bool isList(const BlockArray& array) { return array.isShared() && array.shape.size() == 1 && array.count > 1; }

// A reduction or a scan: a few phases, some of which update a list in place.
bool looksLikeTree(const ReplayedBlock& run) {
  constexpr Count kMostPhases = 24;
  Count updating = 0;
  for (Count phase = 0; run.phases() <= kMostPhases && phase < run.phases(); ++phase) {
    const auto does = [&](ptx::Op op) {
      return std::ranges::any_of(run.history.requestsOf(phase), [&](const ptx::Request& request) {
        return request.allocation == ptx::kSharedMemory && request.instruction->op == op;
      });
    };
    updating += does(ptx::Op::load) && does(ptx::Op::store);
  }
  return updating >= 2;
}

std::optional<Count> phaseOfOverrun(const ReplayedBlock& run) {
  const auto found =
      std::ranges::find_if(run.history.phases, [](const ptx::Phase& phase) { return !phase.outside.empty(); });
  return found == run.history.phases.end() ? std::nullopt : std::optional<Count>(found - run.history.phases.begin());
}

bool allowsStack(const ReplayedBlock& run) {
  return run.phases() > 1 && !phaseOfOverrun(run) && std::ranges::any_of(run.arrays, isList);
}

bool isStacked(const BlockPosition& position, const ReplayedBlock& run) {
  return allowsStack(run) && position.stacked.value_or(looksLikeTree(run));
}

// Arrays of one role, one below the other or side by side.
struct ArrayColumn {
  struct Item {
    int array;
    ArrayGrid grid;
    Rect rect;  // with its name, from the column's corner
  };

  // Makes the cells as large as fits, and returns their area.
  double fit(Vec2 room, double em, bool sideBySide) {
    double weights = 0;
    const auto weightOf = [&](const Item& item) {
      return std::clamp(sideBySide ? item.grid.cells().x : item.grid.cells().y, 1.0, 32.0);
    };
    for (const Item& item : items) weights += weightOf(item);
    const auto count = static_cast<double>(items.size());
    const Vec2 spare = room - Vec2(sideBySide ? (count - 1) * kArrayGap : 0,
                                   sideBySide ? kNameRoom : count * (kNameRoom + kArrayGap) - kArrayGap) *
                                  em;
    double area = 0;
    size = {};
    for (Item& item : items) {
      const double share = weightOf(item) / weights;
      const Vec2 most = spare * (sideBySide ? Vec2(share, 1) : Vec2(1, share)) / item.grid.cells();
      const double side = std::max(1e-6, std::min({most.x, most.y, largestCell * em}));
      // Values need width more than height.
      const Vec2 cell{std::clamp(std::min(most.x, em * 2.4), side, side * widestCell), side};
      const Vec2 cells = item.grid.cells() * cell;
      const double gap = &item == items.data() ? 0 : kArrayGap * em;
      item.rect = Rect::at(sideBySide ? Vec2(size.x + gap, 0) : Vec2(0, size.y + gap), cells + Vec2(0, kNameRoom * em));
      size = {std::max({size.x, item.rect.right(), kLeastColumn * em}), std::max(size.y, item.rect.bottom())};
      area += cells.x * cells.y;
    }
    return area;
  }

  void fit(Vec2 room, double em) {
    const double across = fit(room, em, true);
    if (fit(room, em, false) * 1.15 < across) fit(room, em, true);
  }

  std::vector<Item> items;
  double largestCell = 2;
  double widestCell = 1;
  Vec2 size;
};

using ArrayColumns = std::array<ArrayColumn, 3>;

ArrayColumns columnsOf(const DrawContext& context, const SharedMoment& moment) {
  ArrayColumns columns;
  columns[1] = {.largestCell = 2.8, .widestCell = 2};
  const ReplayedBlock& run = *moment.run;
  for (int i = 0; i < std::ssize(run.arrays); ++i) {
    const BlockArray& array = run.arrays[i];
    std::vector<ArrayColumn::Item>& items = columns[array.isShared() ? 1 : array.isWritten ? 2 : 0].items;
    if (items.size() == kMostArraysInColumn && !array.isShared()) continue;
    if (array.isShared()) {
      items.push_back(
          {i, ArrayGrid::ofShared(context.concealed ? array : moment.withOverrun(i), array.count <= 20    ? 20
                                                                                     : array.count <= 64  ? 8
                                                                                     : array.count <= 512 ? 16
                                                                                                          : 32)});
    } else {
      items.push_back({i, ArrayGrid::ofBuffer(context.trace().buffers[array.allocation].shape, run.footprint(i))});
    }
  }
  return columns;
}

// The buffers take what they need of a share each, shared memory the rest, and the buffers then what is left.
void fitColumns(ArrayColumns& columns, const SharedMoment& moment, Vec2 room, double em) {
  auto& [inputs, shared, outputs] = columns;
  const double arrows = kArrowRoom * em * (!inputs.items.empty() + !outputs.items.empty());
  room.x -= arrows;
  for (ArrayColumn* buffers : {&inputs, &outputs}) buffers->fit({room.x * (moment.stacked ? 0.13 : 0.19), room.y}, em);
  const Vec2 middle{room.x - inputs.size.x - outputs.size.x, room.y};
  if (!moment.stacked) {
    shared.fit(middle, em);
    inputs.fit({inputs.size.x + middle.x - shared.size.x, room.y}, em);
    outputs.fit(
        {std::min(room.x - inputs.size.x - shared.size.x, inputs.items.empty() ? room.x : inputs.size.x), room.y}, em);
    return;
  }
  const auto isStack = [&](const ArrayColumn::Item& item) { return isList(moment.run->arrays[item.array]); };
  const auto stacks = static_cast<double>(std::ranges::count_if(shared.items, isStack));
  const double others = (static_cast<double>(shared.items.size()) - stacks) * em * 3;
  double longest = 0;
  for (const ArrayColumn::Item& item : shared.items)
    longest = std::max(longest, static_cast<double>(moment.run->arrays[item.array].count));
  shared.size = {std::min(middle.x, (longest * 3.2 + 2) * em), 0};
  const double tallest = (kNameRoom + 4.2 * static_cast<double>(stackRows(*moment.run))) * em;
  for (ArrayColumn::Item& item : shared.items) {
    const Vec2 size = isStack(item) ? Vec2(shared.size.x, std::min((middle.y - others) / stacks, tallest))
                                    : Vec2(std::min(shared.size.x, item.grid.cells().x * em * 3), em * 3);
    item.rect = Rect::at({0, shared.size.y}, size);
    shared.size.y += size.y;
  }
}

void drawFlow(BlockStage& stage, Rect room, bool isActive, Color color) {
  const double em = stage.context.em;
  const Vec2 tip = room.centre() + Vec2(em * 0.8, 0);
  if (!isActive || stage.context.concealed) color = stage.context.palette.border;
  stage.canvas.fill({tip.x - em * 1.6, tip.y - em * 0.15, em, em * 0.3}, color);
  stage.canvas.triangle(tip, tip - Vec2(0.75, 0.5) * em, tip - Vec2(0.75, -0.5) * em, color);
}

class SharedView final : public BlockView {
 public:
  std::string name() const override { return "shared"; }
  Phrase title() const override { return "Shared"_t; }

  BlockSteps steps(const DrawContext& context) const override {
    const SharedMoment moment(context);
    return {moment.run->phases(), moment.phase, "phase {0} of {1}"_t(moment.phase + 1, moment.run->phases())};
  }
  BlockPosition positionOf(const DrawContext& context, Count step) const override {
    return {.phase = step, .stacked = context.inside.stacked};
  }
  BlockWords words(const DrawContext& context) const override { return sharedWords(context, SharedMoment(context)); }

  std::vector<LegendEntry> legend(const DrawContext& context) const override {
    if (context.concealed) return {};
    const SharedMoment moment(context);
    const BlockLooks looks(context.palette);
    std::vector<LegendEntry> entries{{looks.read, "read in this phase"_t},
                                     {looks.written, "written in this phase"_t},
                                     {looks.kept, "used in other phases"_t},
                                     {looks.unwritten, "never written"_t}};
    const auto hasBoth = [](const ArrayUse& uses) {
      return std::ranges::any_of(uses, [](const auto& use) { return use.second.readers && use.second.writers; });
    };
    if (!moment.stacked && std::ranges::any_of(moment.run->useIn(moment.phase), hasBoth))
      entries.insert(entries.begin() + 2, {looks.both, "both"_t});
    if (moment.showsOverrun()) entries.push_back({looks.outside, "outside the array"_t});
    if (moment.showsRace()) entries.push_back({looks.raced, "race"_t});
    if (moment.subject.isSelected)
      entries.push_back({{}, "outlined: {0}"_t(moment.subject.nameOf(moment.subject.inBlock))});
    return entries;
  }

  Vec2 naturalSize(const DrawContext& context, double width) const override {
    const SharedMoment moment(context);
    ArrayColumns columns = columnsOf(context, moment);
    const double em = context.em;
    fitColumns(columns, moment, {std::min(width, em * 70), std::min(em * 34, width * 0.7)}, em);
    Vec2 size{-kArrowRoom * em, 0};
    for (const ArrayColumn& column : columns) {
      if (!column.items.empty()) size = {size.x + column.size.x + kArrowRoom * em, std::max(size.y, column.size.y)};
    }
    return {std::min(width, std::max(size.x, em * 40)), size.y + (moment.race ? em * 2.4 : 0)};
  }

  void draw(BlockStage& stage) const override {
    const DrawContext& context = stage.context;
    const double em = context.em;
    const SharedMoment moment(context);
    Rect room = Rect::at({}, stage.viewport.extent);
    if (moment.race) {
      const Rect strip = room.cutBottom(em * 1.8, em * 0.6);
      if (moment.showsRace() && !context.concealed) drawRace(stage, moment, stage.viewport.toCanvas(strip));
    }
    ArrayColumns columns = columnsOf(context, moment);
    fitColumns(columns, moment, room.size(), em);
    double width = -kArrowRoom * em;
    for (const ArrayColumn& column : columns) width += column.items.empty() ? 0 : column.size.x + kArrowRoom * em;
    room.cutLeft(std::max(0.0, room.w - width) / 2);
    for (std::size_t role = 0; role < columns.size(); ++role) {
      ArrayColumn& column = columns[role];
      if (column.items.empty()) continue;
      const bool isUsed = std::ranges::any_of(
          column.items, [&](const ArrayColumn::Item& item) { return !moment.useOf(item.array, moment.phase).empty(); });
      const auto drawArrowWith = [&](Color color) {
        drawFlow(stage, stage.viewport.toCanvas(room.cutLeft(kArrowRoom * em)), isUsed, color);
      };
      if (role == 2) drawArrowWith(context.palette.good);
      const Vec2 corner = Rect::around(room.cutLeft(column.size.x).centre(), column.size).corner();
      for (ArrayColumn::Item& item : column.items)
        drawItem(stage, moment, item, Rect::at(corner + item.rect.corner(), item.rect.size()));
      if (role == 0) drawArrowWith(context.palette.accent);
    }
  }

 private:
  Phrase lacksIn(const LaunchResult& result) const override {
    return result.trace.kernel->observed->sharedArrays.empty() ? "This kernel has no __shared__ array."_t : Phrase();
  }

  static void drawItem(BlockStage& stage, const SharedMoment& moment, ArrayColumn::Item& item, Rect rect) {
    const DrawContext& context = stage.context;
    const BlockArray& array = moment.run->arrays[item.array];
    rect.cutTop(context.em * kNameRoom);
    item.grid.place = stage.viewport.toCanvas(rect);
    const std::string name = array.isShared() ? array.declaration() : array.name;
    const std::string where = context.say(array.isShared()        ? Phrase("__shared__")
                                          : item.grid.isCropped() ? "a part, from [{0}]"_t(item.grid.firstElement())
                                                                  : "global"_t);
    const TextStyle bold{Font::codeBold, context.em * 0.88, context.palette.text};
    const TextStyle muted{Font::text, context.em * 0.78, context.palette.muted};
    const double room = std::max(item.grid.place.w, context.em * kLeastColumn);
    const Vec2 at = item.grid.place.corner() - Vec2(0, context.em * 0.65);
    stage.canvas.text(at, elided(stage.canvas, name, bold, room + context.em * 2), bold);
    const double used = stage.canvas.widthOf(name, bold) + context.em * 0.5;
    if (used + stage.canvas.widthOf(where, muted) <= room) stage.canvas.text(at + Vec2(used, 0), where, muted);
    if (moment.stacked && isList(array)) return drawStack(stage, moment, item.array, item.grid.place);
    drawArray(stage, moment, item.grid, item.array, moment.phase);
  }
};

}  // namespace

// Left alone, it shows the overrun or the race, or the whole tree, or the first phase.
SharedMoment::SharedMoment(const DrawContext& context)
    : subject(context),
      run(subject.blockRun()),
      race(raceIn(subject, *run)),
      stacked(isStacked(context.inside, *run)),
      phase(chosenPhase(context.inside, *run)
                .value_or(phaseOfOverrun(*run).value_or(race      ? race->phase
                                                        : stacked ? stackRows(*run) - 1
                                                                  : 0))) {}

bool canStack(const DrawContext& context) { return allowsStack(*Subject(context).blockRun()); }
bool isStacked(const DrawContext& context) { return isStacked(context.inside, *Subject(context).blockRun()); }

const BlockView& sharedView() {
  static const SharedView view;
  return view;
}

}  // namespace gridlens
