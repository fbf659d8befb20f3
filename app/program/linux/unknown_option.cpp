#include <algorithm>

#include "app/base/text.h"
#include "app/compile/nvcc.h"
#include "app/program/build.h"
#include "app/program/nvcc_arguments.h"

namespace gridlens {
namespace {

constexpr std::chrono::minutes kLongestAnswer{1};

// Reads lines such as "--include-path <path>,...   (-I)".
std::vector<std::string> optionsInHelp(std::string_view help) {
  std::vector<std::string> names;
  for (const std::string_view line : split(help, '\n')) {
    if (!line.starts_with("--")) continue;
    names.emplace_back(line.substr(0, line.find(' ')));
    const std::size_t open = line.find("(-");
    if (open != std::string_view::npos) names.emplace_back(line.substr(open + 1, line.find(')', open) - open - 1));
  }
  return names;
}

}  // namespace

std::optional<UnknownOption> findUnknownOption(const std::vector<std::string>& words, const std::stop_token& stop) {
  const std::vector<std::string> flags = NvccArguments(words).flags;
  if (flags.empty() || findNvcc().empty()) return std::nullopt;
  const WorkFolder work;
  const auto ask = [&](const std::vector<std::string>& question) {
    return Nvcc().run({question, kLongestAnswer, std::filesystem::current_path()}, work, stop).output;
  };
  std::vector<std::string> question{"--dryrun"};
  question.insert(question.end(), words.begin(), words.end());
  const std::string answer = ask(question);
  const auto refused = std::ranges::find_if(flags, [&](const std::string& flag) {
    return answer.find("Unknown option '" + flag + "'") != std::string::npos;
  });
  if (refused == flags.end()) return std::nullopt;
  return UnknownOption{refused->substr(0, refused->find('=')), optionsInHelp(ask({"--help"}))};
}

}  // namespace gridlens
