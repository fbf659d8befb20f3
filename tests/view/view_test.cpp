#include <gtest/gtest.h>

#include <random>
#include <set>

#include "app/base/error.h"
#include "app/engine/engine.h"
#include "app/model/lesson/recording.h"
#include "app/view/code_sheet.h"
#include "app/view/field.h"
#include "app/view/focus_text.h"
#include "app/view/legend.h"
#include "tests/support/launch_flags.h"

namespace gridlens::test {
namespace {

LaunchResult resultOf(std::string_view flags) { return LaunchResult(makeCpuEngine()->launch(sceneFrom(flags))); }

DrawContext contextOf(const LaunchResult& result, const Focus* focus = nullptr) {
  DrawContext context{result, paletteOf(Theme::light), Language::english(), 15};
  context.focus = focus;
  return context;
}

// One letter for each cell, and a slash between rows.
std::string picture(const Pyramid& looks, int level = 0) {
  std::string text;
  for (Count y = 0; y < ceilDivide(looks.height(), Count{1} << level); ++y) {
    for (Count x = 0; x < ceilDivide(looks.width(), Count{1} << level); ++x) text += " _.#sDwmO"[looks.at(level, x, y)];
    text += '/';
  }
  return text;
}

Focus focusOn(const LaunchResult& result, std::string_view place) {
  return resolve(result, parseTarget(place, result)).value_or(Focus());
}

std::string explained(const LaunchResult& result, std::string_view place) {
  std::string text;
  for (const FocusLine& line : explain(result, focusOn(result, place), 100)) text += line.text.english() + "\n";
  return text;
}

std::string printed(const CodeSheet& sheet) {
  std::string text;
  for (const CodeRow& row : sheet) {
    if (!row.values.empty()) text += (row.blamed ? "!" : "") + plainText(row.values) + "\n";
  }
  return text;
}

TEST(Maps, ShowsTheImageAndItsOverhang) {
  EXPECT_EQ(picture(resultOf("size=5x3").maps.coverage().looks), "#####.../#####.../#####.../......../");
  EXPECT_EQ(picture(resultOf("size=5x3 grid=1x2").maps.coverage().looks), "####m/####m/####m/.... /");
  EXPECT_EQ(picture(resultOf("size=5x3 guard=none").maps.coverage().looks), "#####sss/DDD##sss/DDD##OOO/OOOOOOOO/");
  EXPECT_EQ(picture(resultOf("size=3x2 block=33x32").maps.coverage().looks), "mmm/mmm/");
}

TEST(Maps, WrapAnArrayAndSetSlicesSideBySide) {
  EXPECT_EQ(picture(resultOf("size=30x1 block=8").maps.coverage().looks), "########/########/########/######../");
  EXPECT_EQ(resultOf("size=1000x1 block=256").maps.layout.size(), (Point{64, 16}));
  EXPECT_EQ(picture(resultOf("size=2x1x2 block=3x2 grid=1x1x1").maps.coverage().looks), "##. mm /...    /       /");
}

TEST(Maps, EveryPlaceHasACellOfItsOwn) {
  for (const char* launch : {"size=9x5x3 block=4x2x2", "size=3x2x11", "size=1000x1 block=96", "size=99x1"}) {
    const LaunchResult result = resultOf(launch);
    const MapLayout& layout = result.maps.layout;
    for (Count id = 0; id < result.trace.threads; ++id) {
      const Point place = focusOn(result, "id " + std::to_string(id)).cell.value_or(Point{-1, -1});
      const Point cell = layout.cellOf(place).value_or(Point{-1, -1});
      ASSERT_EQ(layout.placeAt(cell), place) << launch;
      ASSERT_EQ(result.maps.owners.first(result.maps.numberOf(cell)), id) << launch;
    }
  }
  EXPECT_EQ(focusOn(resultOf("size=9x5x3"), "5,4,2").element, (2 * 5 + 4) * 9 + 5);
}

TEST(Maps, NameAnAxisOfBlocksOnlyWhereAllThreadsShareIt) {
  const auto axes = [](const char* launch) {
    const BlockAxes found = resultOf(launch).maps.coverage().blockAxes;
    const auto name = [](std::uint32_t Dim3::* axis) { return !axis ? '-' : axis == &Dim3::x ? 'x' : 'y'; };
    return std::string{name(found.ofColumns), name(found.ofRows)};
  };
  EXPECT_EQ(axes(""), "xy");
  EXPECT_EQ(axes("coords=swapped"), "yx");
  EXPECT_EQ(axes("coords=no-block"), "--");
  EXPECT_EQ(axes("coords=flat"), "--");
  EXPECT_EQ(axes("size=1000x1 block=256"), "-x");
}

TEST(Legend, AddsUpToTheLaunchDuringPlayback) {
  const LaunchResult result = resultOf("");
  DrawContext context = contextOf(result);
  context.playback.seek(result.trace, 3);
  std::string text;
  for (const LegendEntry& entry : coverageLegend(context)) text += entry.text.english() + "; ";
  EXPECT_EQ(text, "48 threads not run yet; 18 valid threads; 6 idle threads; ");
}

TEST(MemoryPlot, WrapsAndPicksWhatItLocates) {
  const LaunchResult result = resultOf("size=20x10");
  const DrawContext context = contextOf(result);
  EXPECT_EQ(memoryPlotLines(context), 5);
  for (Count element = 0; element < 200; ++element) {
    const Rect cell = memoryPlot().locate(context, focusOn(result, std::to_string(element))).value_or(Rect());
    EXPECT_EQ(memoryPlot().pick(context, cell.centre()), Target::element(element));
  }
}

TEST(CodeSheet, ReadsAsAnArraysKernelOrAVolumes) {
  const LaunchResult array = resultOf("size=1000x1 block=256");
  EXPECT_EQ(sourceText(kernelListing(array.scene())),
            "__global__ void binarize(const uint8_t* input, uint8_t* output, int n, int threshold) {\n"
            "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n  if (i < n) {\n"
            "    output[i] = input[i] >= threshold ? 255 : 0;\n  }\n}\n");
  const Focus spare = focusOn(array, "id 1000");
  EXPECT_EQ(printed(kernelSheet(contextOf(array, &spare))), "3 * 256 + 232 = 1000\n1000 < 1000  is false: it leaves\n");
  const LaunchResult volume = resultOf("size=9x5x3");
  const Focus below = focusOn(volume, "0,5,2");
  EXPECT_EQ(printed(kernelSheet(contextOf(volume, &below))),
            "0 * 4 + 0 = 0\n2 * 2 + 1 = 5\n2 * 1 + 0 = 2\n0 >= 9 || 5 >= 5 || 2 >= 3  is true: it leaves\n");
}

TEST(Maps, TheStripShowsPaddingAndWritesPastTheEnd) {
  EXPECT_EQ(picture(resultOf("size=3x2 pitch=5 index=pitched").maps.memory().looks), "###__###__/");
  EXPECT_EQ(picture(resultOf("size=3x2 pitch=5").maps.memory().looks), "###ss#mm__/");
  EXPECT_EQ(picture(resultOf("size=3x1 block=5 guard=none").maps.memory().looks), "###OO/");
}

TEST(Maps, TheWorstStateWinsAtEveryLevel) {
  const LaunchResult result = resultOf("size=301x199 coords=flat block=1 grid=59898");
  ASSERT_EQ(result.analysis.coverage.missed.count, 1);
  for (int level = 0; level < result.maps.coverage().looks.levels(); ++level) {
    EXPECT_EQ(std::ranges::count(picture(result.maps.coverage().looks, level), 'm'), 1) << level;
  }
}

TEST(Maps, AFarOverhangIsClippedAndCounted) {
  const LaunchResult result = resultOf("size=4x2 grid=100x1");
  EXPECT_EQ(result.maps.layout.size().x, 52);
  EXPECT_EQ(result.maps.coverage().beyondMap, (400 - 52) * 2);
}

TEST(Focus, EveryWayToNameAPlaceFindsTheSameThread) {
  const LaunchResult result = resultOf("");
  for (const char* place : {"5,4", "(5, 4)", "５，４", "41", "index 41", "id 57", "block 1,2 thread 1,0",
                            "thread (1,0) of block (1,2)", "线程块 1,2 线程 1,0"}) {
    const Focus focus = focusOn(result, place);
    EXPECT_EQ(focus.thread.value_or(Visitor()).id, 57) << place;
    EXPECT_EQ(focus.element, 41) << place;
    EXPECT_EQ(focus.cell, (Point{5, 4})) << place;
  }
  for (const char* place :
       {"", "x", "-1", "45", "12,0", "id 72", "block 3,0", "block 0 thread 4", "1,2,3", "99999999999999999999"}) {
    EXPECT_THROW(parseTarget(place, result), BadInput) << place;
  }
}

TEST(Focus, ExplainsMissedAndDuplicatePixels) {
  EXPECT_EQ(explained(resultOf("grid=2x3"), "8,3"),
            "Missed: no thread has this (x, y). Thread (0, 1) of block (2, 1) would have had it, but the grid is only "
            "2x3.\n");
  EXPECT_EQ(explained(resultOf("size=5x2 index=block-width"), "4,0"),
            "Written 2 times, by:\nblock (0, 0) · thread (0, 1) · flat id 4 · valid\n"
            "It stands at (0, 1) but writes index 4, which is pixel (4, 0).\n"
            "block (1, 0) · thread (0, 0) · flat id 8 · valid\n");
  EXPECT_EQ(focusOn(resultOf("coords=no-block"), "0,0").writers.first.size(), 9U);
}

TEST(CodeSheet, PutsTheThreadsNumbersBesideEachLine) {
  const LaunchResult right = resultOf("");
  const Focus valid = focusOn(right, "6,3");
  EXPECT_EQ(printed(kernelSheet(contextOf(right, &valid))),
            "1 * 4 + 2 = 6\n1 * 2 + 1 = 3\n6 >= 9 || 3 >= 5  is false\n3 * 9 + 6 = 33\noutput[33] = 207 >= 128 ? 255 : "
            "0 = 255\n");
  const Focus idle = focusOn(right, "10,0");
  EXPECT_EQ(printed(kernelSheet(contextOf(right, &idle))),
            "2 * 4 + 2 = 10\n0 * 2 + 0 = 0\n10 >= 9 || 0 >= 5  is true: it leaves\n");
  const LaunchResult wrong = resultOf("index=block-width");
  const Focus moved = focusOn(wrong, "id 4");
  EXPECT_NE(printed(kernelSheet(contextOf(wrong, &moved))).find("\n!1 * 4 + 0 = 4\n"), std::string::npos);
  EXPECT_EQ(printed(hostSheet(contextOf(resultOf("grid=floor")))), "!9 / 4 = 2\n!5 / 2 = 2\n");
}

TEST(CodeSheet, DerivesTheFlatIdInTheShortestForm) {
  const auto derived = [](const std::string& launch, const char* place) {
    const LaunchResult result = resultOf(launch);
    const Focus focus = focusOn(result, place);
    return printed(flatIdSheet(contextOf(result, &focus)));
  };
  const std::string flat = "size=8x6 coords=flat ";
  EXPECT_EQ(derived(flat + "grid=4 block=12", "id 43"), "3 * 12 + 7 = 43\n");
  EXPECT_EQ(derived(flat + "grid=4 block=4x3", "id 43"), "4 * 3 = 12\n1 * 4 + 3 = 7\n3 * 12 + 7 = 43\n");
  EXPECT_EQ(derived(flat + "grid=2x2 block=12", "id 43"), "1 * 2 + 1 = 3\n3 * 12 + 7 = 43\n");
  EXPECT_EQ(derived(flat + "grid=2x2 block=4x3", "id 43"),
            "1 * 2 + 1 = 3\n4 * 3 = 12\n1 * 4 + 3 = 7\n3 * 12 + 7 = 43\n");
  EXPECT_EQ(derived("size=10x1 block=4", "id 10"), "2 * 4 + 2 = 10\n");
  const LaunchResult array = resultOf("size=10x1 block=4 guard=none");
  const CodeSheet sheet = flatIdSheet(contextOf(array));
  ASSERT_EQ(sheet.size(), 1U);
  EXPECT_EQ(plainText(sheet[0].code), "id = blockIdx.x * blockDim.x + threadIdx.x");
}

TEST(Playback, AShuffleRunsEveryThreadOnce) {
  for (const int blocks : {1, 2, 9, 64, 77}) {
    const LaunchResult result = resultOf("block=3 grid=" + std::to_string(blocks));
    Playback playback;
    playback.shuffled = true;
    std::vector<Count> order;
    for (Count turn = 0; turn < result.trace.threads; ++turn) {
      order.push_back(playback.threadAt(result.trace, turn));
      playback.threadsRun = turn;
      EXPECT_FALSE(playback.hasRun(result.trace, order.back()));
      playback.threadsRun = turn + 1;
      EXPECT_TRUE(playback.hasRun(result.trace, order.back()));
    }
    EXPECT_EQ(std::ssize(std::set(order.begin(), order.end())), result.trace.threads);
    EXPECT_TRUE(blocks < 9 || !std::ranges::is_sorted(order));
  }
}

TEST(LaunchLayout, PickingInvertsDrawing) {
  for (const char* launch : {"", "block=2x2x3 grid=2x3x2", "coords=flat block=7 grid=11"}) {
    const LaunchResult result = resultOf(launch);
    const LaunchLayout& layout = result.maps.launch;
    for (Count id = 0; id < result.trace.threads; ++id) {
      const Record record = result.record(id).value_or(Record());
      EXPECT_EQ(layout.threadNear(layout.threadBox(record.block(), record.thread()).centre()), id);
      EXPECT_EQ(layout.threadAtPacked(layout.packedCell(record.block(), record.thread())), id);
    }
  }
}

TEST(Camera, ZoomKeepsTheCellUnderThePointer) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the same cases each time
  std::uniform_real_distribution<double> share(0, 1);
  for (int trial = 0; trial < 200; ++trial) {
    const Rect area{30, 50, 800, 400};
    const Framing framing{area, area, Vec2(200, 100) * (1 + 1e5 * share(random)), 90, 30};
    const Vec2 pivot = area.corner() + area.size() * Vec2(share(random), share(random));
    Camera camera;
    const Vec2 before = camera.project(framing).toCells(pivot);
    for (int notch = 0; notch < 40; ++notch) camera.zoomAbout(framing, pivot, 1 + share(random));
    const Viewport after = camera.project(framing);
    EXPECT_GT(camera.zoom, 10);
    EXPECT_NEAR(after.toCanvas(before).x, pivot.x, 0.01);
    EXPECT_NEAR(after.toCanvas(before).y, pivot.y, 0.01);
  }
}

TEST(LaunchResult, SurvivesALostDevice) {
  struct Lost final : LessonRecording {
    using LessonRecording::LessonRecording;
    std::shared_ptr<const Recording> real;
    bool gone = false;
    std::span<const Record> records(const Trace& trace, Count first, Count count,
                                    std::vector<Record>& scratch) const override {
      if (gone) throw EngineFailure("device lost");
      return real->records(trace, first, count, scratch);
    }
  };
  Trace trace = makeCpuEngine()->launch({});
  const auto store = std::make_shared<Lost>(trace.marks());
  store->real = trace.recording;
  trace.recording = store;
  const LaunchResult result(trace);
  store->gone = true;
  EXPECT_FALSE(focusOn(result, "5,4").thread);
  EXPECT_EQ(result.failure().english(), "device lost");
}

}  // namespace
}  // namespace gridlens::test
