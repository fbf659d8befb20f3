#include "app/figure/figure.h"
#include "app/io/kernel_options.h"
#include "app/model/hardware/warp_lanes.h"
#include "app/view/block/block_view.h"
#include "app/view/block_subject.h"
#include "app/view/code_sheet.h"
#include "tests/kernel/support.h"
#include "tests/support/complaint.h"

namespace gridlens::test {
namespace {

using Elements = std::vector<Count>;

Elements runOf(Count first, Count count, Count stride = 1) {
  Elements elements(count);
  for (Count i = 0; i < count; ++i) elements[i] = first + i * stride;
  return elements;
}

struct Inspected {
  explicit Inspected(Trace trace) : result(std::move(trace)) {}

  const Focus& select(std::string_view place) {
    focus = resolve(result, parseTarget(place, result)).value();
    context.focus = &focus;
    return focus;
  }
  std::string said(const BlockView& view) const {
    const BlockWords words = view.words(context);
    return words.headline.then(words.detail).english();
  }
  std::string beside(int line) const {
    return plainText(sheetOf(context, sourceListing(result.trace.kernel->source(), line, line)).front().values);
  }

  LaunchResult result;
  Focus focus;
  DrawContext context{result, paletteOf(Theme::light), Language::english(), 10};
};

Inspected ofExample(const std::string& name, std::string_view flags = "") {
  return Inspected(launch(sceneOf({}, flagsOf(flags), exampleScene(name))));
}

Inspected ofCase(const std::string& flags) {
  return Inspected(launch(sourceFolder() / "tests/kernel/cases/inside.cu", "--entry " + flags));
}

TEST(InsideABlock, ATileArrivesInSharedMemoryInItsDeclaredShape) {
  const Inspected product = ofExample("matrix-product");
  const auto block = product.result.inside.block(1);
  ASSERT_EQ(block->phases(), 7);
  const BlockArray& a = block->arrays[0];
  EXPECT_EQ(a.declaration(), "a[4][4]");
  EXPECT_EQ(a.elementName(6), "a[1][2]");
  for (Count element = 0; element < 16; ++element) {
    EXPECT_EQ(a.type.components[0].read(block->sharedValue(a, element, 2)),
              valueOf(product.result.trace, "A", element / 4 * 12 + 4 + element % 4));
  }
}

TEST(InsideABlock, EachBarrierOfAProductSaysWhatItProtects) {
  Inspected product = ofExample("matrix-product");
  EXPECT_TRUE(
      holds(product.said(sharedView()), "line 17. Next, threads read 32 elements that other threads have just"));
  product.context.inside.showPhase(1);
  EXPECT_TRUE(holds(product.said(sharedView()), "line 20. Next, threads overwrite 32 elements"));
  product.context.inside.showPhase(5);
  EXPECT_TRUE(holds(product.said(sharedView()), "no thread touches what another has used"));
  EXPECT_FALSE(isStacked(product.context));
  EXPECT_TRUE(isStacked(ofExample("reduction").context));
}

TEST(InsideABlock, AValueComesFromItsInputsThroughSharedMemory) {
  Inspected product = ofExample("matrix-product");
  const auto& sources = product.select("9,6").sources.elements;
  EXPECT_EQ(sources.at(0), runOf(6 * 12, 12));
  EXPECT_EQ(sources.at(1), runOf(9, 12, 10));
  Inspected reduction = ofExample("reduction", "--block 32");
  EXPECT_EQ(reduction.select("1").sources.elements.at(0), runOf(32, 32));
  EXPECT_EQ(reduction.select("3").sources.elements.at(0), runOf(96, 4));
}

TEST(InsideABlock, AValueComesFromItsInputsThroughShufflesAtomicsAndLocalMemory) {
  REQUIRE_NVCC();
  EXPECT_EQ(ofCase("shuffles --size 96x1 --block 32").select("2").sources.elements.at(0), runOf(64, 32));
  Inspected sum = ofCase("atomicSum --size 70x1 --block 32");
  EXPECT_EQ(sum.select("0").sources.elements, (std::map<int, Elements>{{0, runOf(0, 70)}}));
  Inspected pairs = ofCase("pairs --size 8x1 --block 4 --grid 1 --buffer in=16 --arg n=5");
  EXPECT_EQ(pairs.select("2").sources.elements.at(0), Elements{5});
  EXPECT_EQ(pairs.select("3").sources.elements.at(0), (Elements{6, 7}));
  EXPECT_EQ(ofCase("cross --size 8x8 --block 4x4").select("4,3").sources.elements.at(0),
            (Elements{20, 27, 28, 29, 36}));
}

TEST(InsideABlock, UnwrittenCellsHaveNoValueAndCastBytesHaveTheirs) {
  REQUIRE_NVCC();
  const auto cross = ofCase("cross --size 8x8 --block 4x4").result.inside.block(0);
  Elements unwritten;
  for (Count element = 0; element < 36; ++element) {
    if (!cross->sharedValue(cross->arrays[0], element, 0)) unwritten.push_back(element);
  }
  EXPECT_EQ(unwritten, (Elements{0, 5, 30, 35}));
  const auto cast = ofCase("castBytes --size 8x1 --block 8 --shared 32").result.inside.block(0);
  EXPECT_EQ(cast->arrays[0].declaration(), "raw[8]");
  EXPECT_EQ(valueText(cast->arrays[0].type, cast->sharedValue(cast->arrays[0], 1, 0)), "47.5");
}

TEST(InsideABlock, ARaceIsShownInItsPhase) {
  REQUIRE_NVCC();
  const Inspected racing = ofCase("noSecondBarrier --size 16x16 --block 8x8");
  EXPECT_EQ(sharedView().steps(racing.context).current, 1);
  const std::string said = racing.said(sharedView());
  ASSERT_TRUE(holds(said, "Two threads race for "));
  const std::string element = said.substr(said.find("for ") + 4, 7);
  EXPECT_TRUE(holds(messagesOf(racing.result.trace), "accesses to " + element));
}

TEST(InsideABlock, LanesRunTheBranchesOneAfterTheOther) {
  REQUIRE_NVCC();
  Inspected parity = ofCase("parity --size 40x1 --block 32");
  std::map<std::uint32_t, ptx::LaneMask> lanesOfLine;
  const auto warp = parity.result.inside.warpOf(32);
  for (const ptx::LineVisit& visit : warp->lines.visits) lanesOfLine[visit.line] |= visit.lanes;
  EXPECT_EQ(lanesOfLine[29], 0xFFFFFFFFU);
  EXPECT_EQ(lanesOfLine[33], 0x55U);
  EXPECT_EQ(lanesOfLine[35], 0xAAU);
  EXPECT_EQ(lanesOfLine[38], 0xFFU);
  parity.select("35");
  const std::string input = std::to_string((35 * 37 + 10) % 256);
  EXPECT_EQ(parity.beside(29), "i = 1 * 32 + 3 = 35  ");
  EXPECT_EQ(parity.beside(33), "");
  EXPECT_EQ(parity.beside(35), "v = " + input + " + 100 = 125  ");
  EXPECT_EQ(parity.beside(37), "both = (125, 35)  ");
}

TEST(InsideABlock, SteppingByLineFollowsTheThreadsVariables) {
  Inspected product = ofExample("matrix-product");
  product.select("5,2");
  double sum = 0;
  Count k = 0;
  BlockPosition& position = product.context.inside;
  for (position = afterLineStep(product.context, 1); position.visit; position = afterLineStep(product.context, 1)) {
    if (position.line == 9) {
      EXPECT_EQ(product.beside(9), "col = 1 * TILE + 1 = 5  ");
      EXPECT_EQ(product.beside(10), "");
    }
    if (position.line != 19) continue;
    sum += valueOf(product.result.trace, "A", 24 + k) * valueOf(product.result.trace, "B", k * 10 + 5);
    EXPECT_TRUE(holds(product.beside(19), "sum = " + std::to_string(static_cast<Count>(sum)) + " "));
    EXPECT_EQ(position.phase, k++ / 4 * 2 + 1);
  }
  EXPECT_EQ(k, 12);
  position = afterLineStep(product.context, -1);
  EXPECT_EQ(position.line, 23);
}

TEST(InsideABlock, AFunctionsVariablesStandBesideItsOwnLines) {
  REQUIRE_NVCC();
  Inspected sum = ofCase("shuffles --size 32x1 --block 32");
  sum.select("0");
  const std::string total = std::to_string(static_cast<Count>(valueOf(sum.result.trace, "out", 0)));
  EXPECT_EQ(sum.beside(2), "v = 10  ");
  EXPECT_EQ(sum.beside(4), "v = " + total + "  ");
  EXPECT_TRUE(holds(sum.beside(10), "total = " + total));
}

TEST(InsideABlock, PaddingTakesATransposeFrom32PassesToOne) {
  EXPECT_TRUE(holds(ofExample("transpose-tiled").said(banksView()), "it takes 32 passes, where 1 would do"));
  const Inspected padded = ofExample("transpose-tiled", "--entry transposeTiled<1>");
  EXPECT_TRUE(holds(padded.said(banksView()), "No bank conflict: it takes 1 pass."));
  EXPECT_TRUE(holds(padded.said(banksView()), "tile[1][0] is word 33, in bank 1"));
}

TEST(InsideABlock, TheRequestsOfAllBlocksAddUpToTheLaunchsPasses) {
  for (const char* name : {"transpose-tiled", "matrix-product", "reduction"}) {
    const Inspected example = ofExample(name);
    Count passes = 0;
    for (Count block = 0; block < volume(example.result.trace.grid); ++block) {
      const auto replayed = example.result.inside.block(block);
      for (const ptx::Request& request : replayed->history.requests) passes += request.passes;
    }
    const WarpCosts costs = example.result.analysis.costs.value();
    EXPECT_EQ(passes, costs.loadPasses + costs.storePasses) << name;
  }
}

TEST(InsideABlock, AWarpsLoadsAndStoresHaveSectorsOfTheirOwn) {
  const WarpLanes warp = fetchWarp(ofExample("transpose").result.trace, 0);
  ASSERT_EQ(warp.requests.size(), 2U);
  EXPECT_EQ(warp.requests[0].leading.kind, ptx::AccessKind::load);
  EXPECT_EQ(warp.requests[0].sectors.size(), 4U);
  EXPECT_EQ(warp.requests[1].sectors.size(), 32U);
  EXPECT_EQ(warp.requests[1].bytesUsed(), 128);
}

TEST(InsideABlock, FiguresDrawEachViewOrSayWhyNot) {
  REQUIRE_NVCC();
  const auto draw = [](const LaunchResult& result, const std::string& view, std::optional<Count> phase = {}) {
    return renderFigure({result, nullptr, Language::english(), {.views = {view}, .inside = {phase}}},
                        FigureFormat::svg);
  };
  const Inspected stopped = ofCase("endless --size 33x1 --block 32 --grid 1 --time-limit 0.05");
  const Inspected product = ofExample("matrix-product");
  for (const BlockView* view : blockViews()) EXPECT_TRUE(holds(draw(stopped.result, view->name()), "</svg>"));
  EXPECT_TRUE(stopped.result.inside.block(0)->history.isCut);
  EXPECT_NE(draw(product.result, "shared", 0), draw(product.result, "shared", 2));
  EXPECT_TRUE(holds(complaintOf([&] { draw(product.result, "shared", 7); }), "The block has 7 phases"));
  EXPECT_TRUE(holds(complaintOf([&] { draw(ofExample("blur").result, "banks"); }), "no __shared__ array"));
  EXPECT_TRUE(holds(complaintOf([&] { draw(LaunchResult(launch(Scene())), "lanes"); }), "needs a kernel from a file"));
}

}  // namespace
}  // namespace gridlens::test
