#include "app/base/files.h"
#include "app/base/text.h"
#include "app/checks/analysis.h"
#include "app/model/kernel/suspects.h"
#include "tests/kernel/support.h"

namespace gridlens::test {
namespace {

Trace launchEntry(const char* file, const std::string& entry, const std::string& flags) {
  return launch(sourceFolder() / "tests/kernel/cases" / file, "--entry " + entry + " " + flags);
}

Trace launchShaped(const char* file, const std::string& entry, const std::string& flags = "") {
  return launchEntry(file, entry,
                     "--size 1024x1 --block 256 --grid 4 --shared 768 --output out --buffer in=1024,out=1024,work=1024 "
                     "--allow missed " +
                         flags);
}

TEST(Checks, RightKernelsGetNoFinding) {
  REQUIRE_NVCC();
  const auto program = launchShaped("right.cu", "treeReduction").kernel->program;
  ASSERT_GE(program->matching("").size(), 30U);
  for (const Signature* kernel : program->matching("")) {
    EXPECT_EQ(messagesOf(launchShaped("right.cu", kernel->name)), "") << kernel->name;
  }
}

TEST(Checks, EachMistakeIsNamedWithItsLinesAndItsRemedy) {
  REQUIRE_NVCC();
  struct Wanted {
    std::string kernel;
    FindingCode code;
    const char* says;
    Severity severity = Severity::fault;
  };
  using enum FindingCode;
  const Wanted mistakes[]{
      {"noBarrierAfterLoading", race, "Put __syncthreads() between lines 9 and 10"},
      {"noBarrierBeforeTheNextTile", race, "Put __syncthreads() after line 20, before the loop comes to line 18"},
      {"syncwarpAcrossWarps", race, "__syncthreads()"},
      {"barrierOfTheOtherWarps", race, "race for s"},
      {"wordOverNeighboursByte", race, "s[40]"},
      {"histogramWithoutAtomics", race, "atomicAdd"},
      {"stencilInPlace", race, "second buffer"},
      {"barrierIsNoGridBarrier", race, "two launches"},
      {"counterWithoutFence", race, "__threadfence()"},
      {"fenceOnlyForTheBlock", race, "work[1]"},
      {"twoLocksForOneSum", race, "work[2]"},
      {"clearedWhileOthersAdd", race, "a launch of its own"},
      {"allWriteOneValue", race, "the same value", Severity::warning},
      {"volatileWarp", race, "__syncwarp()", Severity::warning},
      {"volatileAcrossWarps", race, "__syncthreads()"},
      {"haloNeverLoaded", uninitialized, "reads s[256]"},
      {"binsNeverCleared", uninitialized, "updates bins[0]"},
      {"intoTheNextArray", outOfBounds, "first[256], but first has 256 elements"},
      {"intoTheArrayBefore", outOfBounds, "second[-1]"},
      {"barrierInEachBranch", barrierDivergence, "different barriers"},
      {"returnBeforeBarrier", barrierDivergence, "thread (246, 0) of block (3, 0) has left", Severity::warning}};
  for (const Wanted& mistake : mistakes) {
    SCOPED_TRACE(mistake.kernel);
    const Trace trace = launchShaped("wrong.cu", mistake.kernel);
    const std::vector<Finding> findings = analyse(trace).findings;
    ASSERT_FALSE(findings.empty());
    const Finding& first = findings.front();
    EXPECT_EQ(nameOf(first.code), nameOf(mistake.code));
    EXPECT_EQ(first.severity, mistake.severity);
    EXPECT_TRUE(holds(messagesOf(trace), mistake.says));
    EXPECT_EQ(messagesOf(trace).find("blockIdx"), std::string::npos);
    EXPECT_TRUE(first.firstRecord);
    std::set<int> marked;
    int number = 0;
    for (const std::string_view line : trace.kernel->source().lines()) {
      if (++number; line.ends_with("// " + mistake.kernel)) marked.insert(number);
    }
    const std::vector<int> lines = first.lines();
    EXPECT_EQ(std::set<int>(lines.begin(), lines.end()), marked);
  }
}

TEST(Checks, CanBeExcusedOrLeftOutButBoundsStay) {
  REQUIRE_NVCC();
  EXPECT_EQ(codesOf(launchShaped("wrong.cu", "noBarrierAfterLoading", "--check none")), "");
  EXPECT_EQ(codesOf(launchShaped("wrong.cu", "intoTheNextArray", "--check none")), "out_of_bounds");
  EXPECT_EQ(codesOf(launchShaped("wrong.cu", "haloNeverLoaded", "--allow uninitialized")), "");
  EXPECT_EQ(codesOf(launchShaped("wrong.cu", "histogramWithoutAtomics", "--allow duplicate")), "");
  EXPECT_EQ(codesOf(launchShaped("wrong.cu", "barrierIsNoGridBarrier", "--allow duplicate")), "race");
}

TEST(Checks, ARaceBetweenBlocksOnDifferentCoresIsFoundAndToldAlikeEachTime) {
  REQUIRE_NVCC();
  const auto message = [] {
    return messagesOf(launchEntry("wrong.cu", "barrierIsNoGridBarrier", "--size 65536x1 --block 256 --output out"));
  };
  const std::string first = message();
  EXPECT_TRUE(holds(first, "race for work"));
  EXPECT_EQ(message(), first);
}

TEST(Checks, TheBinsOfASmallHistogramCollide) {
  REQUIRE_NVCC();
  EXPECT_TRUE(holds(messagesOf(launchEntry("wrong.cu", "histogramWithoutAtomics",
                                           "--size 32x1 --block 32 --buffer out=256 --allow missed")),
                    "atomicAdd"));
}

std::string hintCodesOf(const Analysis& analysis) {
  std::vector<std::string> codes;
  codes.reserve(analysis.hints.size());
  for (const Finding& hint : analysis.hints) codes.push_back(nameOf(hint.code));
  return join(codes, " ");
}

TEST(Costs, PassesAreTheMostWordsAskedOfOneBank) {
  REQUIRE_NVCC();
  // Beside the loads from global memory, a conflict of two gains nothing.
  const std::tuple<std::string, int, Count, const char*> cases[]{{"char", 1, 1, ""},
                                                                 {"char", 8, 2, "uncoalesced"},
                                                                 {"float", 1, 1, ""},
                                                                 {"float", 2, 2, "uncoalesced"},
                                                                 {"float", 32, 32, "bank_conflict uncoalesced"},
                                                                 {"float", 33, 1, "uncoalesced"},
                                                                 {"double", 1, 2, ""},
                                                                 {"double", 2, 4, "uncoalesced"},
                                                                 {"float4", 1, 4, ""},
                                                                 {"float4", 3, 4, "uncoalesced"}};
  for (const auto& [type, step, passes, hints] : cases) {
    SCOPED_TRACE(type + " " + std::to_string(step));
    const Analysis analysis =
        analyse(launchEntry("costs.cu", "strided<" + type + ">",
                            "--size 32x1 --block 32 --buffer in=1056,out=32 --arg step=" + std::to_string(step)));
    EXPECT_TRUE(analysis.findings.empty());
    EXPECT_EQ(analysis.costs.value().loadRequests, 1);
    EXPECT_EQ(analysis.costs.value().loadPasses, passes);
    EXPECT_EQ(analysis.costs.value().storePasses, passes);
    EXPECT_EQ(hintCodesOf(analysis), hints);
  }
}

TEST(Costs, TheInterleavedReductionPartsItsWarpsAndTheSequentialOneHardlyDoes) {
  REQUIRE_NVCC();
  const std::string flags = "--size 256x1 --block 256 --buffer out=1";
  const Analysis interleaved = analyse(launchEntry("costs.cu", "reduce<true>", flags));
  const Analysis sequential = analyse(launchEntry("costs.cu", "reduce<false>", flags));
  // Five steps part all eight warps, then 4, 2 and 1; and one warp parts for thread 0.
  EXPECT_EQ(interleaved.costs.value().divergentBranches, 5 * 8 + 7 + 1);
  EXPECT_EQ(sequential.costs.value().divergentBranches, 5 + 1);
  EXPECT_EQ(hintCodesOf(interleaved), "divergent_branch");
  EXPECT_EQ(hintCodesOf(sequential), "");
}

TEST(Checks, TheCasesThatNeedThemHold) {
  REQUIRE_NVCC();
  const auto analysed = [](const char* file, const char* flags) {
    return analyse(launch(sourceFolder() / "tests/kernel/cases" / file, flags));
  };
  EXPECT_TRUE(analysed("named-barrier.cu", "--size 48x1 --block 48").findings.empty());
  // Its loop and its `if` share a line.
  EXPECT_EQ(hintCodesOf(analysed("reduce-interleaved.cu", "--size 1024x1 --block 256 --buffer out=4")),
            "divergent_branch");
}

TEST(Checks, TheMapKnowsEveryElementThatIsRacedForOrUndefined) {
  REQUIRE_NVCC();
  const Scratch folder;
  const Path file = folder.write("marks.cu", R"(__global__ void inPlace(int* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = i > 0 ? out[i - 1] + i : 0;
}
__global__ void halo(int* out, int n) {
  __shared__ int tile[9];
  tile[threadIdx.x + 1] = 1;
  __syncthreads();
  out[blockIdx.x * blockDim.x + threadIdx.x] = tile[threadIdx.x] + 1;
})");
  const Trace raced = launch(file, "--entry inPlace --size 800x1 --block 8");
  ASSERT_TRUE(Suspects(raced).raced);
  EXPECT_EQ(Suspects(raced).raced->count(0, 3200), 799 * 4);
  const Trace undefined = launch(file, "--entry halo --size 800x1 --block 8");
  ASSERT_TRUE(Suspects(undefined).undefined);
  EXPECT_EQ(Suspects(undefined).undefined->count(0, 3200), 100 * 4);
}

}  // namespace
}  // namespace gridlens::test
