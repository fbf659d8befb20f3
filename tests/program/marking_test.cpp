// mark --programs

#include <thread>

#include "app/base/process.h"
#include "tests/program/support.h"

namespace gridlens::test {
namespace {

class MarkedPrograms : public Programs {
 protected:
  static constexpr const char* kMark = "\"$0\" mark --programs --reference right.cu --stdin gain.txt ";

  MarkedPrograms() {
    folder.write("right.cu", right);
    folder.write("gain.txt", "1.5");
  }

  void handIn(const std::string& name, const std::string& text) const {
    create_directories((folder / "class" / name).parent_path());
    folder.write("class/" + name, text);
  }
  std::string changed(const std::string& from, const std::string& to) const { return replaceAll(right, from, to); }

  const std::string right = readTextFile(file("marked.cu"));
};

TEST_F(MarkedPrograms, AClassIsMarkedRightly) {
  const std::size_t main = right.find("int main");
  const std::string reference = utf8(folder / "right.cu");
  handIn("broken.cu", changed("return 1;", "return 1"));
  handIn("endless.cu", changed("cudaFree(values);", "for (volatile int i = 0;; i = 1) {}"));
  handIn("host.cu", changed("scale<<<", "for (int i = 0; i < count; ++i) values[i] = i * gain; // "));
  handIn("includes.cu", "#include \"" + reference + "\"\n");
  create_symlink(folder / "right.cu", folder / "class/link.cu");
  handIn("opens.cu", changed("cudaFree(values);", "fopen(\"" + utf8(folder / "written") +
                                                      "\", \"w\"); return !fopen(\"" + reference + "\", \"r\");"));
  handIn("overrun.cu", changed("if (i < count) values[i] = i * gain;", "values[i] = i * gain;  // <b>"));
  handIn("wrong.cu", changed("sum %.3f", "<i> %.3f"));
  handIn("张 三/src/kernel.cu", replaceAll(right.substr(0, main), "i * gain", "i * gain * 1.00001F"));
  handIn("张 三/include/kernel.cuh", right.substr(0, right.find(" {\n")) + ";");
  handIn("张 三/src/main.cu", "#include \"kernel.cuh\"\n" + right.substr(main));
  const Outcome outcome =
      script(std::string(kMark) + "--ignore ^clock --time-limit 3 --feedback pages class -o marks.csv -- 70");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const std::string marks = readFile(folder / "marks.csv", 1 << 20);
  EXPECT_TRUE(
      marks.starts_with("\xEF\xBB\xBF"
                        "file,status,codes,message\n"));
  for (
      const char* row :
      {"broken.cu,error,,\"The program does not compile. broken.cu(", "endless.cu,timeout,time_limit,",
       "host.cu,fail,no_launch,", "includes.cu,error,,", "right.cu: No such file",
       "link.cu,error,,\"link.cu: this is a link", "opens.cu,fail,wrong_output,\"The output is wrong. It returns 1",
       "overrun.cu,fail,out_of_bounds", "class/张 三,pass,,\n",
       R"(wrong.cu,fail,wrong_output,"The output is wrong. Line 2 is ""<i> 3622.500"", where the reference prints ""sum 3622.500"".")"})
    EXPECT_HOLDS(marks, row);
  EXPECT_FALSE(exists(folder / "written"));

  const std::string overrun = readTextFile(folder / "pages/overrun.html");
  EXPECT_HOLDS(overrun, "overrun.cu:8  values[i] = i * gain;  // &lt;b>");
  EXPECT_HOLDS(overrun, "src=\"data:image/svg+xml,");
  EXPECT_EQ(readTextFile(folder / "pages/wrong.html").find("<i>"), std::string::npos);
  EXPECT_HOLDS(readTextFile(folder / "pages/张 三.html"), "It passes.");
}

TEST_F(MarkedPrograms, AnUnclearRequestMarksNothing) {
  handIn("a.cu", right);
  for (const auto& [command, said] :
       {std::pair<std::string, std::string>("\"$0\" mark --reference right.cu class", "add --programs"),
        {"\"$0\" mark --reference right.cu --size 9x1 class -- 70", "need --programs"},
        {std::string(kMark) + "class --size 9x1", "cannot be combined with --size"},
        {std::string(kMark) + "class --ignore '('", "not a regular expression"},
        {std::string(kMark) + "class -I .", "every submission can read"},
        {std::string(kMark) + "class -- 70", "does not print the same"}}) {
    const Outcome outcome = script(command);
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_HOLDS(outcome.err, said);
    EXPECT_EQ(outcome.out, "");
  }
}

TEST_F(MarkedPrograms, WithoutASandboxNothingRuns) {
  handIn("a.cu", right);
  // The limit holds only inside this new namespace.
  const Outcome outcome = script(R"(unshare -Ur sh -c 'echo 0 >/proc/sys/user/max_user_namespaces && exec "$@"' - )" +
                                 std::string(kMark) + "class -- 70");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_HOLDS(outcome.err, "this system allows none (unshare: ");
  EXPECT_EQ(outcome.out, "");
}

TEST_F(MarkedPrograms, AFullDiskIsNoStudentsError) {
  handIn("a.cu", right);
  create_directory(folder / "small");
  const Outcome outcome =
      script(R"(TMPDIR=$PWD/small unshare -Urm sh -c 'mount -t tmpfs -o size=1m none small && exec "$@"' - )" +
             std::string(kMark) + "class -- 70");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_HOLDS(outcome.err, "small: marking needs 128 MB of free space here");
  EXPECT_EQ(outcome.out, "");
}

// Of the processes of this machine, those that have this argument.
int processesWith(const std::string& argument) {
  int count = 0;
  for (const auto& process : std::filesystem::directory_iterator("/proc"))
    count += startOfFile(process.path() / "cmdline", 1 << 16).ends_with(argument + '\0') ? 1 : 0;
  return count;
}

bool comesTrue(const std::function<bool()>& condition) {
  for (int tries = 0; tries < 6000 && !condition(); ++tries) std::this_thread::sleep_for(std::chrono::milliseconds(20));
  return condition();
}

TEST_F(MarkedPrograms, AKillLeavesNothingBehind) {
  const std::string tag = utf8(folder / "tag");
  handIn("a.cu",
         "#include <unistd.h>\nint main(int, char** words) { if (!fork()) setsid(); execl(\"/bin/sh\", \"sh\", \"-c\", "
         "\"sleep 600; :\", \"" +
             tag + "\", nullptr); }");
  create_directory(folder / "temporary");
  const ChildProcess mark(
      "/bin/sh",
      {"sh", "-c", std::string("exec ") + kMark + "--ignore ^clock --time-limit 600 class -o marks.csv -- 70",
       binary()},
      {{}, {"TMPDIR=" + utf8(folder / "temporary")}, folder.path()});
  ASSERT_TRUE(comesTrue([&] { return processesWith(tag) >= 2; }));
  EXPECT_FALSE(is_empty(folder / "temporary"));
  mark.kill();
  EXPECT_TRUE(comesTrue([&] { return processesWith(tag) == 0 && is_empty(folder / "temporary"); }));
  EXPECT_FALSE(exists(folder / "marks.csv"));
}

}  // namespace
}  // namespace gridlens::test
