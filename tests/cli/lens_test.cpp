#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "tests/support/run_gridlens.h"

namespace gridlens::test {
namespace {

using nlohmann::json;

json lensesOf(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"report", "--json", "--engine", "cpu"});
  const Outcome outcome = runGridlens(arguments);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return json::parse(outcome.out).value("lenses", json());
}

TEST(Lenses, AreOffUnlessAskedFor) { EXPECT_TRUE(lensesOf({}).is_null()); }

TEST(Lenses, GiveWarpsAndSectorsAsAModel) {
  EXPECT_EQ(lensesOf({"--size", "64x8", "--block", "4x2", "--lens", "Warps, sectors"}), json::parse(R"({
    "warps": {"source": "model", "per_block": 1, "wasted_lanes_per_block": 24},
    "sectors": {"source": "model", "per_request": 2.0, "bytes_used": 512, "bytes_moved": 4096}})"));
}

TEST(Lenses, ARefusedLaunchHasAnOccupancyOfZero) {
  const Outcome outcome =
      runGridlens({"report", "--json", "--engine", "cpu", "--block", "2x2x128", "--lens", "occupancy"});
  EXPECT_EQ(json::parse(outcome.out)["lenses"]["occupancy"]["fraction"], 0);
}

TEST(Lenses, OccupancyTakesAnArchitectureRegistersAndSharedMemory) {
  const json volta = lensesOf({"--block", "320", "--lens", "occupancy", "--arch", "7.0", "--registers", "37"});
  EXPECT_EQ(volta["occupancy"]["fraction"], 0.625);
  EXPECT_EQ(volta["occupancy"]["limited_by"], json({"registers"}));
  const json madeUp = lensesOf({"--lens", "occupancy", "--arch", "threads=1536,shared=1000", "--shared", "300"});
  EXPECT_EQ(madeUp["occupancy"]["blocks"], 3);
}

TEST(Lenses, TheCpuEngineInventsNoScheduleAndNoTimes) {
  const json lenses = lensesOf({"--lens", "schedule,measure"});
  for (const char* lens : {"schedule", "measure"}) {
    EXPECT_TRUE(lenses[lens]["source"].is_null());
    EXPECT_NE(lenses[lens].value("why", "").find("needs a GPU"), std::string::npos);
  }
}

TEST(Lenses, RecordingsAreLabelledAsSuch) {
  const json lenses = lensesOf({"--lens", "schedule,measure", "--recorded"});
  EXPECT_EQ(lenses["schedule"]["source"], "recorded");
  EXPECT_EQ(lenses["measure"]["source"], "recorded");
  const Outcome text = runGridlens({"report", "--lens", "measure", "--recorded", "--lang", "en"});
  EXPECT_NE(text.out.find("Measure (recorded earlier on NVIDIA"), std::string::npos) << text.out;
}

TEST(Lenses, BadOptionsAreRefusedByName) {
  for (const auto& [flag, value, cause] : {std::tuple("--lens", "warp", "warps"),
                                           {"--arch", "3.5", "7.0"},
                                           {"--registers", "256", "--registers"},
                                           {"--shared", "lots", "--shared"}}) {
    const Outcome outcome = runGridlens({"report", flag, value});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_EQ(outcome.out, "");
    EXPECT_NE(outcome.err.find(cause), std::string::npos) << outcome.err;
  }
}

}  // namespace
}  // namespace gridlens::test
