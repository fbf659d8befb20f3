#include <gtest/gtest.h>

#include "app/base/files.h"
#include "app/io/image_file.h"
#include "tests/support/run_gridlens.h"
#include "tests/support/scenes.h"

namespace gridlens::test {
namespace {

class Inputs : public testing::Test {
 protected:
  Inputs() {
    folder.write("p.png", encodePng(3, 2, std::vector<std::uint8_t>(24, 200)));
    folder.write("s.toml", "image = 'p.png'\n");
    folder.write("l.toml",
                 "title = 'Mine'\n[[step]]\ntext = 'a'\nscene = { size = '7x3' }\n[[step]]\ntext = 'b'\nscene = { "
                 "image = 'p.png' }\n");
    folder.write("k.cu", "#include \"part.cu\"\n");
    folder.write("part.cu", "__global__ void k() {}\n");
  }

  Outcome run(const std::string& arguments) const {
    return runScript("cd " + shellQuoted(utf8(folder.path())) + " && \"$0\" " + arguments + " --engine cpu");
  }

  Scratch folder;
};

TEST_F(Inputs, AreNeverReplacedUnderAnyName) {
  for (const auto& [arguments, input] : {std::pair{"--image p.png", "p.png"},
                                         {"p.png", "p.png"},
                                         {"s.toml --input rings", "p.png"},
                                         {"--lesson l.toml", "l.toml"},
                                         {"l.toml", "l.toml"},
                                         {"l.toml", "p.png"},
                                         {"--against s.toml", "s.toml"},
                                         {"--against s.toml", "p.png"},
                                         {"k.cu", "k.cu"},
                                         {"--kernel k.cu", "part.cu"}}) {
    const std::string before = readFile(folder / input, SIZE_MAX);
    for (const char* link : {"soft.toml", "hard.svg"}) remove(folder / link);
    create_symlink(input, folder / "soft.toml");
    create_hard_link(folder / input, folder / "hard.svg");
    for (const char* output : {input, "soft.toml", "hard.svg"}) {
      const Outcome outcome = run(std::string("export ") + arguments + " -o ./" + output);
      EXPECT_EQ(outcome.status, 2) << arguments << " -o " << output;
      EXPECT_CONTAINS(outcome.err, std::string("would replace ") + input);
      EXPECT_EQ(readFile(folder / input, SIZE_MAX), before);
    }
  }
}

TEST_F(Inputs, ASceneMayBeSavedOverItselfButNotDrawnOver) {
  EXPECT_EQ(run("export s.toml --threshold 7 -o s.toml").status, 0);
  EXPECT_CONTAINS(readTextFile(folder / "s.toml"), "threshold = 7");
  create_symlink("s.toml", folder / "link.svg");
  EXPECT_EQ(run("export s.toml -o link.svg").status, 2);
}

TEST_F(Inputs, AnImageOrALessonIsTakenAsTheBareArgument) {
  copy_file(folder / "p.png", folder / "scan");
  for (const char* command : {"report ", "trace "}) {
    for (const auto& [bare, spelt] : {std::pair{"p.png", "--image p.png"},
                                      {"scan --size 5x5", "--size 5x5 --image p.png"},
                                      {"--example blur p.png", "--example blur --image p.png"},
                                      {"l.toml", "--size 7x3"}}) {
      const Outcome outcome = run(std::string(command) + bare);
      EXPECT_EQ(outcome.status, 0) << bare << outcome.err;
      EXPECT_EQ(outcome.out, run(std::string(command) + spelt).out);
    }
  }
  EXPECT_CONTAINS(run("report gone.jpg").err, "gone.jpg: there is no such file");
}

TEST_F(Inputs, ACommaIsNeverSilentlyTakenForAThousandsMark) {
  for (const char* flag : {"--block 1,024", "--size 1,920x1,080", "--grid 1，000", "--sweep 2,02"}) {
    const Outcome outcome = run(std::string("report ") + flag);
    EXPECT_EQ(outcome.status, 2) << flag;
    EXPECT_CONTAINS(outcome.err, "without a comma");
  }
  const Outcome noted = run("report --grid 3,907");
  EXPECT_CONTAINS(noted.out, "grid=3x907");
  EXPECT_CONTAINS(noted.err, "--grid 3,907 is read as 3x907");
  for (const char* flag : {"--size 9,5", "--size '64, 480'", "--size 1280,720", "--grid 3,0"}) {
    EXPECT_EQ(run(std::string("report ") + flag).err, "") << flag;
  }
  folder.write("old.toml", "size = '9,05'\n");
  EXPECT_TRUE(run("report old.toml").out.starts_with("9x5,"));
}

}  // namespace
}  // namespace gridlens::test
