#include <gtest/gtest.h>

#include "tests/support/run_gridlens.h"
#include "tests/support/scenes.h"

#ifdef GRIDLENS_MOCK_DRIVER
namespace gridlens::test {
namespace {

TEST(Driver, EachFailureHasItsOwnReasonAndLeavesTheCpuEngine) {
  for (const auto& [fault, reason] : std::vector<std::pair<std::string, std::string>>{
           {"stub", "No NVIDIA driver was found."},
           {"old", "The NVIDIA driver supports CUDA 11.4, but this build needs CUDA 1"},
           {"no-gpu", "No NVIDIA GPU was found."},
           {"no-code", "This build has no code for the Mock GPU."},
           {"no-pinned-memory", "The system has too little pinned memory for this launch."}}) {
    SCOPED_TRACE(fault);
    const auto report = [&](const std::string& engine) {
      return runProgram({"env", std::string("LD_PRELOAD=") + GRIDLENS_MOCK_DRIVER, "MOCK_DRIVER=" + fault, binary(),
                         "report", "--engine", engine});
    };
    const Outcome automatic = report("auto");
    EXPECT_EQ(automatic.status, 0);
    EXPECT_CONTAINS(automatic.out + automatic.err, reason);
    EXPECT_CONTAINS(automatic.out, "result=PASS");
    const Outcome forced = report("cuda");
    EXPECT_EQ(forced.status, 3);
    EXPECT_CONTAINS(forced.err, reason);
  }
}

}  // namespace
}  // namespace gridlens::test
#endif
