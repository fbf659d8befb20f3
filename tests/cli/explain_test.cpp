// Each example of assets/codes.toml has its code when it is wrong, and no finding once it is mended.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "app/base/assets.h"
#include "app/base/files.h"
#include "app/base/text.h"
#include "app/compile/nvcc.h"
#include "app/io/toml_file.h"
#include "app/model/check_table.h"
#include "tests/support/run_gridlens.h"

namespace gridlens::test {
namespace {

const toml::table& entries() {
  static const toml::table all = parseToml(asset("codes.toml"), "codes.toml");
  return all;
}

std::string keyOf(FindingCode code, const char* key) { return entries()[nameOf(code)][key].value_or(""); }

std::vector<FindingCode> codesRunAs(const std::string& way) {
  std::vector<FindingCode> codes;
  for (const FindingCode code : allOf<FindingCode>()) {
    std::string its = "run";
    for (const char* other : {"kernel", "exercise", "command"}) its = entries()[nameOf(code)][other] ? other : its;
    if (its == way) codes.push_back(code);
  }
  return codes;
}

std::string formOf(FindingCode code, bool isMended) {
  const std::string example = keyOf(code, "example");
  std::string text;
  for (const std::string_view line : split(example, '\n')) {
    if (!line.empty() && line[0] != (isMended ? '-' : '+')) text.append(line.substr(1)) += '\n';
  }
  return text;
}

// Its argument names the example to run, so that nvcc is needed only once.
std::string programOf(const std::vector<FindingCode>& codes, bool isMended) {
  std::string text = "#include <cassert>\n#include <cstdio>\n#include <cstring>\n";
  std::string calls;
  for (const FindingCode code : codes) {
    text += fmt::format(
        "namespace of_{} {{\n{}}}}}\n", nameOf(code),
        replaceAll(formOf(code, isMended), "// in main", "void run(int* in, int* out, int* host, int n) {"));
    calls += fmt::format("  if (!strcmp(argv[1], \"{0}\")) of_{0}::run(in, out, host, n);\n", nameOf(code));
  }
  return text + R"(int main(int, char** argv) {
  int n = 100, numbers[100], host[100] = {}, *in, *out;
  for (int i = 0; i < n; i++) numbers[i] = i;
  cudaMalloc(&in, sizeof(numbers));
  cudaMalloc(&out, sizeof(numbers));
  cudaMemcpy(in, numbers, sizeof(numbers), cudaMemcpyHostToDevice);
)" + calls +
         "  cudaDeviceSynchronize();\n}\n";
}

class Examples : public testing::Test {
 protected:
  void SetUp() override {
    if (findNvcc().empty()) GTEST_SKIP() << "There is no nvcc";
  }

  void expectPair(FindingCode code, const std::string& wrong, const std::string& mended) const {
    const auto printedBy = [&](const std::string& arguments) {
      const Outcome outcome = runScript("cd " + shellQuoted(folder.path()) + " && \"$0\" " + arguments);
      return std::pair(outcome.status, outcome.out + outcome.err);
    };
    const std::string found = printedBy(wrong).second;
    EXPECT_NE(found.find("gridlens explain " + nameOf(code) + "\n"), std::string::npos) << nameOf(code) << "\n"
                                                                                        << found;
    const auto [status, clean] = printedBy(mended);
    EXPECT_EQ(status, 0) << nameOf(code) << "\n" << clean;
    EXPECT_EQ(clean.find("gridlens explain"), std::string::npos) << nameOf(code) << "\n" << clean;
  }

  void expectKernel(FindingCode code) const {
    folder.write("wrong.cu", formOf(code, false));
    folder.write("mended.cu", formOf(code, true));
    expectPair(code, "report --kernel wrong.cu " + keyOf(code, "kernel"),
               "report --kernel mended.cu " + keyOf(code, "kernel"));
  }

  Scratch folder;
};

TEST_F(Examples, OfWholePrograms) {
  const std::vector<FindingCode> codes = codesRunAs("run");
  folder.write("wrong.cu", programOf(codes, false));
  folder.write("mended.cu", programOf(codes, true));
  for (const FindingCode code : codes) {
    const std::string rest = keyOf(code, "run") + " -- " + nameOf(code);
    expectPair(code, "run wrong.cu " + rest, "run mended.cu -- " + nameOf(code));
  }
}

TEST_F(Examples, OfExercises) {
  const std::vector<FindingCode> codes = codesRunAs("exercise");
  folder.write("wrong.cu", programOf(codes, false));
  folder.write("mended.cu", programOf(codes, true));
  folder.write("task.cu", "#ifdef SOLUTION\n" + programOf(codes, true) + "#endif\n");
  for (const FindingCode code : codes) {
    folder.write("a.toml", fmt::format("[[step]]\nexercise = 'task.cu'\ncases = '{}'\n{}", nameOf(code),
                                       keyOf(code, "exercise")));
    expectPair(code, "exercise --lesson a.toml --step 1 wrong.cu", "exercise --lesson a.toml --step 1 mended.cu");
  }
}

TEST_F(Examples, OfKernelsAndCommands) {
  for (const FindingCode code : codesRunAs("kernel")) {
    if (code != FindingCode::gpuDiffers) expectKernel(code);
  }
  for (const FindingCode code : codesRunAs("command"))
    expectPair(code, replaceAll(formOf(code, false), "gridlens ", ""), replaceAll(formOf(code, true), "gridlens ", ""));
}

TEST_F(Examples, OfTheGpu) {
  if (runGridlens({"report", "--engine", "cuda"}).status != 0) GTEST_SKIP() << "There is no GPU";
  expectKernel(FindingCode::gpuDiffers);
}

TEST(Explain, HasEveryCodeInBothLanguagesAndInTheManual) {
  EXPECT_EQ(entries().size(), allOf<FindingCode>().size());
  for (const FindingCode code : allOf<FindingCode>()) EXPECT_NE(keyOf(code, "zh"), "") << nameOf(code);
  EXPECT_NE(runGridlens({"explain", "race", "--lang", "zh"}).out.find(keyOf(FindingCode::race, "zh")),
            std::string::npos);
  EXPECT_EQ(runGridlens({"explain", "rase"}).status, 2);
  EXPECT_TRUE(runGridlens({"explain", "--page"}).out == readTextFile(sourceFolder() / "docs/codes.md"))
      << "Run: gridlens explain --page > docs/codes.md";
}

}  // namespace
}  // namespace gridlens::test
