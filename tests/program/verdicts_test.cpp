#include "tests/program/support.h"

namespace gridlens::test {
namespace {

struct Scenario {
  std::string name;
  std::string codes;
  std::string mark;  // the comment on a line that the first finding names
  std::string words;
};

class Verdicts : public Programs {
 protected:
  void expectAll(const char* program, const std::vector<Scenario>& scenarios, std::vector<std::string> words = {}) {
    const std::string source = readTextFile(file(program));
    words.insert(words.end(), {"--", ""});
    for (const auto& [name, codes, mark, said] : scenarios) {
      SCOPED_TRACE(words.back() = name);
      const Ran ran = run(file(program), words);
      EXPECT_EQ(ran.codes(), codes) << ran.err;
      EXPECT_EQ(ran.status, codes.starts_with("fault") ? 1 : 0);
      EXPECT_HOLDS(ran.out + ran.err, said);
      if (mark.empty() || ran.codes() != codes) continue;
      const std::vector<std::int64_t> lines = ran.json["findings"][0]["lines"];
      const auto marked = std::ranges::count(source.substr(0, source.find("// " + mark + "\n")), '\n') + 1;
      EXPECT_EQ(std::ranges::count(lines, marked), 1) << ran.err;
    }
  }
};

TEST_F(Verdicts, EachCaseGetsItsAnswer) {
  const std::string cases = readTextFile(file("verdicts/cases.jsonl"));
  for (const std::string_view line : split(trim(cases), '\n')) {
    SCOPED_TRACE(line);
    const auto expected = nlohmann::json::parse(line);
    const Ran ran = run(file("verdicts") / expected["program"].get<std::string>(),
                        expected.value("args", std::vector<std::string>()));
    const std::vector<std::string> faults = expected["faults"];
    EXPECT_EQ(ran.status, faults.empty() ? 0 : 1) << ran.err;
    if (faults.empty()) {
      EXPECT_EQ(ran.out, expected["prints"].get<std::string>());
    } else {
      EXPECT_TRUE(ran.codes().starts_with("fault " + faults[0])) << ran.err;
    }
  }
}

TEST_F(Verdicts, UndefinedValuesAreFollowedToWhereTheyMatter) {
  expectAll("values.cu",
            {
                {"unset-sum", "fault uninitialized", "unset-sum", "A variable is used before it is set"},
                {"unset-best", "fault uninitialized", "unset-best", "decides a branch"},
                {"unset-argument", "fault uninitialized", "unset-argument"},
                {"set-later"},
                {"stored", "warning uninitialized", "twice", "goes into out[0]"},
                {"fetched", "fault uninitialized", "twice", "it reaches the host, in element 0 of out"},
                {"passed-on", "fault uninitialized", "twice", "in element 0 of filled"},
                {"copied-on", "fault uninitialized", "twice", "in element 8 of filled"},
                {"overwritten", "warning uninitialized", "twice"},
                {"left-behind", "warning uninitialized", "twice", "out[32]"},
                {"only-copied", "warning uninitialized", "copy", "is copied to out[0]"},
                {"library-branch", "warning uninitialized", "wave"},
                {"times-zero", "warning uninitialized", "scale", "0 times NaN"},
                {"address", "fault uninitialized", "gather", "decides an address"},
                {"branch", "fault uninitialized", "branch", "decides a branch"},
                {"print", "fault uninitialized", "print", "is printed"},
                {"late-block", "fault uninitialized", "late-block", "block (2500, 0)"},
                {"dropped"},
                {"padding"},
                {"shuffle", "fault inactive_lane", "shuffle", "reads lane 21"},
                {"shuffle-tested"},
                {"local-overrun", "fault out_of_bounds", "local-overrun", "outside its local array"},
                {"local-inside"},
                {"members", "", "", "members 37\n"},
                {"passed-overrun", "fault out_of_bounds", "passed", "first[64], but first has 64 elements"},
                {"passed-inside"},
                {"loaded-overrun", "fault out_of_bounds", "loaded", "second[-1], but second has 32 elements"},
                {"loaded-inside", "", "", "ok 10 11\n"},
                {"no-wait", "fault missing_sync", "staged", "before its asynchronous copy"},
                {"short-wait", "fault missing_sync", "staged"},
                {"wait"},
                {"divide", "warning division_by_zero", "divide", "thread (5, 0)"},
                {"divide-safely"},
                {"two-names", "warning shared_alias", "two-names", "keys and values are the same memory"},
                {"two-names-apart"},
                {"print-size", "warning printf_format", "print-size", "does not know %zu"},
                {"print-long", "warning printf_format", "print-long", "%d is given a 64-bit value"},
                {"print-few", "warning printf_format", "print-few", "Nothing is passed for %d"},
                {"print-well", "", "", "0  0.00 3 text c 1.5   7 9\n"},
                {"two-races", "fault race, fault race", "", "Threads race for late"},
                {"together", "fault race", "together"},
                {"together-waiting"},
                {"short-grid", "fault missed", "short-grid", "leaves out 2 elements of filled"},
                {"short-grid-unread", "warning missed"},
                {"short-grid-unfilled", "fault missed, fault uninitialized"},
                {"halo"},
                {"bit-fields"},
                {"few-results"},
            },
            {"-arch=sm_80"});
  EXPECT_TRUE(run(file("values.cu"), {"-arch=sm_80", "--", "border"}).json["hints"].empty());
}

TEST_F(Verdicts, WorkIsUnfinishedUntilSomethingHasWaitedForIt) {
  expectAll("order.cu", {
                            {"two-streams", "fault stream_race", "two-streams"},
                            {"same-value", "warning stream_race", "same-value"},
                            {"halves"},
                            {"legacy"},
                            {"default"},
                            {"joined"},
                            {"non-blocking", "fault stream_race", "non-blocking", "A non-blocking stream"},
                            {"per-thread", "fault stream_race", "per-thread"},
                            {"refill", "fault missing_sync", "refill"},
                            {"change-input", "fault missing_sync", "change-input"},
                            {"busy-before", "fault missing_sync", "busy"},
                            {"busy-again", "fault missing_sync", "busy"},
                            {"busy-waited", "", "", "1\n"},
                            {"small-copy", "fault missing_sync", "small"},
                            {"small-symbol", "fault missing_sync", "small"},
                            {"function", "fault missing_sync", "function"},
                            {"function-awaited", "", "", "1\n"},
                            {"pinned-memset", "", "", "0\n"},
                            {"fwrite", "fault missing_sync", "fwrite"},
                            {"poll", "", "", "1\n"},
                            {"wait-for-host"},
                            {"wait-for-stream"},
                            {"wait-for-later", "fault deadlock", "wait-for-later", "poll a"},
                            {"deep"},
                            {"reset", "warning api_error", "", "gone\n"},
                            {"leak", "warning leak", "leak", "5 allocations"},
                            {"past-managed", "fault host_crash", "past-managed", "reaches outside managed"},
                            {"abort", "fault host_crash", "abort"},
                            {"throw", "fault host_crash", "throw"},
                        });
  const Outcome blocking =
      runScript("CUDA_LAUNCH_BLOCKING=1 \"$0\" run " + shellQuoted(file("order.cu")) + " -- change-input");
  EXPECT_EQ(blocking.status, 0) << blocking.err;
}

TEST_F(Verdicts, TheDefaultStreamCanBeEachThreadsOwn) {
  expectAll("order.cu", {{"default", "fault stream_race", "default"}, {"halves"}}, {"--default-stream", "per-thread"});
}

TEST_F(Verdicts, AFaultInAHeaderNamesItAndItsLaunch) {
  folder.write("put.cuh", "__device__ void put(int* out, int i) {\n  out[i] = i;\n}\n");
  folder.write("main.cu", R"(#include "put.cuh"
__global__ void fill(int* out) { put(out, threadIdx.x); }
int main() {
  int* out;
  cudaMalloc(&out, 8 * sizeof(int));
  for (int threads : {8, 9}) fill<<<1, threads>>>(out);
}
)");
  const auto finding = run(folder / "main.cu").json["findings"].at(0);
  EXPECT_EQ(finding["launch"], 2);
  EXPECT_EQ(finding["places"].at(0), nlohmann::json({{"file", "put.cuh"}, {"line", 2}}));
  EXPECT_EQ(finding["places"].at(1), nlohmann::json({{"file", "main.cu"}, {"line", 2}}));
}

TEST_F(Verdicts, AProgramThatSendsWhatKernelMakesUpGetsTheSameFindings) {
  const std::string host = R"(
int main() {
  float *in, *out;
  cudaMallocManaged(&in, 100 * sizeof(float));
  cudaMallocManaged(&out, 100 * sizeof(float));
  for (int i = 0; i < 100; ++i) in[i] = i;
  step<<<GRID, 32>>>(in, out, 100);
  cudaDeviceSynchronize();
})";
  const std::vector<std::array<std::string, 3>> kernels{
      {"if (i < n) out[i] = in[i];", "4", ""},
      {"if (i < n) out[i] = in[i];", "3", "fault missed"},
      {"out[i] = in[i];", "4", "fault out_of_bounds"},
      {"__shared__ float s[32]; s[threadIdx.x] = i; if (i < n) out[i] = s[31 - threadIdx.x];", "4", "fault race"},
      {"float sum; for (int k = 0; k < n; ++k) sum += in[k]; if (i < n) out[i] = sum;", "4", "fault uninitialized"}};
  for (const auto& [body, grid, codes] : kernels) {
    SCOPED_TRACE(body);
    const Path source = folder.write("step.cu",
                                     "__global__ void step(const float* in, float* out, int n) {\n"
                                     "  const int i = blockIdx.x * blockDim.x + threadIdx.x;\n  " +
                                         body + "\n}" + replaceAll(host, "GRID", grid));
    Ran alone{runGridlens({"report", "--json", "--engine", "cpu", "--kernel", utf8(source), "--size", "100x1",
                           "--block", "32", "--grid", grid})};
    alone.json = nlohmann::json::parse(alone.out);
    EXPECT_EQ(alone.codes(), codes) << alone.out;
    EXPECT_EQ(run(source).codes(), codes);
  }
}

}  // namespace
}  // namespace gridlens::test
