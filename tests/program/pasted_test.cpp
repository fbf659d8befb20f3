#include "app/compile/pasted.h"

#include "tests/program/support.h"

namespace gridlens::test {
namespace {

std::string strayIn(std::string_view text) {
  const std::optional<StrayCharacter> stray = findStrayCharacter(text);
  return stray ? std::to_string(stray->line) + ": " + stray->message.english() : "";
}

TEST(Pasted, OnlyTheFirstLineOfACellGoes) {
  EXPECT_EQ(withoutNotebookLine("%%writefile a.cu\nint a;\n"), "\nint a;\n");
  EXPECT_EQ(withoutNotebookLine("\n %%cuda --name a\nint a;"), "\n \nint a;");
  EXPECT_EQ(withoutNotebookLine("%%cu"), "");
  for (const char* text : {"", "asm(\"\\\n%%laneid\");"}) EXPECT_EQ(withoutNotebookLine(text), text);
}

TEST(Pasted, AStrayCharacterIsNamedWithTheOneThatWasMeant) {
  EXPECT_EQ(strayIn("int a;\nint b；"), "2: This line has a full-width semicolon (U+FF1B). Type ; in its place.");
  EXPECT_HOLDS(strayIn("f（1);"), "Type ( in");
  EXPECT_HOLDS(strayIn("/* “\n*/ puts(“a”);"), "2: This line has a curly quote (U+201C). Type \" in");
  EXPECT_HOLDS(strayIn("int a = 1'000 – 1;"), "a typographic dash (U+2013). Type - in");
  EXPECT_HOLDS(strayIn("f('\"', \"\\\\\");\u200B"), "a zero-width space (U+200B). Delete it");
  EXPECT_HOLDS(strayIn("#if 0\n，\n#else\n\u00A0int a;\n#endif"), "4: This line has a no-break space");
  EXPECT_HOLDS(strayIn("\n%%writefile a.h\n"), "2: %%writefile is a notebook's command");
}

TEST(Pasted, CommentsLiteralsAndNamesMayHoldAnything) {
  for (const char* text :
       {"// ；\\\n；", "/* ； */", "\"\\\"；\"", "U'；'", "u8R\"x()\"\n；)x\"", "int 和;", "\uFEFFint a;",
        "#if 0\n#if A\n#endif\n；\n#endif", "#pragma region 一，二", "R\"", "/*", "\"\\", "#"})
    EXPECT_EQ(strayIn(text), "") << text;
}

TEST_F(Programs, PastedCodeIsTakenOrRefusedWithItsCause) {
  const Ran taken = run(file("pasted/colab-writefile.cu"));
  EXPECT_EQ(taken.status, 0) << taken.err;
  EXPECT_HOLDS(taken.out, "31\n");
  EXPECT_EQ(
      runGridlens({"report", "--kernel", utf8(file("pasted/colab-writefile.cu")), "--size", "32x1", "--block", "32"})
          .status,
      0);
  EXPECT_HOLDS(run(file("pasted/no-break-space.cu")).err, "no-break-space.cu:8: This line has a no-break space");
  EXPECT_HOLDS(runGridlens({"report", "--kernel", utf8(file("pasted/full-width-semicolon.cu"))}).err,
               "full-width-semicolon.cu:4: This line has a full-width semicolon");
}

TEST_F(Programs, AStrayCharacterInAHeaderIsNamedThere) {
  folder.write("size.h", "#pragma once\nconst int size = 4 − 1;\n");
  const Path source = folder.write("a.cu", "%%cuda\n#include \"size.h\"\n__global__ void k() {}\nint main() {}\n");
  EXPECT_HOLDS(run(source).err, "size.h:2: This line has a typographic dash");
  EXPECT_HOLDS(runGridlens({"report", "--kernel", utf8(source)}).err, "size.h:2: This line has a typographic dash");
}

}  // namespace
}  // namespace gridlens::test
