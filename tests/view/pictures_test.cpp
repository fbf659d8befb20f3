// Each picture is tested for what it is meant to show.

#include <regex>

#include "app/base/files.h"
#include "app/figure/frames.h"
#include "app/io/image_file.h"
#include "app/model/input.h"
#include "app/model/lesson/recording.h"
#include "app/view/legend.h"
#include "app/view/mapping.h"
#include "tests/support/scenes.h"
#include "tests/support/scratch.h"
#include "tests/view/drawn_figure.h"

namespace gridlens::test {
namespace {

// How many lines end at each element of a mapping, by the number in its box.
std::string linesAtElements(const DrawnFigure& figure) {
  const double foot = figure.arrowTips.front().y;
  std::string found;
  for (const DrawnFigure::Text& text : figure.texts) {
    if (text.box.y < foot || text.box.y > foot + text.size * 1.5) continue;
    const auto endsHere = [&](Vec2 tip) { return std::abs(tip.x - text.box.centre().x) < 0.5; };
    found += text.words + ":" + std::to_string(std::ranges::count_if(figure.arrowTips, endsHere)) + " ";
  }
  return found;
}

TEST(Mapping, AWrongStridePilesLinesUpAndLeavesAnElementWithNone) {
  EXPECT_EQ(linesAtElements(DrawnFigure("size=5x2 view=mapping")), "0:1 1:1 2:1 3:1 4:1 5:1 6:1 7:1 8:1 9:1 ");
  EXPECT_EQ(linesAtElements(DrawnFigure("size=5x2 index=block-width view=mapping")),
            "0:1 1:1 2:1 3:1 4:2 5:1 6:1 7:1 8:1 9:0 ");
  EXPECT_EQ(linesAtElements(DrawnFigure("size=3x1 block=5 guard=none view=mapping")), "0:1 1:1 2:1 3:1 4:1 ");
  EXPECT_TRUE(DrawnFigure("size=3x1 block=5 guard=none view=mapping").says("past the end"));
}

TEST(Mapping, ShowsThePartThatIsSelected) {
  const DrawnFigure row("size=5x2 index=block-width view=mapping select=row_1");
  EXPECT_EQ(linesAtElements(row), "4:1 5:1 6:1 7:1 8:1 9:0 ");
  EXPECT_TRUE(row.says("threads that are not shown"));
  EXPECT_FALSE(row.says("__global__"));
  EXPECT_EQ(linesAtElements(DrawnFigure("view=mapping select=block_1,1")), "22:1 23:1 24:1 25:1 31:1 32:1 33:1 34:1 ");
  const DrawnFigure warp("size=76x62 block=16x16 view=mapping select=block_4,3_warp_1");
  EXPECT_EQ(warp.arrowTips.size(), 24U);
  EXPECT_TRUE(warp.says("warp 1 of block (4, 3)") && warp.says("8 idle threads"));
  EXPECT_EQ(complaintOf([] { DrawnFigure("view=mapping select=block_0,0_warp_1"); }),
            "The warps of a block run from 0 to 0.");
  EXPECT_EQ(complaintOf([] { DrawnFigure("view=mapping select=row_6"); }), "The rows of the map run from 0 to 5.");
}

TEST(Mapping, OfALargeLaunchKeepsTheEndOfTheRowThatIsMissed) {
  const DrawnFigure figure("size=1000x40 block=16x8 grid=floor view=mapping");
  EXPECT_TRUE(figure.says("Threads of row 0") && figure.says("8 missed pixels")) << figure.words();
  EXPECT_LT(figure.texts.size(), 200U);
}

TEST(Mapping, OfALargeRefusedLaunchShowsOneRow) {
  const DrawnFigure first("size=80x600 block=64x32 view=mapping");
  EXPECT_TRUE(first.says("There is no thread in row 0") && first.says("80 missed pixels")) << first.words();
  EXPECT_TRUE(DrawnFigure("size=80x600 grid=0 view=mapping select=row_7").says("There is no thread in row 7"));
}

TEST(Mapping, HasALineForEachWriteOfAnySmallLaunch) {
  RandomScenes scenes(5);
  for (int trial = 0; trial < 150; ++trial) {
    const LaunchResult result(onCpu(scenes.next()));
    const std::shared_ptr<const Mapping> mapping =
        mappingOf({result, paletteOf(Theme::light), Language::english(), 10});
    std::multiset<std::pair<Count, Count>> drawn;
    std::multiset<std::pair<Count, Count>> written;
    for (const auto& [thread, element] : mapping->lines)
      drawn.emplace(mapping->threads[thread].id, mapping->elements[element].index);
    for (const Mapping::Thread& thread : mapping->threads) {
      std::set<Count> indices;
      for (Count number = result.trace.firstRecordOf(thread.id); number < result.trace.firstRecordOf(thread.id + 1);
           ++number) {
        if (result.trace.record(number).writes()) indices.insert(result.trace.record(number).index);
      }
      for (const Count index : indices) written.emplace(thread.id, index);
    }
    EXPECT_TRUE(mapping->isCut ? std::ranges::includes(written, drawn) : written == drawn)
        << commandLineOf(result.scene());
  }
}

TEST(Map, ACellHoldsTheIndexThatItsThreadComputes) {
  const DrawnFigure figure("size=5x2 index=block-width view=coverage");
  std::string row;
  for (Count x = 0; x < 6; ++x) row += figure.inCell(x, 1) + "; ";
  EXPECT_EQ(row, "4 →4,0; 5 →0,1; 6 →1,1; 7 →2,1; 8 →3,1; 9 1,1; ");
  EXPECT_EQ(figure.inCell(4, 0), "4 0,0 ×2");
  const DrawnFigure collided("coords=no-block view=coverage");
  EXPECT_EQ(collided.inCell(0, 0), "0 0,0 ×9");
  EXPECT_TRUE(collided.says("Threads collide on 8 pixels, and 37 pixels have no thread"));
}

TEST(Map, ItsLegendCountsTheCellsOfEachColour) {
  RandomScenes scenes(9);
  for (int trial = 0; trial < 200; ++trial) {
    const LaunchResult result(onCpu(trial % 4 == 0 ? scenes.nextVolume() : scenes.next()));
    const DrawContext context{result, paletteOf(Theme::light), Language::english(), 10};
    const Pyramid& looks = result.maps.coverage().looks;
    std::map<std::uint32_t, Count> cells;
    for (Count i = 0; i < looks.width() * looks.height(); ++i) {
      const auto look = static_cast<Look>(looks.at(0, i % looks.width(), i / looks.width()));
      if (look != Look::none) ++cells[std::bit_cast<std::uint32_t>(Cell::of(context.palette, look))];
    }
    std::map<std::uint32_t, Count> counted;
    for (const LegendEntry& entry : coverageLegend(context)) {
      const std::string text = replaceAll(entry.text.english(), ",", "");
      if (entry.swatch.fill().a > 0)
        counted[std::bit_cast<std::uint32_t>(entry.swatch)] = std::stoll(text.substr(text.find(';') + 1));
    }
    EXPECT_EQ(counted, cells) << commandLineOf(result.scene());
  }
}

TEST(Backdrop, IsThePictureWithIdleThreadsPastItsEdgeAndMissedPixelsMarked) {
  const Image input = inputImage(sceneFrom("size=76x62 input=sunrise"));
  const DrawnFigure figure("size=76x62 block=16x16 grid=4x4 input=sunrise view=coverage");
  const DrawnFigure::Field& map = figure.fields.front();
  for (Count y = 0; y < 64; ++y) {
    for (Count x = 0; x < (y < 62 ? 76 : 64); ++x) {
      const Cell cell = map.at(x, y);
      ASSERT_EQ(cell.hatch(), y >= 62 ? Hatch::rising : x >= 64 ? Hatch::cross : Hatch::plain) << x << "," << y;
      ASSERT_TRUE(y >= 62 || x >= 64 || cell.fill() == Color::grey(input.pixels[y * 76 + x])) << x << "," << y;
      ASSERT_EQ((cell.bits & Cell::kBlockLeft) != 0, x % 16 == 0) << x << "," << y;
    }
  }
  const auto corner = [](const char* flags) { return DrawnFigure(flags).fields.front().at(1, 1).fill(); };
  const Color blue = paletteOf(Theme::light).of(Look::covered);
  EXPECT_EQ(corner("size=76x62 block=16x16 input=gradient view=coverage backdrop=none"), blue);
  EXPECT_EQ(corner("size=76x62 block=16x16 input=gradient view=coverage backdrop=output"), Color::grey(0));
  EXPECT_EQ(corner("input=gradient view=coverage"), blue);
  EXPECT_EQ(corner("view=coverage backdrop=input"), Color::grey((10 * 37 + 10) % 256));
}

TEST(Backdrop, BordersThinOutAndSaySo) {
  const DrawnFigure figure("size=2048x1024 block=8x8 input=sunrise view=coverage");
  std::smatch said;
  const std::string words = figure.words();
  ASSERT_TRUE(std::regex_search(words, said, std::regex("lines enclose ([0-9]+)×[0-9]+ blocks of 8x8 threads")))
      << words;
  const DrawnFigure::Field& map = figure.fields.front();
  Count lines = 0;
  for (Count x = 0; x < map.where.columns; ++x) lines += (map.at(x, 3).bits & Cell::kBlockLeft) != 0 ? 1 : 0;
  EXPECT_EQ(lines, 256 / std::stoi(said[1]) + 1);
  EXPECT_TRUE(DrawnFigure("size=1000x1000 coords=flat block=256 view=coverage").says("a line after every"));
}

TEST(Hierarchy, PullsOutTheSelectedBlockAndWorksOutItsThread) {
  const DrawnFigure flat("view=hierarchy select=6,3");
  for (const char* words : {"gridDim.x = 3", "blockDim.x = 4", "2D block (1,1): 8 threads", "(2,2)", "(3,1)",
                            "x = blockIdx.x * blockDim.x + threadIdx.x = 1 * 4 + 2 = 6", "= 1 * 2 + 1 = 3"})
    EXPECT_TRUE(flat.says(words)) << words << flat.words();
  EXPECT_FALSE(flat.says("__global__"));
  const DrawnFigure solid("size=6x4x4 block=3x2x2 view=hierarchy select=4,1,3");
  EXPECT_EQ(solid.faces, 3 * (8 + 12) + 1);
  EXPECT_TRUE(solid.says("gridDim.z= 2") && solid.says("(2,1,1)") && solid.says("threadIdx.z = 1 * 2 + 1 = 3"));
  const DrawnFigure large("size=100000x1 block=256 view=hierarchy select=77777");
  EXPECT_TRUE(large.says("gridDim.x = 391") && large.says("303 * 256 + 209 = 77777") && !large.says("gridDim.y"));
}

TEST(Records, ListEachThreadOrSayHowToChoose) {
  const DrawnFigure figure("size=5x3 view=records");
  EXPECT_CONTAINS(figure.words(), "|24|(1,1)|(0,0)|4|2|14|valid|25|(1,1)|(1,0)|5|2|15|idle|");
  EXPECT_CONTAINS(complaintOf([] { DrawnFigure("size=76x62 block=16x16 view=records"); }),
                  "Choose a part with --select");
  const auto rows = [](const std::string& flags) {
    const DrawnFigure part("size=76x62 block=16x16 view=records " + flags);
    return std::ranges::count(part.texts, "valid", &DrawnFigure::Text::words) * 1000 +
           std::ranges::count(part.texts, "idle", &DrawnFigure::Text::words);
  };
  EXPECT_EQ(rows("select=block_4,3"), 168'088);
  EXPECT_EQ(rows("select=row_3"), 76'004);
  EXPECT_EQ(rows("select=75,61"), 24'008);
  EXPECT_EQ(rows("region=74,60,4x4"), 4'012);
}

TEST(Labels, ThatAreAskedForAreDrawnAtTheWidthThatTheFigureNames) {
  for (const std::string flags :
       {"size=76x62 block=16x16 labels=thread view=coverage", "size=40x30 labels=index view=coverage,output",
        "size=40x30 block=8x8 labels=id view=launch", "labels=id view=mapping"}) {
    const DrawnFigure narrow(flags + " width=8cm");
    std::smatch said;
    const std::string words = narrow.words();
    ASSERT_TRUE(std::regex_search(words, said, std::regex("need a width of ([0-9]+) cm"))) << flags << words;
    const DrawnFigure wide(flags + " width=" + said.str(1) + "cm");
    EXPECT_FALSE(wide.says("need a width")) << flags;
    EXPECT_GT(wide.texts.size(), narrow.texts.size() + 70) << flags;
  }
}

TEST(FigureWords, CanLeaveTheListingOutAndGiveAGridsFormula) {
  EXPECT_TRUE(DrawnFigure("select=5,4").says("__global__"));
  EXPECT_FALSE(DrawnFigure("select=5,4 hide=listing").says("__global__"));
  const DrawnFigure compared("grid=floor view=compare");
  EXPECT_TRUE(compared.says("grid rounded down: (9/4, 5/2) = 2x2") && compared.says("((9+3)/4, (5+1)/2) = 3x3"));
}

TEST(FigureWords, SpeakOfUnwrittenPixelsOnlyWhereSomeShow) {
  EXPECT_TRUE(DrawnFigure("grid=floor view=output").says("127 = never written"));
  EXPECT_FALSE(DrawnFigure("size=20000x2 view=output").says("never written"));
  EXPECT_FALSE(DrawnFigure("grid=floor view=output blank=yes").says("never written"));
}

TEST(FigureWords, KeepWhatTwoScenesShareBesideWhatDiffers) {
  const DrawnFigure figure("pitch=12 index=pitched guard=none view=compare");
  EXPECT_TRUE(figure.says("block 4x2 · pitch 12 · index = y * pitch + x")) << figure.words();
}

TEST(Gallery, NoLabelOverlapsAnotherOrIsTooSmall) {
  const std::string page = readTextFile(sourceFolder() / "docs/gallery.md");
  const std::regex flag("--([a-z]+) ('[^']*'|[^ ]*)");
  int figures = 0;
  for (const std::string_view text : split(page, '\n')) {
    if (!text.starts_with("gridlens export")) continue;
    ++figures;
    const std::string line(text);
    std::vector<Option> flags;
    for (std::sregex_iterator match(line.begin(), line.end(), flag); match != std::sregex_iterator(); ++match)
      flags.push_back({match->str(1), replaceAll(match->str(2), "'", "")});
    for (const char* look : {"width=16cm lang=en", "width=8cm lang=en", "width=16cm lang=zh", "width=8cm lang=zh"}) {
      if (std::string_view(look).ends_with("zh") && !canDrawChinese()) continue;
      std::ranges::copy(optionsFrom(look), std::back_inserter(flags));
      const DrawnFigure figure(flags);
      EXPECT_EQ(figure.faults(), "") << line << " " << look;
      EXPECT_GE(std::ranges::min(figure.texts, {}, &DrawnFigure::Text::size).size, 5) << line << " " << look;
    }
  }
  EXPECT_GE(figures, 13);
}

TEST(Frames, AreOneForEachStepAndAllOfOneSize) {
  const Scratch scratch;
  const LaunchResult result(onCpu(sceneFrom("grid=2x3")));
  const Color missed = paletteOf(Theme::light).of(Look::missed);
  const auto framesBy = [&](StepUnit unit) {
    std::vector<Image> frames;
    const auto keep = [&](Count number, const std::string& png) {
      EXPECT_EQ(number, std::ssize(frames) + 1);
      frames.push_back(loadImage(scratch.write("frame.png", png)));
    };
    renderFrames({result, nullptr, Language::english(), {.dpi = 40, .stepUnit = unit}}, FigureFormat::png, keep)
        .finish();
    return frames;
  };
  EXPECT_EQ(frameCount({result, nullptr, Language::english(), {.stepUnit = StepUnit::thread}}), 48);
  const std::vector<Image> frames = framesBy(StepUnit::block);
  ASSERT_EQ(frames.size(), 6U);
  for (std::size_t i = 0; i < frames.size(); ++i) {
    EXPECT_EQ((Point{frames[i].width, frames[i].height}), (Point{frames[0].width, frames[0].height}));
    EXPECT_TRUE(i == 0 || frames[i] != frames[i - 1]);
    // Nothing is missed before the last block has run.
    EXPECT_EQ(std::ranges::count(frames[i].colors, std::array{missed.r, missed.g, missed.b}) > 50, i == 5);
  }
  const std::string gif = renderGif({result, nullptr, Language::english(), {.dpi = 40}}).finish();
  const Image first = loadImage(scratch.write("steps.gif", gif));
  ASSERT_EQ(first.pixels.size(), frames[0].pixels.size());
  for (std::size_t i = 0; i < first.pixels.size(); ++i) ASSERT_NEAR(first.pixels[i], frames[0].pixels[i], 24);
  EXPECT_EQ(gif.size() - replaceAll(gif, "\x21\xF9\x04\x04", "123").size(), 6U);

  const LaunchResult large(onCpu(sceneFrom("size=400x400")));
  EXPECT_CONTAINS(complaintOf([&] { frameCount({large, nullptr, Language::english(), {}}); }), "20,000 frames");
  EXPECT_EQ(framePath("a%d/f-%03d.png", 7), Path("a%d/f-007.png"));
  EXPECT_EQ(framePath("100%.png", 7), std::nullopt);
}

TEST(Maps, OnDemandChartOnlyWhatIsShownAndGiveTheSameAnswers) {
  struct Counting final : LessonRecording {
    using LessonRecording::LessonRecording;
    std::shared_ptr<const Recording> real;
    mutable std::atomic<Count> read = 0;
    std::span<const Record> records(const Trace& trace, Count first, Count count,
                                    std::vector<Record>& scratch) const override {
      read += count;
      return real->records(trace, first, count, scratch);
    }
  };
  Trace trace = onCpu(sceneFrom("size=2200x2000 block=16x16 index=height"));
  const LaunchResult whole(trace);
  const auto counting = std::make_shared<Counting>(trace.marks());
  counting->real = std::exchange(trace.recording, counting);
  const LaunchResult lazy(trace, LaunchResult::Charts::onDemand);
  renderFigure({lazy, nullptr, Language::english(), {.views = {"code", "host"}}}, FigureFormat::svg);
  EXPECT_LT(counting->read, 1000);
  const auto figure = [](const LaunchResult& result, const FigureOptions& options) {
    return renderFigure({result, nullptr, Language::english(), options}, FigureFormat::svg);
  };
  EXPECT_TRUE(figure(lazy, {.views = {"coverage"}}) == figure(whole, {.views = {"coverage"}}));
  EXPECT_LT(counting->read, trace.records * 11 / 10);
  const FigureOptions corner{.selection = "2100,1995", .region = CellRange{2090, 1900, 2110, 2000}};
  EXPECT_TRUE(figure(lazy, corner) == figure(whole, corner));
}

TEST(ImageSize, ScalesByTheMeanOrCrops) {
  const Scratch scratch;
  const std::string image = "image=" + utf8(scratch.write("a.pgm", "P2 4 2 255 0 10 100 200 20 30 100 100"));
  using Pixels = std::vector<std::uint8_t>;
  EXPECT_EQ(inputImage(sceneFrom(image + " size=2x1")).pixels, (Pixels{0, 10}));
  EXPECT_EQ(inputImage(sceneFrom("image-size=scale " + image + " size=2x1")).pixels, (Pixels{15, 125}));
  EXPECT_EQ(inputImage(sceneFrom(image + " size=8x1 image-size=scale")).pixels,
            (Pixels{10, 10, 20, 20, 100, 100, 150, 150}));
  const Scene scaled = sceneFrom(image + " size=2x1 image-size=scale");
  EXPECT_EQ(applyOptions({}, optionsOf(scaled)), scaled);
}

TEST(Legends, SayWhatTheyLeaveOutAndNameEveryColour) {
  const DrawnFigure missedRow("size=400x30 block=16x16 grid=floor view=mapping");
  EXPECT_TRUE(missedRow.says("There is no thread in row 16") && missedRow.says("only the boxes shown"));
  EXPECT_TRUE(DrawnFigure("guard=none view=warps").says("15 out of bounds"));
}

TEST(RefusedLaunch, EveryPictureOfItSaysSo) {
  for (const std::string launch : {"grid=0", "size=257x3 block=64x32", "size=1000x1 block=16x16 grid=floor"}) {
    for (const char* view : {"coverage", "launch", "mapping", "hierarchy", "records", "memory", "output"})
      EXPECT_TRUE(DrawnFigure(launch + " view=" + view).says("refuse")) << launch << " " << view;
  }
}

}  // namespace
}  // namespace gridlens::test
