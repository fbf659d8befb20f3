#include <gtest/gtest.h>

#include "app/base/files.h"
#include "app/engine/engine.h"
#include "app/figure/figure_views.h"
#include "app/io/image_file.h"
#include "tests/support/launch_flags.h"
#include "tests/support/scratch.h"

namespace gridlens::test {
namespace {

std::string figureOf(std::string_view launch, std::string_view flags, FigureFormat format,
                     const char* language = "en") {
  const LaunchResult result(makeCpuEngine()->launch(sceneFrom(launch)));
  const LaunchResult other(makeCpuEngine()->launch({}));
  FigureOptions options;
  for (const Option& flag : optionsFrom(flags)) applyFigureOption(options, flag);
  return renderFigure({result, &other, *Language::find(language), options}, format);
}

// A figure as another program draws it.
struct Picture {
  Count width = 0;
  Count height = 0;
  std::string rgb;

  bool is(Count x, Count y, Color color) const {
    const auto near = [&](int channel, int wanted) {
      return std::abs(static_cast<std::uint8_t>(rgb[(y * width + x) * 3 + channel]) - wanted) <= 3;
    };
    return near(0, color.r) && near(1, color.g) && near(2, color.b);
  }

  // The box around all solid patches of a colour, above the given row.
  Rect boxOf(Color color, Count above = INT64_MAX) const {
    Vec2 least{width, height};
    Vec2 most;
    for (Count y = 0; y + 1 < std::min(height, above); ++y) {
      for (Count x = 0; x + 1 < width; ++x) {
        if (!is(x, y, color) || !is(x + 1, y + 1, color)) continue;
        least = {std::min<double>(least.x, x), std::min<double>(least.y, y)};
        most = {std::max<double>(most.x, x + 2), std::max<double>(most.y, y + 2)};
      }
    }
    return Rect::at(least, most - least);
  }
};

class Rendered : public testing::TestWithParam<FigureFormat> {
 protected:
  void SetUp() override {
    const bool equipped =
        runProgram({"rsvg-convert", "--version"}).status == 0 && runProgram({"pdftoppm", "-v"}).status == 0;
    if (!equipped) GTEST_SKIP() << "needs rsvg-convert and pdftoppm";
  }

  // Everything ends as a PDF that pdftoppm reads; rsvg-convert reads the SVG and the PNG.
  Picture draw(const std::string& bytes) {
    std::string file = scratch_.write("figure." + nameOf(GetParam()), bytes);
    if (GetParam() == FigureFormat::png) {
      const Image size = loadImage(file);
      file = scratch_.write("wrapper.svg", "<svg xmlns='http://www.w3.org/2000/svg' width='" +
                                               std::to_string(size.width * 96 / 300) + "' height='" +
                                               std::to_string(size.height * 96 / 300) +
                                               "'><image href='figure.png' width='100%' height='100%'/></svg>");
    }
    if (GetParam() != FigureFormat::pdf) {
      EXPECT_EQ(runProgram({"rsvg-convert", "-f", "pdf", "-o", scratch_ / "figure.pdf", file}).status, 0);
    }
    const Outcome ppm = runProgram({"pdftoppm", "-r", "220", scratch_ / "figure.pdf"});
    EXPECT_EQ(ppm.err, "");
    Picture picture;
    std::string magic;
    std::istringstream(ppm.out.substr(0, 40)) >> magic >> picture.width >> picture.height;
    picture.rgb = ppm.out.substr(ppm.out.size() - picture.width * picture.height * 3);
    return picture;
  }

  Scratch scratch_;
};

INSTANTIATE_TEST_SUITE_P(Formats, Rendered, testing::ValuesIn(allOf<FigureFormat>()),
                         [](const auto& test) { return nameOf(test.param); });

TEST_P(Rendered, CellsHaveTheColoursOfTheirStates) {
  for (const Theme theme : allOf<Theme>()) {
    if (theme == Theme::grey) continue;  // its greys also occur at the edges of letters
    const Palette& palette = paletteOf(theme);
    const Picture picture = draw(figureOf("grid=2x3", "view=coverage labels=none theme=" + nameOf(theme), GetParam()));
    // The darker blocks span 8 columns and 5 rows, and only the map has their colour.
    const Rect blocks = picture.boxOf(palette.coveredOtherBlock);
    const double cell = blocks.w / 8;
    ASSERT_NEAR(blocks.h / cell, 5, 0.1);
    for (int y = 0; y < 5; ++y) {
      for (int x = 0; x < 9; ++x) {
        const Color wanted = x == 8                     ? palette.of(Look::missed)
                             : (x / 4 + y / 2) % 2 == 1 ? palette.coveredOtherBlock
                                                        : palette.of(Look::covered);
        const Vec2 at = blocks.corner() + Vec2(x + 0.2, y + 0.5) * cell;
        EXPECT_TRUE(picture.is(static_cast<Count>(at.x), static_cast<Count>(at.y), wanted)) << x << "," << y;
      }
    }
  }
}

TEST_P(Rendered, OneMissedPixelShowsInASmall4kFigure) {
  const std::string bytes =
      figureOf("size=3840x2160 coords=flat block=1 grid=8294399", "view=coverage,input,output", GetParam());
  EXPECT_LT(bytes.size(), 2'000'000U);
  const Picture picture = draw(bytes);
  const Palette& palette = paletteOf(Theme::light);
  const Rect map = picture.boxOf(palette.of(Look::covered), picture.height / 3);
  const auto bottom = static_cast<Count>(map.y + map.w * 9 / 16);
  const auto right = static_cast<Count>(map.right());
  int missed = 0;
  // Inside the ring that points it out.
  for (Count y = bottom - 6; y < bottom + 4; ++y) {
    for (Count x = right - 6; x < right + 4; ++x) missed += picture.is(x, y, palette.of(Look::missed)) ? 1 : 0;
  }
  EXPECT_GT(missed, 2);
}

TEST_P(Rendered, PrintGreyHasNoColourAndBlankNoAnswer) {
  const Picture grey = draw(figureOf("guard=none", "theme=grey select=10,1 view=coverage,memory,launch", GetParam()));
  int coloured = 0;
  for (std::size_t i = 0; i < grey.rgb.size(); i += 3) coloured += grey.rgb[i] != grey.rgb[i + 2] ? 1 : 0;
  EXPECT_EQ(coloured, 0);
  const Picture blank = draw(figureOf("grid=2x3", "blank view=coverage,memory,launch", GetParam()));
  for (const Look look : {Look::covered, Look::missed})
    EXPECT_TRUE(blank.boxOf(paletteOf(Theme::light).of(look)).empty());
}

TEST_P(Rendered, HasThePrintedWidthAndTheSameBytesEachTime) {
  const auto make = [] {
    return figureOf("size=300x200 grid=70x100", "width=8cm view=coverage,output,code", GetParam());
  };
  const std::string first = make();
  EXPECT_NEAR(static_cast<double>(draw(first).width) / 220 * 2.54, 8, 0.05);
  EXPECT_TRUE(first == make());
}

TEST(FigureNotes, NameOnlyTheLabelsThatAreDrawn) {
  if (runProgram({"pdftotext", "-v"}).status != 0) {
    GTEST_SKIP() << "needs pdftotext";
  }
  const Scratch scratch;
  // Thread 3,1 is in the small line of a cell.
  const auto says = [&](const char* launch, const char* flags, const char* words) {
    const std::string pdf = scratch.write("figure.pdf", figureOf(launch, flags, FigureFormat::pdf));
    return runProgram({"pdftotext", pdf, "-"}).out.find(words) != std::string::npos;
  };
  EXPECT_TRUE(says("", "", "3,1"));
  EXPECT_TRUE(says("", "", "small: threadIdx"));
  EXPECT_FALSE(says("grid=floor", "width=12cm", "3,1"));
  EXPECT_TRUE(says("grid=floor", "width=12cm", "cell: index"));
  EXPECT_FALSE(says("size=90x50", "width=12cm", "index"));
}

TEST(FigureWords, AreTheAuthorsToChoose) {
  if (runProgram({"pdftotext", "-v"}).status != 0 || !canDrawChinese())
    GTEST_SKIP() << "needs pdftotext and a Chinese font";
  const Scratch scratch;
  const auto times = [&](const char* launch, const char* flags, const char* words, const char* language = "en") {
    const std::string pdf = scratch.write("figure.pdf", figureOf(launch, flags, FigureFormat::pdf, language));
    const std::string text = runProgram({"pdftotext", pdf, "-"}).out;
    return text.size() - replaceAll(text, words, words + 1).size();
  };
  for (const char* question : {"view=blank", "blank view=coverage,launch,host,compare"}) {
    for (const char* answer : {"FAIL", "2x2", "missed"}) EXPECT_EQ(times("grid=floor", question, answer), 0U) << answer;
  }
  EXPECT_EQ(times("grid=floor", "view=blank", "rounded down"), 1U);
  EXPECT_EQ(times("grid=floor", "view=blank show=grid", "grid 2x2"), 1U);
  EXPECT_EQ(times("grid=2x3", "view=blank", "grid 2x3"), 1U);
  EXPECT_EQ(times("grid=floor", "view=compare", "FAIL"), 1U);
  EXPECT_EQ(times("", "hide=verdict", "PASS"), 0U);
  EXPECT_EQ(times("", "hide=engine", "CPU"), 0U);
  EXPECT_EQ(times("", "caption=<b>{0}", "<b>{0}"), 1U);
  EXPECT_EQ(times("grid=2x3", "bilingual", "个遗漏像素") + times("grid=2x3", "bilingual", "missed pixels"), 2U);
  EXPECT_EQ(times("guard=none", "view=code", "no guard", "zh"), 0U);
  EXPECT_EQ(times("size=9x5x3", "view=coverage", "z=2"), 1U);
  EXPECT_EQ(times("size=4x2 block=4x2x2", "view=launch", "threadIdx.z=1"), 1U);
}

TEST(Figure, SmallLaunchesAreTrueVectorsWithChineseEmbedded) {
  if (!canDrawChinese()) GTEST_SKIP() << "this build has no Chinese font";
  const std::string svg = figureOf("size=90x90", "", FigureFormat::svg, "zh");
  for (const char* tag : {"<image", "<text"}) EXPECT_EQ(svg.find(tag), std::string::npos) << tag;
  const Scratch scratch;
  const std::string pdf = scratch.write("a.pdf", figureOf("grid=2x3", "", FigureFormat::pdf, "zh"));
  const Outcome text = runProgram({"pdftotext", pdf, "-"});
  if (text.status != 0) GTEST_SKIP() << "needs pdftotext";
  EXPECT_NE(text.out.find("个遗漏像素"), std::string::npos) << text.out;
  EXPECT_EQ(runProgram({"pdfinfo", pdf}).out.find("CreationDate"), std::string::npos);
}

TEST(Figure, EveryViewDrawsOddLaunches) {
  for (const char* launch : {"size=1x1", "block=33x32", "size=20000x1 block=256", "size=1x3000 block=1x7",
                             "block=2x2x2 grid=3x2x2 coords=stride", "pitch=16 guard=none",
                             "size=9x5x3 guard=none block=4x2x2", "size=1x1x300"}) {
    for (const char* width : {"", " width=4cm"}) {
      const std::string svg = figureOf(
          launch,
          std::string("view=coverage,input,output,memory,launch,code,host,compare,blank,mapping,hierarchy") + width,
          FigureFormat::svg);
      EXPECT_TRUE(svg.ends_with("</svg>\n")) << launch;
      EXPECT_EQ(svg.find("nan"), std::string::npos) << launch;
      EXPECT_LT(svg.size(), 4'000'000U) << launch;
    }
  }
}

TEST(Figure, BadOptionsNameTheirCause) {
  for (const auto& [flags, cause] : {std::pair{"view=covrage", "Did you mean \"coverage\"?"},
                                     {"width=8", "The units are"},
                                     {"width=nancm", "not a width"},
                                     {"region=1,2", "not a region"},
                                     {"region=50,0,2x2", "outside a view"},
                                     {"select=99,0", "The map ends at (11, 5)"},
                                     {"dpi=0", "--dpi"},
                                     {"width=100cm dpi=1200", "would be"}}) {
    try {
      figureOf("", flags, FigureFormat::png);
      ADD_FAILURE() << flags;
    } catch (const BadInput& failure) {
      EXPECT_NE(std::string(failure.what()).find(cause), std::string::npos) << failure.what();
    }
  }
}

}  // namespace
}  // namespace gridlens::test
