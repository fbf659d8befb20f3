#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "app/base/files.h"
#include "app/base/text.h"
#include "app/compile/nvcc.h"
#include "tests/support/run_gridlens.h"

namespace gridlens::test {

class Programs : public testing::Test {
 protected:
  struct Ran : Outcome {
    nlohmann::json json;

    // "fault race, warning missed"
    std::string codes() const {
      std::vector<std::string> all;
      for (const auto& finding : json["findings"]) {
        all.push_back(finding["severity"].get<std::string>() + " " + finding["code"].get<std::string>());
      }
      return join(all, ", ");
    }
  };

  void SetUp() override {
    if (findNvcc().empty()) GTEST_SKIP() << "There is no nvcc";
  }

  static Path file(const std::string& name) { return sourceFolder() / "tests/program" / name; }

  Ran run(const Path& source, std::vector<std::string> words = {}) const {
    const Path report = folder / "report.json";
    remove(report);
    words.insert(words.begin(), {"run", utf8(source), "--json", utf8(report)});
    const Outcome outcome = runGridlens(words);
    return {outcome, exists(report) ? nlohmann::json::parse(readTextFile(report)) : nlohmann::json()};
  }

  Outcome script(const std::string& commands) const {
    return runScript("cd " + shellQuoted(folder.path()) + " && " + commands);
  }

  Scratch folder;
};

#define EXPECT_HOLDS(text, part) EXPECT_NE((text).find(part), std::string::npos) << (text)

}  // namespace gridlens::test
