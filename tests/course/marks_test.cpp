// What a lesson says of a launch or a program, where the first number at hand is the wrong one.

#include <gtest/gtest.h>

#include "app/course/checker.h"
#include "app/course/lesson_file.h"
#include "app/course/quantities.h"
#include "app/model/kernel/launch_occupancy.h"
#include "tests/course/launched.h"
#include "tests/support/run_gridlens.h"

namespace gridlens::test {
namespace {

Count quantityIn(const std::vector<Option>& options, const char* name, std::optional<Place> about = {}) {
  const Launched launched(sceneWith(options));
  return valuesAskedFor({{&quantityNamed(name)}, about}, launched.trace, launched.analysis).at(0);
}

TEST(Marks, OccupancyGoesByTheScenesSmAndSharedMemory) {
  EXPECT_EQ(quantityIn({{"block", "512"}}, "blocks-per-sm"), 4);
  EXPECT_EQ(quantityIn({{"block", "512"}, {"arch", "8.6"}}, "blocks-per-sm"), 3);
  EXPECT_EQ(quantityIn({{"block", "512"}, {"shared", "100000"}}, "blocks-per-sm"), 2);
  EXPECT_EQ(quantityIn({{"block", "100"}, {"arch", "threads=1000"}}, "empty-warp-slots"), 0);
}

TEST(Marks, ARefusedLaunchHasNoOccupancy) {
  for (const std::vector<Option>& options : {std::vector<Option>{{"block", "1x1x128"}},
                                             {{"block", "256"}, {"grid", "1x70000"}},
                                             {{"block", "16x16"}, {"grid", "floor"}}}) {
    const Trace trace = launchOnCpu(sceneWith(options));
    ASSERT_TRUE(trace.refusal);
    const Occupancy occupancy = occupancyOf(trace, {});
    EXPECT_EQ(occupancy.fraction, 0);
    EXPECT_TRUE(limitOf(trace, occupancy).english().ends_with(trace.refusal->why.english()));
    EXPECT_EQ(quantityIn(options, "blocks-per-sm"), 0);
  }
}

TEST(Marks, InAVolumeYStartsAgainInEachSlice) {
  const std::vector<Option> volume{{"size", "4x3x2"}, {"block", "4x2x2"}};
  EXPECT_EQ(quantityIn(volume, "y", ThreadPlace{{0, 0, 0}, {2, 1, 1}}), 1);
  EXPECT_EQ(quantityIn(volume, "y", ThreadPlace{{0, 1, 0}, {2, 1, 1}}), 3);
  EXPECT_EQ(quantityIn({{"size", "4x3x2"}, {"block", "4x3x1"}, {"grid", "1"}}, "mismatch-y"), 0);

  const Trace trace = launchOnCpu(sceneWith(volume));
  const MapCell clicked = findCell(trace, ThreadPlace{{0, 0, 0}, {2, 1, 1}}).value();
  EXPECT_EQ(checkClick({Place(Point{2, 1})}, clicked, trace).hint.english(),
            "You picked thread (2, 1, 1) of block (0, 0), at (2, 1, 1). Its z is 0 * 2 + 1 = 1, and you need 0.");
  EXPECT_EQ(checkClick({Place(IndexPlace{0})}, clicked, trace).hint.english(),
            "Pixel (2, 1, 1) has index (1 * 3 + 1) * 4 + 2 = 18.");
  const Trace wide = launchOnCpu(sceneWith({{"size", "3x2x2"}, {"block", "4x2x2"}}));
  EXPECT_TRUE(checkClick({CellKind::idleRight}, findCell(wide, ThreadPlace{{0, 0, 0}, {3, 1, 1}}).value(), wide).right);
}

TEST(Marks, AKernelsTraceInAVolumeHasYAndZ) {
  const Outcome trace = runGridlens({"trace", "--engine", "cpu", "--kernel", utf8(sceneBehindRuns().codeFile()),
                                     "--block", "24", "--grid", "1", "--size", "4x3x2"});
  EXPECT_NE(trace.out.find(",performed,z\n"), std::string::npos) << trace.err;
  EXPECT_NE(trace.out.find(",18,2,1,18,valid,v,store,4,1,1,1\n"), std::string::npos) << trace.out;
}

TEST(Marks, AStoredRunBlamesTheHostsWrongLines) {
  const auto wrongLines = [](const char* program, std::vector<std::string> macros) {
    CompileOptions options;
    options.macros = std::move(macros);
    return storedRun(storedProgram(program), options).wrongLines;
  };
  using Lines = std::set<int>;
  EXPECT_EQ(wrongLines("copies.cu", {}), Lines());
  EXPECT_EQ(wrongLines("copies.cu", {"ALLOCATE=2"}), Lines{8});
  EXPECT_EQ(wrongLines("copies.cu", {"ARGUMENT=2"}), Lines{10});
  EXPECT_EQ(wrongLines("copies.cu", {"BACK=2"}), Lines{11});
  EXPECT_EQ(wrongLines("copies.cu", {"ARGUMENT=2", "BACK=2"}), Lines{10}) << "the failed launch hides the short copy";
  EXPECT_EQ(wrongLines("copies.cu", {"ALLOCATE=2", "ARGUMENT=2", "BACK=3"}), (Lines{8, 10, 11}));
  EXPECT_EQ(wrongLines("managed.cu", {}), Lines{10});
  EXPECT_EQ(wrongLines("managed.cu", {"WAIT=2"}), Lines());
}

TEST(Marks, HostMistakesSayWhatDependsOnTheSystem) {
  const Lesson lesson = findLesson("host-mistakes");
  for (const Language& language : Language::all()) {
    EXPECT_NE(lesson.steps.at(2).explanation.in(language).find("HMM"), std::string::npos);
    EXPECT_NE(lesson.steps.at(3).explanation.in(language).find("Windows"), std::string::npos);
  }
}

}  // namespace
}  // namespace gridlens::test
