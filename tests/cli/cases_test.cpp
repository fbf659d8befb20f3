#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "app/base/files.h"
#include "tests/support/run_gridlens.h"
#include "tests/support/scenes.h"

namespace gridlens::test {
namespace {

using Json = nlohmann::json;
using Arguments = std::vector<std::string>;

Arguments operator+(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

void expectCases(const std::string& engine) {
  const std::string cases = readTextFile(sourceFolder() / "tests/cli/launches.jsonl");
  int checked = 0;
  for (const std::string_view line : split(trim(cases), '\n')) {
    const Json wanted = Json::parse(line);
    SCOPED_TRACE(wanted["args"].dump());
    const Arguments command = Arguments{"report", "--json", "--engine", engine} + wanted["args"].get<Arguments>();
    const Outcome outcome = runGridlens(command);
    ASSERT_EQ(outcome.status, wanted["exit"].get<int>()) << outcome.err;
    const Json report = Json::parse(outcome.out);
    EXPECT_EQ(report["engine"], engine);
    for (const auto& [key, value] : wanted["expect"].items()) EXPECT_EQ(report.at(key), value) << key;
    if (outcome.status == 1) {
      // On the CPU, since starting CUDA takes longer than all the rest.
      const Arguments fix = report["findings"].at(0)["fix_args"].get<Arguments>();
      EXPECT_EQ(runGridlens(command + fix + Arguments{"--engine", "cpu"}).status, 0);
    }
    ++checked;
  }
  EXPECT_GT(checked, 100);
}

TEST(Cases, HoldOnTheCpu) { expectCases("cpu"); }

TEST(Cases, HoldOnTheGpu) {
  GRIDLENS_NEEDS_GPU();
  expectCases("cuda");
}

TEST(Json, EveryFindingCarriesTheFixOrNull) {
  const Json mended = Json::parse(runGridlens({"report", "--json", "--index", "block-width"}).out);
  ASSERT_EQ(mended["findings"].size(), 3U);
  for (const Json& finding : mended["findings"]) {
    EXPECT_EQ(finding["fix_args"], Json({"--index", "row-major"}));
    EXPECT_EQ(finding["fix"], "Use index = y * width + x.");
  }
  const Json hopeless = Json::parse(runGridlens({"report", "--json", "--size", "99999x99999", "--block", "64x64"}).out);
  EXPECT_EQ(hopeless["findings"][0]["code"], "launch_refused");
  EXPECT_TRUE(hopeless["findings"][0]["fix"].is_null() && hopeless["findings"][0]["fix_args"].is_null());
}

TEST(Json, OnlyMessagesAreTranslated) {
  Json english = Json::parse(runGridlens({"report", "--json", "--grid", "floor"}).out);
  Json chinese = Json::parse(runGridlens({"report", "--json", "--grid", "floor", "--lang", "zh"}).out);
  for (const char* key : {"message", "fix"}) {
    EXPECT_NE(english["findings"][0][key], chinese["findings"][0][key]);
    chinese["findings"][0][key] = english["findings"][0][key];
  }
  EXPECT_EQ(english, chinese);
}

}  // namespace
}  // namespace gridlens::test
