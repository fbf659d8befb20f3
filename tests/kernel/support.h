#pragma once

#include <gtest/gtest.h>

#include "app/compile/nvcc.h"
#include "app/model/kernel/launch.h"
#include "tests/support/run_gridlens.h"

#define REQUIRE_NVCC() \
  if (gridlens::findNvcc().empty()) GTEST_SKIP() << "There is no nvcc"

namespace gridlens::test {

using Flags = std::vector<std::string>;

// "--size 9x5 --block 4x2" as a list.
Flags flagsOf(std::string_view line);
Scene sceneOf(const Path& kernel, const Flags& flags, Scene base = {});
Trace launch(const Scene& scene);
// On the CPU engine.
Trace launch(const Path& kernel, std::string_view flags = "");
bool hasGpu();

// The findings' codes, as in "out_of_bounds missed", and their messages.
std::string codesOf(const Trace& trace);
std::string messagesOf(const Trace& trace);
// The message of the BadInput that the launch throws.
std::string complaintOf(const Path& kernel, std::string_view flags = "");
// The first component of an element, after the launch.
double valueOf(const Trace& trace, std::string_view buffer, Count element);

::testing::AssertionResult holds(const std::string& text, std::string_view part);

}  // namespace gridlens::test
