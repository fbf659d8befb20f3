#include <gtest/gtest.h>

#include "app/io/toml_file.h"
#include "tests/support/complaint.h"

namespace gridlens::test {
namespace {

std::string complaintAbout(const std::string& text) {
  return complaintOf([&] { parseToml(text, "a.toml"); });
}

std::string valueOf(const std::string& value) {
  return parseToml("a = " + value + " # 。'\"\nb = '。'", "a.toml")["a"].value_or("none");
}

TEST(Toml, WhatTheLibraryCannotTakeIsRefusedWithItsLine) {
  std::string deep = "\na";
  for (int i = 0; i < 200000; ++i) deep += ".'a'";
  EXPECT_TRUE(complaintAbout(deep + " = 1").starts_with("a.toml, line 2: This is not valid TOML (a key has too many"));
  for (const char* text : {"\nsize = 9×5", "\nsize = \"9x5\"。", "\n[=", "\na = 4.'。", "\na = 1\"。", "\na = [}",
                           "\na = \"\"\"\\。\"\"\""}) {
    EXPECT_TRUE(complaintAbout(text).starts_with("a.toml, line 2: This is not valid TOML")) << complaintAbout(text);
  }
}

TEST(Toml, StringsKeepEveryCharacter) {
  EXPECT_EQ(valueOf(R"("\"。\\")"), "\"。\\");
  EXPECT_EQ(valueOf(R"('C:\图片\')"), R"(C:\图片\)");
  EXPECT_EQ(valueOf("\"\"\"好\\\n  。\"é\"\"\"\""), "好。\"é\"");
  EXPECT_EQ(valueOf("'''\n。\n'''"), "。\n");
  EXPECT_EQ(valueOf(R"('''"é" 'a'''')"), R"("é" 'a')");
  EXPECT_EQ(valueOf("''"), "");
  EXPECT_EQ(valueOf('"' + std::string(99, '.') + '"'), std::string(99, '.'));
}

}  // namespace
}  // namespace gridlens::test
