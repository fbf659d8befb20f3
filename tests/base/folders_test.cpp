// The folders of app/ include each other in one direction only.

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>
#include "app/base/files.h"
#include "app/base/text.h"
#include "tests/support/scratch.h"

namespace gridlens::test {
namespace {

// The project's files that the files of each folder include.
std::map<Path, std::set<Path>> includesByFolder() {
  constexpr std::string_view kInclude = "#include \"";
  std::map<Path, std::set<Path>> includes;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(sourceFolder() / "app")) {
    if (extensionOf(entry) != ".h" && extensionOf(entry) != ".cpp") continue;
    std::set<Path>& included = includes[relative(entry.path(), sourceFolder()).parent_path()];
    const std::string code = readTextFile(entry);
    for (const std::string_view line : split(code, '\n')) {
      if (line.starts_with("#include \"app/"))
        included.insert(line.substr(kInclude.size(), line.rfind('"') - kInclude.size()));
    }
  }
  return includes;
}

TEST(Folders, NoneIncludesItselfByWayOfOthers) {
  auto left = includesByFolder();
  ASSERT_GT(left.size(), 20U);
  const auto isLowest = [&](const auto& folder) {
    return std::ranges::none_of(folder.second, [&](const Path& file) {
      return file.parent_path() != folder.first && left.contains(file.parent_path());
    });
  };
  for (auto lowest = left.begin(); (lowest = std::ranges::find_if(left, isLowest)) != left.end();) left.erase(lowest);
  for (const auto& [folder, included] : left) ADD_FAILURE() << folder << " is in a circle, or above one";
}

TEST(Folders, APanelNeverSeesTheWorkspaceNorTheDeviceTheSystem) {
  const auto includes = includesByFolder();
  EXPECT_FALSE(includes.at("app/ui/panels").contains("app/ui/state/workspace.h"));
  for (const char* folder : {"app/device", "app/device/checks"}) {
    for (const Path& file : includes.at(folder)) {
      EXPECT_FALSE(file == "app/base/process.h" || file == "app/runtime/wire.h" ||
                   utf8(file).starts_with("app/program"))
          << file;
    }
  }
}

}  // namespace
}  // namespace gridlens::test
