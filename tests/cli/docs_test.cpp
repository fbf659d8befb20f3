// The manual's commands are run as they stand, and its links are followed.

#include <gtest/gtest.h>

#include <regex>

#include "app/base/files.h"
#include "app/base/text.h"
#include "app/compile/nvcc.h"
#include "tests/support/run_gridlens.h"

namespace gridlens::test {
namespace {

std::vector<Path> pages() {
  std::vector<Path> found;
  for (const Path& folder : {sourceFolder(), sourceFolder() / "docs"}) {
    for (const auto& file : std::filesystem::directory_iterator(folder)) {
      if (file.path().extension() == ".md") found.push_back(file);
    }
  }
  return found;
}

// The arguments of each command in a code block or in backticks, unless they hold placeholders.
std::vector<std::string> commandsIn(const std::string& page) {
  static const std::regex command(
      R"((?:^ *|`)(?:gridlens|\./run) ((?:--?\w|report|mark|trace|export|lessons|devices|\w+\.toml)[^`]*))");
  static const std::regex placeholder(R"(\[|FILE)");
  static const std::regex remark("  .*| *[#>].*");
  std::vector<std::string> found;
  for (const std::string_view text : split(page, '\n')) {
    const std::string line(text);
    for (std::sregex_iterator match(line.begin(), line.end(), command); match != std::sregex_iterator(); ++match) {
      const std::string arguments = std::regex_replace(match->str(1), remark, "");
      if (!std::regex_search(arguments, placeholder)) found.push_back(arguments);
    }
  }
  return found;
}

TEST(Manual, ItsCommandsRun) {
  const Scratch folder;
  folder.write("blur.cu", readTextFile(sourceFolder() / "assets/examples/blur.cu"));
  create_directories(folder / "submissions");
  for (const char* name : {"mine.cu", "right.cu", "submissions/a.cu"}) copy_file(folder / "blur.cu", folder / name);
  folder.write("scene.toml", "size = \"5x2\"\n");
  folder.write("photo.jpg", "P2 2 1 255 0 200");
  std::string text = runGridlens({"--help"}).out;
  for (const Path& page : pages()) text += readTextFile(page);
  const std::vector<std::string> commands = commandsIn(text);
  EXPECT_GT(commands.size(), 30U);
  for (std::string arguments : commands) {
    const bool compiles = std::regex_search(arguments, std::regex("--kernel|--example|--reference"));
    if (compiles && findNvcc().empty()) continue;
    // What would open the window is given to report, which reads the same options.
    if (!std::regex_search(arguments, std::regex("^(report|mark|trace|export|lessons|devices|--help|--version)"))) {
      arguments.insert(0, "report ");
    }
    const Outcome outcome = runScript("cd " + shellQuoted(folder.path()) + " && file=blur.cu && \"$0\" " + arguments);
    EXPECT_TRUE(outcome.status == 0 || (outcome.status == 1 && arguments.starts_with("report"))) << arguments << "\n"
                                                                                                 << outcome.err;
    if (const std::size_t flag = arguments.find(" -o "); flag != std::string::npos) {
      EXPECT_TRUE(exists(folder / split(std::string_view(arguments).substr(flag + 4), ' ').front())) << arguments;
    }
  }
}

TEST(Manual, ItsTutorialCanBeFollowed) {
  if (findNvcc().empty()) GTEST_SKIP() << "There is no nvcc";
  const Scratch folder;
  const Outcome outcome = runScript("cd " + shellQuoted(folder.path()) + " && " +
                                    shellQuoted(sourceFolder() / "scripts/check-tutorial") + " \"$0\"");
  EXPECT_EQ(outcome.out, "6 commands\n") << outcome.err;
}

bool hasHeading(const Path& page, const std::string& anchor) {
  static const std::regex heading("#+ (.*)");
  static const std::regex dropped("[^-\\w ]");
  const std::string text = readTextFile(page);
  return std::ranges::any_of(split(text, '\n'), [&](std::string_view view) {
    const std::string line = lowercase(view);
    std::smatch match;
    return std::regex_match(line, match, heading) &&
           replaceAll(std::regex_replace(match.str(1), dropped, ""), " ", "-") == anchor;
  });
}

TEST(Manual, ItsLinksLeadToFilesAndHeadings) {
  const std::regex link(R"(\]\(([^)#:]*)(?:#([^)]+))?\))");
  int links = 0;
  for (const Path& page : pages()) {
    const std::string text = readTextFile(page);
    for (std::sregex_iterator match(text.begin(), text.end(), link); match != std::sregex_iterator(); ++match) {
      const Path target = match->length(1) > 0 ? page.parent_path() / match->str(1) : page;
      EXPECT_TRUE(exists(target) && (match->length(2) == 0 || hasHeading(target, match->str(2))))
          << page << " links " << match->str();
      ++links;
    }
  }
  EXPECT_GT(links, 20);
}

}  // namespace
}  // namespace gridlens::test
