#include <gtest/gtest.h>

#include "app/base/files.h"
#include "app/io/kernel_options.h"
#include "tests/support/run_gridlens.h"
#include "tests/support/scenes.h"

namespace gridlens::test {
namespace {

// A script that starts in a folder with a kernel, an empty TMPDIR and an nvcc that does what `nvcc` says.
Outcome runWithNvcc(const Scratch& folder, const std::string& nvcc, const std::string& script) {
  folder.write("a.cu", "__global__ void a() {}");
  permissions(folder.write("nvcc", "#!/bin/sh\n" + nvcc + "\n"), std::filesystem::perms::owner_all);
  create_directory(folder / "tmp");
  return runScript("cd " + shellQuoted(utf8(folder.path())) +
                   "; export HERE=$PWD GRIDLENS_NVCC=nvcc TMPDIR=$PWD/tmp; " + script);
}

TEST(Compiler, OneThatIsMissingOrBrokenIsNotBlamedOnTheKernel) {
  for (const auto& [nvcc, prelude, words] :
       {std::tuple{"exit 1", "", "nvcc failed without a message"},
        {"exit 0", "", "nvcc failed without a message"},
        {"echo \"gcc: fatal error: cannot execute 'cc1plus'\"; exit 1", "", "missing or broken. It says: gcc: fatal"},
        {"", "chmod -x nvcc; ", "permission denied"},
        {"", "rm nvcc; ", "install the CUDA Toolkit"}}) {
    const Outcome outcome = runWithNvcc(Scratch(), nvcc, std::string(prelude) + "\"$0\" report --engine cpu a.cu");
    EXPECT_EQ(outcome.status, 3) << nvcc << prelude;
    EXPECT_CONTAINS(outcome.err, words);
  }
}

TEST(Compiler, TheExamplesNeedNone) {
  for (const std::string& name : exampleNames()) {
    EXPECT_EQ(runWithNvcc(Scratch(), "exit 1", "\"$0\" report --engine cpu --example " + name).status, 0) << name;
  }
}

// `cat` ends only when the last process that has the pipe open, the compiler's own child, has gone.
TEST(Compiler, ASignalLeavesNoProcessOrFileBehind) {
  for (const auto& [signal, status] : {std::pair{"INT", "130\n"}, {"TERM", "143\n"}, {"HUP", "129\n"}}) {
    const Scratch folder;
    const Outcome outcome = runWithNvcc(
        folder, "exec 3>$HERE/pipe; sleep 900 & kill -" + std::string(signal) + " $PPID; wait",
        "mkfifo pipe; cat pipe & GRIDLENS_THREADS=1 env --default-signal \"$0\" export --engine cpu a.cu -o tmp/a.svg "
        "2>errors; echo $?; wait");
    EXPECT_EQ(outcome.out, status);
    EXPECT_EQ(readTextFile(folder / "errors").find("gridlens"), std::string::npos);
    EXPECT_TRUE(is_empty(folder / "tmp"));
  }
}

}  // namespace
}  // namespace gridlens::test
