#include "app/model/kernel/launch.h"
#include "app/view/block/array_grid.h"
#include "app/view/block_subject.h"
#include "app/view/lenses/lens_colors.h"
#include "app/view/markings.h"
#include "app/view/text_layout.h"

namespace gridlens {
namespace {

using ptx::kBankBytes;
using ptx::kBanks;

// The subject's warp's requests to shared memory, and the one that is shown.
struct BankMoment {
  explicit BankMoment(const DrawContext& context) : subject(context), run(subject.blockRun()) {
    for (const ptx::Request& each : run->history.requests) {
      if (each.allocation == ptx::kSharedMemory && each.warp == subject.warp) requests.push_back(&each);
    }
    if (requests.empty()) return;
    // Left alone, it shows the worst of the line, of the phase, or of all.
    const BlockPosition& position = context.inside;
    const auto worst = std::ranges::max_element(requests, {}, [&](const ptx::Request* each) {
      return std::tuple(static_cast<int>(each->instruction->line) == position.line, position.phase == each->phase,
                        each->passes, each->reads());
    });
    number = std::clamp<Count>(position.request.value_or(worst - requests.begin()), 0, std::ssize(requests) - 1);
    request = requests[number];
    array = run->arrayAt(ptx::kSharedMemory, request->base);
    ptx::forEachLane(request->lanes, [&](int lane) {
      const Count end = request->offset(lane) + request->instruction->accessBytes();
      for (Count word = request->offset(lane) / kBankBytes; word * kBankBytes < end; ++word)
        lanesOfWord[word % kBanks][word] |= 1U << lane;
    });
  }

  Count passes() const { return std::ssize(std::ranges::max(lanesOfWord, {}, &Words::size)); }
  Count wordOf(int lane) const { return request->offset(lane) / kBankBytes; }
  std::string nameOfWord(Count word) const {
    const int holder = run->arrayAt(ptx::kSharedMemory, word * kBankBytes);
    if (holder < 0) return "__shared__";
    return run->arrays[holder].elementName(run->arrays[holder].elementAt(word * kBankBytes));
  }

  using Words = std::map<Count, ptx::LaneMask>;

  Subject subject;
  std::shared_ptr<const ReplayedBlock> run;
  std::vector<const ptx::Request*> requests;
  Count number = 0;
  const ptx::Request* request = nullptr;
  int array = -1;
  std::array<Words, kBanks> lanesOfWord;  // by bank
};

Color colorOfBank(const Palette& palette, Count bank) {
  return rampColor(palette, static_cast<double>(bank) / (kBanks - 1)).mixed(palette.card, 0.3);
}

// From the first two lanes that ask for different words.
Phrase whyTheseBanks(const BankMoment& moment) {
  const int leader = std::countr_zero(moment.request->lanes);
  int second = leader;
  bool isShared = false;
  std::set<Count> words;
  ptx::forEachLane(moment.request->lanes, [&](int lane) {
    if (second == leader && moment.wordOf(lane) != moment.wordOf(leader)) second = lane;
    isShared |= !words.insert(moment.wordOf(lane)).second;
  });
  Phrase broadcast = isShared ? "Lanes that ask for the same word share a pass."_t : Phrase();
  if (second == leader) return broadcast;
  const Count one = moment.wordOf(leader);
  const Count other = moment.wordOf(second);
  return "Word w lies in bank w mod 32, and a bank serves one word in each pass."_t
      .then("{0} is word {1}, in bank {2}; {3} is word {4}, in bank {5}."_t(
          moment.nameOfWord(one), one, one % kBanks, moment.nameOfWord(other), other, other % kBanks))
      .then(broadcast);
}

class BanksView final : public BlockView {
 public:
  std::string name() const override { return "banks"; }
  Phrase title() const override { return "Banks"_t; }

  BlockSteps steps(const DrawContext& context) const override {
    const BankMoment moment(context);
    const Count count = std::ssize(moment.requests);
    return {count, moment.number, count > 0 ? "request {0} of {1}"_t(moment.number + 1, count) : Phrase()};
  }
  BlockPosition positionOf(const DrawContext& context, Count step) const override {
    const ptx::Request& request = *BankMoment(context).requests[step];
    return {.phase = request.phase,
            .line = static_cast<int>(request.instruction->line),
            .request = step,
            .stacked = context.inside.stacked};
  }

  BlockWords words(const DrawContext& context) const override {
    const BankMoment moment(context);
    const Subject& subject = moment.subject;
    if (!moment.request) return {"Warp {0} of {1} does not use shared memory."_t(subject.warp, subject.blockName())};
    const ptx::Instruction& instruction = *moment.request->instruction;
    const Phrase what = (moment.request->writes() ? "Line {0}: warp {1} writes {2}."_t
                                                  : "Line {0}: warp {1} reads {2}."_t)(
        Count{instruction.line}, subject.warp, moment.array < 0 ? "__shared__" : moment.run->arrays[moment.array].name);
    if (context.concealed) return {what};
    Count words = 0;
    for (const BankMoment::Words& ofBank : moment.lanesOfWord) words += std::ssize(ofBank);
    const Count least = ceilDivide(words, kBanks);
    const Count passes = moment.passes();
    const Phrase cost = passes > least ? "A bank conflict: it takes {0} passes, where {1} would do."_t(passes, least)
                                       : "No bank conflict: it takes {0} {0|pass|passes}."_t(passes);
    return {what.then(cost), whyTheseBanks(moment), passes > least};
  }

  std::vector<LegendEntry> legend(const DrawContext& context) const override {
    if (context.concealed) return {};
    return {{{}, "Each colour is a bank."_t},
            {{}, "Strong colours: what the warp asks for."_t},
            {{}, "In a pass: the lane that it serves."_t}};
  }

  Vec2 naturalSize(const DrawContext& context, double width) const override {
    width = std::min(width, context.em * 56);
    const BankMoment moment(context);
    const double passes = static_cast<double>(std::max<Count>(moment.passes(), 4));
    const Vec2 cells =
        moment.request && moment.array >= 0 ? gridOf(moment.run->arrays[moment.array]).cells() : Vec2(1, 1);
    const double array = std::min(width * 0.3, cells.y * width * 0.36 / cells.x + context.em * 1.6);
    return {width, std::max(array, std::min(passes * context.em * 0.8, width * 0.6) + context.em * 3)};
  }

  void draw(BlockStage& stage) const override {
    const BankMoment moment(stage.context);
    if (!moment.request) return;
    const double em = stage.context.em;
    Rect room = stage.viewport.area;
    room = Rect::around(room.centre(), {std::min(room.w, em * 84), room.h}).inset(em * 0.2, 0);
    if (moment.array >= 0) drawBanksOfArray(stage, moment, room);
    drawPasses(stage, moment, room);
  }

 private:
  Phrase lacksIn(const LaunchResult& result) const override { return sharedView().whyEmpty(result); }

  static void drawHeading(const BlockStage& stage, Rect row, const std::string& text, Font font) {
    const TextStyle style{font, stage.context.em * 0.85, stage.context.palette.text};
    stage.canvas.text(row.leftMiddle(), elided(stage.canvas, text, style, row.w), style);
  }

  // A row of a list is once round the banks, or half of that where the cells then have room for their numbers.
  static ArrayGrid gridOf(const BlockArray& array) {
    const Count round = std::max<Count>(2, kBanks * kBankBytes / array.type.bytes);
    return ArrayGrid::ofShared(array, array.count <= 4 * round ? round / 2 : round);
  }

  // Cuts its room off the left.
  static void drawBanksOfArray(BlockStage& stage, const BankMoment& moment, Rect& room) {
    const DrawContext& context = stage.context;
    const BlockArray& array = moment.run->arrays[moment.array];
    ArrayGrid grid = gridOf(array);
    const Vec2 most = Vec2(room.w * 0.36, room.h - context.em * 1.6) / grid.cells();
    const Vec2 size = grid.cells() * std::min({most.x, most.y, context.em * 2});
    Rect column = room.cutLeft(std::max(size.x, context.em * 7), context.em * 1.2);
    drawHeading(stage, column.cutTop(context.em * 1.4), array.declaration(), Font::codeBold);
    grid.place = Rect::at(column.corner(), size);
    const auto bankOf = [&](Count element) { return array.offsetOf(element) / kBankBytes % kBanks; };
    std::set<Count> asked;
    ptx::forEachLane(context.concealed ? 0 : moment.request->lanes, [&](int lane) {
      moment.run->forEachElement(*moment.request, lane, [&](int touched, Count element) {
        if (touched == moment.array) asked.insert(element);
      });
    });
    const auto lookOf = [&](Count element) {
      const Color color = colorOfBank(context.palette, bankOf(element));
      return Cell::of(asked.empty() || asked.contains(element) ? color : color.mixed(context.palette.card, 0.62));
    };
    ArrayGrid::Marks marks;
    marks.reserve(asked.size());
    for (const Count element : asked) marks.emplace_back(element, lookOf(element));
    grid.draw(stage, lookOf, marks, [&](Count element) { return std::to_string(bankOf(element)); });
    if (const std::optional<Count> element = stage.pointer ? grid.elementAt(*stage.pointer) : std::nullopt)
      stage.hit = {"{0} · {1}"_t(array.elementName(*element), "bank {0}"_t(bankOf(*element)))};
  }

  static void drawPasses(BlockStage& stage, const BankMoment& moment, Rect room) {
    const DrawContext& context = stage.context;
    const double em = context.em;
    const Count passes = context.concealed ? 4 : moment.passes();
    const TextStyle muted{Font::text, em * 0.78, context.palette.muted, Align::right};
    const Rect names = room.cutLeft(stage.canvas.widthOf(context.say("pass {0}"_t(passes)), muted), em * 0.4);
    room.w = std::min(room.w, em * 1.7 * kBanks);
    drawHeading(stage, room.cutTop(em * 1.4), context.say("The 32 banks"_t), Font::bold);
    ArrayGrid banks(kBanks, kBanks, {0, 0, kBanks, 1});
    banks.place = room.cutTop(em * 1.2, em * 0.25);
    const auto colorOfCell = [&](Count bank) { return colorOfBank(context.palette, bank); };
    banks.draw(stage, [&](Count bank) { return Cell::of(colorOfCell(bank)); }, {}, {});
    const TextStyle digits{Font::code, em * 0.72, {}, Align::centre};
    const Count apart = room.w / kBanks > em * 1.05 ? 1 : room.w / kBanks > em * 0.35 ? 4 : 8;
    for (Count bank = 0; bank < kBanks; bank += apart)
      drawLabel(stage.canvas, banks.rectOf(bank).value_or(Rect()).centre(), std::to_string(bank), digits,
                colorOfCell(bank));

    const double height = std::min((room.h - em * 0.2) / static_cast<double>(passes), em * 1.7);
    if (height <= 0) return;
    ArrayGrid grid(passes * kBanks, kBanks, {0, 0, kBanks, passes});
    grid.place = room.cutTop(height * static_cast<double>(passes));
    const auto wordAt = [&](Count cell) -> const BankMoment::Words::value_type* {
      const BankMoment::Words& words = moment.lanesOfWord[cell % kBanks];
      return !context.concealed && cell / kBanks < std::ssize(words) ? &*std::next(words.begin(), cell / kBanks)
                                                                     : nullptr;
    };
    const BlockLooks looks(context.palette);
    grid.draw(
        stage, [&](Count cell) { return !wordAt(cell)   ? looks.untouched
                                        : cell < kBanks ? looks.read
                                                        : looks.raced; },
        {}, [&](Count cell) { return wordAt(cell) ? std::to_string(std::countr_zero(wordAt(cell)->second)) : ""; });
    const Count step = static_cast<Count>(em * 0.85 / height) + 1;
    for (Count pass = passes; pass > 0; pass -= step) {
      stage.canvas.text({names.right(), grid.place.y + height * (static_cast<double>(pass) - 0.5)},
                        context.say("pass {0}"_t(pass)), muted);
    }
    const std::optional<Count> cell = stage.pointer ? grid.elementAt(*stage.pointer) : std::nullopt;
    if (!cell || !wordAt(*cell)) return;
    const auto& [word, lanes] = *wordAt(*cell);
    const Phrase lane = "lane {0}"_t(std::countr_zero(lanes));
    stage.hit = {"{0} · {1}"_t(moment.nameOfWord(word), std::has_single_bit(lanes) ? lane : "{0} and others"_t(lane)),
                 Target::thread(moment.subject.idOfLane(std::countr_zero(lanes)))};
  }
};

}  // namespace

const BlockView& banksView() {
  static const BanksView view;
  return view;
}

}  // namespace gridlens
