// The folders of app/ui include each other in one direction, as docs/architecture.md lists them.

#include <gtest/gtest.h>

#include "app/base/files.h"
#include "app/base/text.h"
#include "tests/support/scratch.h"

namespace gridlens::test {
namespace {

TEST(UiFolders, IncludeOnlyThoseBelowThem) {
  const std::vector<std::string> order{"toolkit",  "state",  "panels", "shell",  "own_code",
                                       "controls", "lenses", "export", "course", ""};
  const auto rankOf = [&](const Path& file) {
    return std::ranges::find(order, utf8(file.parent_path())) - order.begin();
  };
  const Path top = sourceFolder() / "app" / "ui";
  constexpr std::string_view kInclude = "#include \"app/ui/";
  for (const auto& entry : std::filesystem::recursive_directory_iterator(top)) {
    if (!entry.is_regular_file()) continue;
    const Path file = relative(entry.path(), top);
    EXPECT_LT(rankOf(file), std::ssize(order)) << file;
    const std::string code = readTextFile(entry);
    for (const std::string_view line : split(code, '\n')) {
      if (!line.starts_with(kInclude)) continue;
      const Path included = line.substr(kInclude.size(), line.rfind('"') - kInclude.size());
      EXPECT_LE(rankOf(included), rankOf(file)) << file << " includes " << included;
      EXPECT_FALSE(file.parent_path() == "panels" && included == "state/workspace.h") << file;
    }
  }
}

}  // namespace
}  // namespace gridlens::test
