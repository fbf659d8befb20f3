#include <gtest/gtest.h>

#include "app/base/files.h"
#include "app/base/text.h"
#include "app/ui/toolkit/window_wording.h"
#include "tests/support/scratch.h"

namespace gridlens::test {
namespace {

TEST(WindowWording, ReplacesOnlyMessagesThatExistAndNamesNoFlag) {
  const Language& chinese = *Language::find("zh");
  const Language::Table& reworded = windowWording(Language::english()).table;
  ASSERT_FALSE(reworded.empty());
  for (const auto& [pattern, instead] : reworded) {
    EXPECT_TRUE(chinese.table.contains(pattern)) << "no longer a message: " << pattern;
    EXPECT_EQ(instead.find("--"), std::string::npos) << instead;
    EXPECT_EQ(windowWording(chinese).translate(pattern), chinese.translate(instead));
  }
}

TEST(WindowWording, LeavesNoFlagInWhatALaunchOrAFileMaySay) {
  std::string code;
  for (const char* layer : {"model", "engine", "io", "view", "figure", "course", "ui"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(sourceFolder() / "app" / layer)) {
      if (extensionOf(entry) == ".cpp") code += readTextFile(entry);
    }
  }
  int flagged = 0;
  for (const auto& [pattern, translated] : Language::find("zh")->table) {
    if (pattern.find("--") == std::string::npos) continue;
    if (code.find('"' + replaceAll(pattern, "\"", "\\\"") + "\"_t") == std::string::npos) continue;
    ++flagged;
    EXPECT_TRUE(windowWording(Language::english()).table.contains(pattern)) << pattern;
  }
  EXPECT_GT(flagged, 10);
}

}  // namespace
}  // namespace gridlens::test
