#include <nlohmann/json.hpp>

#include "app/base/files.h"
#include "app/base/text.h"
#include "app/course/lesson_file.h"
#include "app/io/link.h"
#include "app/io/scene_file.h"
#include "tests/kernel/support.h"

namespace gridlens::test {
namespace {

class Published : public testing::Test {
 protected:
  Outcome inFolder(const std::string& arguments) const {
    return runScript("cd " + shellQuoted(utf8(folder.path())) + " && \"$0\" " + arguments);
  }

  // Whatever part of the toolkit it starts leaves a mark.
  Outcome withoutToolkit(const std::string& arguments) const {
    for (const char* tool : {"nvcc", "ptxas"})
      permissions(folder.write(tool, "#!/bin/sh\n: >" + shellQuoted(utf8(folder / "ran"))),
                  std::filesystem::perms::all);
    Outcome outcome =
        runScript("cd " + shellQuoted(utf8(folder.path())) + " && GRIDLENS_NVCC=nvcc \"$0\" " + arguments);
    EXPECT_FALSE(exists(folder / "ran"));
    return outcome;
  }

  static nlohmann::json reportOf(const Outcome& outcome) {
    nlohmann::json report = nlohmann::json::parse(outcome.out, nullptr, false);
    EXPECT_TRUE(report.is_object()) << outcome.err;
    return report;
  }

  std::string changedCopy(const std::function<void(nlohmann::json&)>& change) const {
    nlohmann::json content = nlohmann::json::parse(readTextFile(kept));
    change(content);
    folder.write("changed.gridlens", content.dump());
    const Outcome outcome = withoutToolkit("report changed.gridlens");
    EXPECT_EQ(outcome.status, 2);
    return outcome.err;
  }

  Scratch folder;
  const Path kept = sourceFolder() / "tests/kernel/published/format-1.gridlens";
};

TEST_F(Published, AKernelAnswersAsItsSourceDidWithNoToolkit) {
  REQUIRE_NVCC();
  create_directories(folder / "own/include");
  folder.write("own/include/pick.h", "template <class T> __device__ T pick(T v) { return v > LEVEL ? 255 : 0; }\n");
  folder.write("own/a.ppm", "P3 3 2 255  9 200 3  250 250 0  1 2 3  255 255 255  90 90 200  0 255 0");
  for (const auto& [name, bound] : {std::pair{"own/mine.cu", "<="}, {"own/right.cu", "<"}}) {
    folder.write(
        name,
        std::string(
            "#include <pick.h>\ntemplate <class T> __global__ void cut(const T* in, T* out, int width, int height) {\n"
            "  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;\n  if (x ") +
            bound + " width && y < height) out[y * width + x] = pick(in[y * width + x]);\n}\n");
  }
  const std::string flags =
      "own/mine.cu --reference own/right.cu -I own/include -D LEVEL=99 --entry 'cut<unsigned char>' --image own/a.ppm";
  const Outcome exported = inFolder("export " + flags + " -o one.gridlens");
  ASSERT_EQ(exported.status, 0) << exported.err;
  EXPECT_FALSE(holds(readTextFile(folder / "one.gridlens"), utf8(folder.path().filename())));
  EXPECT_TRUE(holds(readTextFile(folder / "one.gridlens"), "if (x <= width"));
  EXPECT_FALSE(holds(readTextFile(folder / "one.gridlens"), "if (x < width"));
  std::map<std::string, nlohmann::json> before;
  for (const std::string sliders : {"", " --block 3x2"})
    before[sliders] = reportOf(inFolder("report --engine cpu --json " + flags + sliders));
  remove_all(folder / "own");
  for (const auto& [sliders, report] : before) {
    EXPECT_EQ(reportOf(withoutToolkit("report --engine cpu --json one.gridlens" + sliders)), report) << sliders;
  }
  EXPECT_NE(before[""]["findings"], before[" --block 3x2"]["findings"]);
}

TEST_F(Published, ALessonTakesItsKernelsAndImagesAlong) {
  REQUIRE_NVCC();
  create_directories(folder / "own");
  folder.write("own/a.pgm", "P2 2 1 255 7 200");
  folder.write("own/fill.cu",
               "__global__ void fill(int* out, int n) { if (threadIdx.x < n - SHORT) out[threadIdx.x] = 1; }");
  folder.write("own/week.toml",
               "[[step]]\ntext = { en = 'One', zh = '一' }\nscene = { kernel = 'fill.cu', size = '8x1', block = 8, "
               "define-macro = 'SHORT=0' }\n"
               "[[step]]\n[step.Scene]\nkernel = 'fill.cu'\nsize = '8x1'\nblock = 8\ndefine-macro = 'SHORT=1'\n"
               "[[step]]\nscene = { image = 'a.pgm' }\n[[step]]\ntext = 'Four'\n");
  ASSERT_EQ(inFolder("export own/week.toml -o one.gridlens").err, "");
  remove_all(folder / "own");
  const Lesson lesson = loadLesson(folder / "one.gridlens");
  ASSERT_EQ(lesson.steps.size(), 4U);
  EXPECT_EQ(lesson.title.in(Language::english()), "week");
  EXPECT_EQ(lesson.steps[0].text.byLanguage.at("zh"), "一");
  EXPECT_EQ(codesOf(launch(lesson.steps[0].scene)), "");
  EXPECT_EQ(codesOf(launch(lesson.steps[1].scene)), "missed");
  EXPECT_EQ(lesson.steps[2].scene.input.image->pixels, (std::vector<std::uint8_t>{7, 200}));
}

TEST_F(Published, Format1KeepsOpeningHoweverItWasSaved) {
  const std::string text = readTextFile(kept);
  std::string utf16 = "\xFF\xFE";
  for (const char letter : text) utf16.append({letter, '\0'});
  for (const Path& file :
       {folder.write("a.gridlens", text), folder.write("B (1).GRIDLENS.txt", "\xEF\xBB\xBF" + text),
        folder.write("图.gridlens.json", replaceAll(text, "\n", "\r\n")), folder.write("c.gridlens", utf16)}) {
    const Scene scene = loadScene(file);
    const Trace trace = launch(scene);
    EXPECT_EQ(codesOf(trace), "missed");
    EXPECT_EQ(valueOf(trace, "out", 1), 255);
    EXPECT_EQ(trace.kernel->signature->parameters.at(2).name, "width");
    EXPECT_GT(trace.kernel->signature->registers, 0);
    saveScene(scene, folder / "again.toml");
    EXPECT_EQ(loadScene(folder / "again.toml"), scene);
    Scene moved = scene;
    moved.setGrid(GridRule::ceil);
    EXPECT_EQ(codesOf(launch(moved)), "");
    EXPECT_EQ(linkTo(moved), (Link{.file = utf8(file.filename()), .options = {{"grid", "ceil"}}}));
  }
}

TEST_F(Published, ItNamesNothingOutsideItself) {
  folder.write("a.pgm", "P2 1 1 255 7");
  folder.write("a.cu", "__global__ void a() {}");
  for (const std::string& line :
       std::vector<std::string>{"image = '../a.pgm'", "image = '" + utf8(folder / "a.pgm") + "'", "kernel = '..\\a.cu'",
                                "kernel = 'a.cu'", "kernel = 'examples:/blur.cu'", "include-path = '/'"})
    EXPECT_TRUE(holds(changedCopy([&](nlohmann::json& file) { file["document"] = line; }), "does not hold")) << line;
  EXPECT_TRUE(
      holds(changedCopy([](nlohmann::json& file) { file["document"] = "kernel = 'threshold.cu'\nstd = 'c++17'"; }),
            "compiled already"));
}

TEST_F(Published, DamageIsNamed) {
  EXPECT_TRUE(holds(changedCopy([](nlohmann::json& file) { file["format"] = 2; }), "Use a newer gridlens"));
  EXPECT_TRUE(
      holds(changedCopy([](nlohmann::json& file) { file["kernels"]["threshold.cu"].erase("ptx"); }), "damaged (ptx)"));
  EXPECT_TRUE(holds(changedCopy([](nlohmann::json& file) { file["images"]["a.png"] = "zz"; }), "damaged (images)"));
  for (const std::string& text : {readTextFile(kept).substr(0, 900), std::string("<!DOCTYPE html>"), std::string()}) {
    folder.write("cut.gridlens", text);
    EXPECT_TRUE(holds(inFolder("report cut.gridlens").err, "not a published file, or it is cut off"));
  }
}

TEST_F(Published, TheCommandLineTakesALink) {
  EXPECT_EQ(inFolder("trace 'https://example.edu/g/#size=5x2&grid=floor' --block 2x2").out,
            inFolder("trace --size 5x2 --grid floor --block 2x2").out);
  EXPECT_EQ(inFolder("report '#size=5x2&grid=floor'").status, 1);
  EXPECT_TRUE(holds(inFolder("report '#file=week3/a.gridlens'").err, "download that file"));
  EXPECT_TRUE(holds(inFolder("report '#lesson=round-up&step=99'").err, "no step 99"));
  EXPECT_TRUE(holds(inFolder("report '#lesson=a.toml'").err, "is not one of"));
}

}  // namespace
}  // namespace gridlens::test
