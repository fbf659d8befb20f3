#include "app/view/block/shared_pictures.h"

#include "app/checks/wording.h"
#include "app/ptx/checks/races.h"
#include "app/view/markings.h"
#include "app/view/text_layout.h"

namespace gridlens {
namespace {

constexpr Count kMostStackRows = 12;
constexpr Count kMostLabelsInRow = 256;
// A thread that reads more than this in a phase gets no lines, which would hide all else.
constexpr std::size_t kMostLinesOfThread = 4;

void notePointer(BlockStage& stage, const SharedMoment& moment, const ArrayGrid& grid, int array, Count phase) {
  const std::optional<Count> element = stage.pointer ? grid.elementAt(*stage.pointer) : std::nullopt;
  if (!element || stage.context.concealed || *element >= moment.run->arrays[array].count) return;
  BlockHit& hit = stage.hit.emplace(BlockHit{elementStory(moment, array, *element, phase)});
  const ArrayUse& uses = moment.useOf(array, phase);
  if (moment.run->arrays[array].allocation == stage.context.trace().shown.buffer) {
    hit.selects = Target::element(*element);
  } else if (const auto use = uses.find(*element); use != uses.end()) {
    const auto& [readers, writers] = use->second;
    hit.selects = Target::thread(moment.subject.idOf(writers ? writers.first : readers.first));
  }
}

// A tile of a large buffer is only a few pixels wide.
void ringSmallPatch(const BlockStage& stage, const ArrayGrid& grid, const ArrayUse& uses, Color color) {
  Vec2 from = grid.place.corner() + grid.place.size();
  Vec2 to = grid.place.corner();
  for (const auto& [element, use] : uses) {
    const Rect cell = grid.rectOf(element).value_or(Rect::at(from, {}));
    from = {std::min(from.x, cell.x), std::min(from.y, cell.y)};
    to = {std::max(to.x, cell.right()), std::max(to.y, cell.bottom())};
  }
  const double least = stage.context.em * 0.6;
  if (uses.empty() || std::max(to.x - from.x, to.y - from.y) > least) return;
  stage.canvas.stroke(Rect::around((from + to) * 0.5, {least, least}), color, least / 4);
}

bool isOnlyRead(const ArrayUse& uses) {
  return std::ranges::none_of(uses, [](const auto& use) { return static_cast<bool>(use.second.writers); });
}

// Pairs of an element that a thread read and one that it wrote.
std::vector<std::pair<Count, Count>> flowsIn(const ReplayedBlock& run, int array, Count phase) {
  std::map<Count, std::array<std::set<Count>, 2>> ofThread;
  // A scan reads in one phase and writes in the next.
  const bool followsReads = phase > 0 && isOnlyRead(run.useIn(phase - 1)[array]);
  const ptx::Request* end = std::to_address(run.history.requestsOf(phase).end());
  for (const ptx::Request& request : std::span(run.history.requestsOf(followsReads ? phase - 1 : phase).data(), end)) {
    ptx::forEachLane(request.allocation == ptx::kSharedMemory ? request.lanes : 0, [&](int lane) {
      run.forEachElement(request, lane, [&](int touched, Count element) {
        if (touched != array) return;
        std::set<Count>& elements = ofThread[request.warp * kWarpSize + lane][request.writes()];
        if (elements.size() <= kMostLinesOfThread) elements.insert(element);
      });
    });
  }
  std::vector<std::pair<Count, Count>> flows;
  for (const auto& [thread, elements] : ofThread) {
    const auto& [read, written] = elements;
    if (read.size() > kMostLinesOfThread || written.size() > kMostLinesOfThread) continue;
    for (const Count from : read) {
      for (const Count to : written) flows.emplace_back(from, to);
    }
  }
  return flows;
}

}  // namespace

std::vector<Count> SharedMoment::ownElements(int array, Count inPhase) const {
  std::vector<Count> elements;
  for (const ptx::Request& request : run->history.requestsOf(inPhase)) {
    if (!subject.isSelected || !request.hasThread(subject.inBlock)) continue;
    run->forEachElement(request, subject.lane, [&](int touched, Count element) {
      if (touched == array) elements.push_back(element);
    });
  }
  return elements;
}

std::vector<Count> SharedMoment::racedElements() const {
  const BlockArray& array = run->arrays[race->array];
  const ptx::ByteSet* bytes = race->race.bytes.get();
  std::vector<Count> elements{race->element};
  for (const auto& [element, use] : useOf(race->array, race->phase)) {
    const bool isContested = use.writers.several || use.writers.differFrom(use.readers);
    if (isContested && bytes && bytes->count(array.offsetOf(element), array.type.bytes) > 0)
      elements.push_back(element);
  }
  return elements;
}

std::vector<Count> SharedMoment::outsideOf(int array, Count inPhase) const {
  const BlockArray& left = run->arrays[array];
  std::vector<Count> elements;
  for (const auto& [firstByte, offset] : run->history.phases[inPhase].outside) {
    const Count element = left.elementAt(offset < firstByte ? offset - left.type.bytes + 1 : offset);
    if (left.isShared() && firstByte == left.firstByte) elements.push_back(element);
  }
  return elements;
}

BlockArray SharedMoment::withOverrun(int array) const {
  BlockArray longer = run->arrays[array];
  const Count most = 2 * std::max<Count>(longer.count, kWarpSize);
  for (Count each = 0; each < run->phases(); ++each) {
    if (const std::vector<Count> outside = outsideOf(array, each); !outside.empty())
      longer.count = std::clamp(outside.back() + 1, longer.count, most);
  }
  return longer;
}

void drawArray(BlockStage& stage, const SharedMoment& moment, const ArrayGrid& grid, int array, Count phase) {
  const DrawContext& context = stage.context;
  const BlockLooks looks(context.palette);
  const ReplayedBlock& run = *moment.run;
  const BlockArray& shown = run.arrays[array];
  const std::uint8_t* values = shown.isShared() ? nullptr : context.trace().buffers[shown.allocation].values.get();
  if (context.concealed || phase > moment.phase) {
    // The inputs are part of the question.
    const auto inputAt = [&](Count element) {
      return shortValue(shown.type, values && !shown.isWritten ? values + shown.offsetOf(element) : nullptr);
    };
    return grid.draw(stage, [&](Count) { return looks.untouched; }, {}, inputAt);
  }
  ArrayGrid::Marks marks;
  if (!shown.isShared()) {
    for (const Count element : run.footprint(array)) marks.emplace_back(element, looks.kept);
  }
  const ArrayUse& uses = moment.useOf(array, phase);
  // In a stack the lines show the reads that lead to a write, since these find the values of the row above.
  const bool marksReads = !moment.stacked || isOnlyRead(uses);
  for (const auto& [element, use] : uses) {
    if (!shown.isShared() || use.writers || (marksReads && run.sharedValue(shown, element, phase)))
      marks.emplace_back(element, moment.stacked && use.writers ? looks.written : looks.of(use));
  }
  const bool hasRace = moment.race && moment.race->phase == phase && moment.race->array == array;
  for (const Count element : hasRace ? moment.racedElements() : std::vector<Count>())
    marks.emplace_back(element, looks.raced);
  const std::vector<Count> outside = moment.outsideOf(array, phase);
  for (const Count element : outside) {
    if (element >= 0 && grid.rectOf(element)) marks.emplace_back(element, looks.outside);
  }
  const auto lookOf = [&](Count element) {
    if (shown.isShared() && element >= shown.count) return looks.untouched;
    return !shown.isShared() ? looks.untouched : run.sharedValue(shown, element, phase) ? looks.kept : looks.unwritten;
  };
  const auto textOf = [&](Count element) {
    if (shown.isShared() && element >= shown.count) return std::string();
    if (shown.isShared()) return shortValue(shown.type, run.sharedValue(shown, element, phase));
    // A buffer's values are those after the launch, which an element that is written has only from then on.
    const bool isKnown = values && (!shown.isWritten || (uses.contains(element) && uses.at(element).writers));
    return shortValue(shown.type, isKnown ? values + shown.offsetOf(element) : nullptr);
  };
  grid.draw(stage, lookOf, marks, textOf);
  // What lies before the start has no cell, so a bar stands for it.
  if (const std::optional<Rect> first = !outside.empty() && outside.front() < 0 ? grid.rectOf(0) : std::nullopt)
    stage.canvas.fill({first->x - context.em * 0.5, first->y, context.em * 0.4, first->h}, looks.outside.fill());
  if (!shown.isShared())
    ringSmallPatch(stage, grid, uses, shown.isWritten ? context.palette.good : context.palette.accent);
  if (phase == moment.phase) grid.outline(stage, moment.ownElements(array, phase));
  if (const std::optional<Rect> raced = hasRace ? grid.rectOf(moment.race->element) : std::nullopt) {
    const double least = context.em * 0.8;
    stage.canvas.stroke(Rect::around(raced->centre(), {std::max(raced->w, least), std::max(raced->h, least)}),
                        context.palette.bad, context.em * 0.2);
  }
  notePointer(stage, moment, grid, array, phase);
}

Count stackRows(const ReplayedBlock& run) { return std::min(run.phases(), kMostStackRows); }

void drawStack(BlockStage& stage, const SharedMoment& moment, int array, Rect area) {
  const DrawContext& context = stage.context;
  const ReplayedBlock& run = *moment.run;
  const Count rows = stackRows(run);
  const Count first = std::clamp<Count>(moment.phase - rows + 1, 0, run.phases() - rows);
  const Rect numbers = area.cutLeft(context.em * 1.7, context.em * 0.3);
  ArrayGrid grid = ArrayGrid::ofShared(run.arrays[array], INT32_MAX);
  const BlockArray& list = run.arrays[array];
  for (Count element = 0; element < std::min(list.count, kMostLabelsInRow); ++element) {
    const std::string last = shortValue(list.type, run.sharedValue(list, element, first + rows - 1));
    grid.longestLabel = std::max(grid.longestLabel, last.size());
  }
  const double pitch = area.h / (static_cast<double>(rows) - 0.5);
  const double height = std::min(pitch * 0.5, std::max(context.em * 1.7, area.w / grid.cells().x * 0.7));
  for (Count phase = first; phase < first + rows; ++phase) {
    const ArrayGrid above = grid;
    grid.place = {area.x, area.y + pitch * static_cast<double>(phase - first), area.w, height};
    const bool isCurrent = phase == moment.phase;
    const Rect number{numbers.x, grid.place.y, numbers.w, height};
    const TextStyle style{isCurrent ? Font::codeBold : Font::code, std::min(context.em * 0.85, pitch),
                          isCurrent ? context.palette.text : context.palette.muted, Align::right};
    stage.canvas.text(number.rightMiddle(), std::to_string(phase + 1), style);
    drawArray(stage, moment, grid, array, phase);
    if (!stage.hit && (stage.pointsAt(number) || stage.pointsAt(grid.place))) stage.hit.emplace();
    if (stage.hit && (stage.pointsAt(number) || stage.pointsAt(grid.place)) && !isCurrent)
      stage.hit->goesTo = {.phase = phase, .stacked = context.inside.stacked};
    if (phase == first || phase > moment.phase || context.concealed) continue;
    // Lines that are closer than they are wide get paler.
    const double wanted = area.w / grid.cells().x * 0.25;
    const double width = std::clamp(wanted, context.em / 25, context.em / 10);
    const Color color = context.palette.accent.faded(std::clamp(wanted / width, 0.3, 1.0));
    for (const auto& [from, to] : flowsIn(run, array, phase)) {
      const Rect source = above.rectOf(from).value_or(Rect());
      const Rect target = grid.rectOf(to).value_or(Rect());
      stage.canvas.line({source.centre().x, source.bottom()}, {target.centre().x, target.y}, color, width);
    }
  }
}

void drawRace(BlockStage& stage, const SharedMoment& moment, Rect area) {
  if (!moment.race) return;
  Canvas& canvas = stage.canvas;
  const DrawContext& context = stage.context;
  const double em = context.em;
  const ptx::Race& race = moment.race->race;
  const std::string element = moment.run->arrays[moment.race->array].elementName(moment.race->element);
  area = Rect::around(area.centre(), {std::min(area.w, em * 58), area.h});
  const double width = area.w * 0.37;
  for (const ptx::Race::Side* side : {&race.earlier, &race.later}) {
    const Rect box = side == &race.earlier ? area.cutLeft(width) : area.cutRight(width);
    const std::string text = context.say("Line {0}: {1} {2} {3}"_t(
        Count{side->site.line}, moment.subject.nameOf(side->thread % context.trace().threadsPerBlock()),
        verbOf(side->kind), element));
    canvas.fill(box, context.palette.bad.faded(0.13), em * 0.3);
    canvas.text(box.centre(), text,
                shrunkToFit(canvas, text, {Font::text, em * 0.88, context.palette.text, Align::centre}, box.w - em));
    if (stage.pointsAt(box)) stage.hit = {{}, Target::thread(side->thread)};
  }
  const Rect gap = area.inset(em * 0.5, 0);
  for (int dash = 0; em * (0.6 * dash + 0.3) < gap.w; ++dash) {
    for (const double y : {gap.y, gap.bottom() - em * 0.1})
      canvas.fill({gap.x + em * 0.6 * dash, y, em * 0.3, em * 0.1}, context.palette.bad);
  }
  const std::string missing = context.say(
      context.namesCauses ? "no {0}"_t(race.bothUpdate ? "atomicAdd()" : "__syncthreads()") : "in either order"_t);
  canvas.text(gap.centre(), missing,
              shrunkToFit(canvas, missing, {Font::bold, em * 0.88, context.palette.bad, Align::centre}, gap.w));
}

}  // namespace gridlens
