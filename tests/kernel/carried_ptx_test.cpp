// When one of these fails, run scripts/compile-examples.

#include "app/base/assets.h"
#include "app/base/text.h"
#include "app/compile/compiler.h"
#include "tests/kernel/support.h"

namespace gridlens::test {
namespace {

std::string_view between(std::string_view text, std::string_view first, std::string_view end) {
  text.remove_prefix(text.find(first));
  return text.substr(0, text.find(end));
}

std::vector<std::string> carriedNames() {
  std::vector<std::string> names;
  for (const Asset& file : assetsIn("generated/examples/")) {
    if (file.name.ends_with(".ptx")) names.push_back(utf8(Path(file.name).stem()));
  }
  EXPECT_FALSE(names.empty());
  return names;
}

TEST(CarriedPtx, QuotesTheSourceAsItIsNow) {
  for (const std::string& name : carriedNames()) {
    std::string quoted;
    for (const std::string_view line : split(asset("generated/examples/" + name + ".ptx"), '\n')) {
      if (line.starts_with("//> ")) quoted.append(line.substr(4)).push_back('\n');
    }
    EXPECT_EQ(quoted, asset("examples/" + name + ".cu"));
  }
}

TEST(CarriedPtx, IsWhatTheSameNvccMakesOfTheSource) {
  REQUIRE_NVCC();
  for (const std::string& name : carriedNames()) {
    const SourceFile source{name + ".cu", std::string(asset("examples/" + name + ".cu"))};
    const std::string fresh = installedCompiler().compile({{source}, {}, 75}, {}).ptx.optimised;
    const std::string_view carried = asset("generated/examples/" + name + ".ptx");
    if (between(fresh, "release", "\n") != between(carried, "release", "\n")) GTEST_SKIP() << "This is another nvcc";
    EXPECT_EQ(between(fresh, ".version", ".file"), between(carried, ".version", ".file"));
  }
}

}  // namespace
}  // namespace gridlens::test
