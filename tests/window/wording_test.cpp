#include <gtest/gtest.h>

#include "app/base/phrase.h"
#include "app/ui/window_wording.h"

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

}  // namespace
}  // namespace gridlens::test
