// Each folder in releases/ has files that one release wrote, and in answers.jsonl what its commands answered, with ""
// for each text that is meant for people. Never write them again with a newer gridlens; correct only an answer that was
// wrong, a key that the manual never had, or what the changelog lists under upgrading.

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "app/base/files.h"
#include "app/base/text.h"
#include "app/compile/nvcc.h"
#include "tests/support/run_gridlens.h"

namespace gridlens::test {
namespace {

// Objects may have gained fields.
void expectToHold(const nlohmann::json& now, const nlohmann::json& then, const std::string& place) {
  if (then.is_object()) {
    for (const auto& [key, value] : then.items()) {
      ASSERT_TRUE(now.contains(key)) << place << "/" << key;
      expectToHold(now[key], value, place + "/" + key);
    }
  } else if (then.is_array()) {
    ASSERT_EQ(now.size(), then.size()) << place << now;
    for (std::size_t i = 0; i < then.size(); ++i) expectToHold(now[i], then[i], place + "/" + std::to_string(i));
  } else if (then.is_string() && then.get<std::string>().empty()) {
    EXPECT_TRUE(now.is_string()) << place;
  } else {
    EXPECT_EQ(now, then) << place;
  }
}

struct Kept {
  std::string commit;
  std::vector<std::string> scenes;
};

std::ostream& operator<<(std::ostream& out, const Kept& kept) { return out << kept.commit; }

bool needsNvcc(const std::string& command) {
  return std::ranges::any_of(std::array{"kernel", ".cu\"", "compared.toml"},
                             [&](const char* sign) { return command.find(sign) != std::string::npos; });
}

class Release : public testing::TestWithParam<Kept> {
 protected:
  Release() {
    copy(sourceFolder() / "tests/cli/releases" / GetParam().commit, folder.path(),
         std::filesystem::copy_options::recursive);
  }

  Outcome run(const std::vector<std::string>& arguments) const {
    std::string script =
        "cd " + shellQuoted(utf8(folder.path())) + " && CUDA_VISIBLE_DEVICES= XDG_CONFIG_HOME=$PWD/config \"$0\"";
    for (const std::string& argument : arguments) script += " " + shellQuoted(argument);
    return runScript(script);
  }

  Scratch folder;
};

INSTANTIATE_TEST_SUITE_P(
    Each, Release,
    testing::Values(Kept{"7e7f1fe", {"every-choice.toml", "typed.toml", "image.toml", "kernel.toml", "example.toml"}},
                    Kept{"1e199ea", {"volume.toml", "compared.toml"}}));

TEST_P(Release, ItsCommandsAnswerAsTheyDid) {
  const std::string answers = readTextFile(folder / "answers.jsonl");
  int checked = 0;
  for (const std::string_view line : split(trim(answers), '\n')) {
    nlohmann::json then = nlohmann::json::parse(line);
    const std::string command = then["args"].dump();
    if (needsNvcc(command) && findNvcc().empty()) continue;
    SCOPED_TRACE(command);
    const Outcome outcome = run(then["args"]);
    EXPECT_EQ(outcome.status, then["exit"].get<int>()) << outcome.err;
    if (then.contains("csv")) {
      EXPECT_EQ(outcome.out, then["csv"].get<std::string>());
    }
    if (then.contains("json")) {
      nlohmann::json now =
          nlohmann::json::parse(then["args"][0] == "run" ? readTextFile(folder / "report.json") : outcome.out);
      // The course may have gained lessons at its end.
      while (now.is_array() && now.size() > then["json"].size()) now.erase(now.size() - 1);
      expectToHold(now, then["json"], "");
    }
    ++checked;
  }
  EXPECT_GT(checked, 10);
}

TEST_P(Release, ItsScenesAreWrittenBackWhole) {
  for (const std::string& name : GetParam().scenes) {
    ASSERT_EQ(run({"export", name, "-o", "again.toml"}).status, 0) << name;
    EXPECT_EQ(readTextFile(folder / "again.toml"), readTextFile(folder / name));
  }
}

}  // namespace
}  // namespace gridlens::test
