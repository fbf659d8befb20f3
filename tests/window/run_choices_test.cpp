// What the command line sets with flags: a reference, and a program's arguments and input.

#include "app/ui/own_code/program_ui.h"
#include "tests/window/window_fixture.h"

namespace gridlens::test {
namespace {

class RunChoices : public WindowWithNvccTest {
 protected:
  bool comesUp(std::string_view words) {
    const bool came = waitUntil([&] { return shows(words); });
    settle();
    return came;
  }
};

TEST(SplitArguments, PartsAtSpacesOutsideQuotes) {
  EXPECT_EQ(splitArguments(R"( a  "b c" '' d'"'e $HOME\ *)"),
            (std::vector<std::string>{"a", "b c", "", "d\"e", "$HOME\\", "*"}));
  EXPECT_THROW(splitArguments("it's"), BadInput);
}

TEST_F(RunChoices, AReferenceAndConstantDataAreSetInTheSidebar) {
  const auto kernel = [](const std::string& more) {
    return "__constant__ float base[1];\n__global__ void k(float* out, int n) {\n"
           "int i = blockIdx.x * blockDim.x + threadIdx.x;\nif (i < n) out[i] = base[0]" +
           more + ";\n}\n";
  };
  open();
  drop(home.write("mine.cu", kernel(" + 1")));
  EXPECT_TRUE(shows("Type its numbers beside base"));
  enter("constant.base", "100");
  click("reference");
  enter("file.name", utf8(home.write("right.cu", kernel(""))));
  EXPECT_TRUE(shows("It is 101, and right.cu gives 100"));
  enter("tolerance", "0.1");
  EXPECT_TRUE(shows("compared with that of right.cu, to within 0.1"));
  click("no-reference");
  EXPECT_TRUE(shows("Values are not checked"));
}

TEST_F(RunChoices, AProgramGetsItsArgumentsAndInputOnlyFromTheButton) {
  open();
  drop(home.write("echo.cu", R"(#include <cstdio>
__global__ void one(int* out) { out[threadIdx.x] = 1; }
int main(int count, char** words) {
  int a = 0, b = 0;
  if (scanf("%d %d", &a, &b) == 2) printf("%d words, last <%s>, sum %d\n", count, words[count - 1], a + b);
})"));
  ASSERT_TRUE(comesUp("Arguments and input"));
  click("program-arguments");
  enter("program.arguments", "-n 'b c'");
  enter("program.input", "40\\n2");
  EXPECT_FALSE(work().document.program);
  click("dialog.accept");
  ASSERT_TRUE(comesUp("3 words, last <b c>, sum 42"));

  click("program-arguments");
  click("program.file");
  enter("file.name", utf8(home.write("numbers.txt", "1000 234\n")));
  click("dialog.accept");
  EXPECT_TRUE(comesUp("3 words, last <b c>, sum 1234"));
}

}  // namespace
}  // namespace gridlens::test
