#include <fmt/format.h>

#include "app/base/text.h"
#include "app/cli/command.h"
#include "app/cli/output.h"
#include "app/course/code_entries.h"

namespace gridlens {
namespace {

Phrase entryHeading(FindingCode code) {
  const std::array headings{"{0}: a fault"_t, "{0}: a warning"_t, "{0}: a hint"_t};
  return headings.at(static_cast<std::size_t>(usualSeverity(code)))(nameOf(code));
}

// docs/codes.md
std::string pageOfCodes() {
  std::string page = R"(# Codes

Each finding has a code, which `gridlens explain CODE` and **Example** in the window explain as below. A **fault** makes the exit
status 1. A **warning** does not, nor does a **hint**, which is about speed. `--allow CODE` excuses any of them, and
[What is checked](checks.md) has the exact rules.

In the examples, `-` is the mistake and `+` mends it. `n` is 100, `host` is an array of `n` zeros, and `in` and `out` are device
buffers of `n` ints: `in` holds 0 to 99, and nothing has written `out`. A test runs both forms.

<!-- gridlens explain --page writes this file from assets/codes.toml. -->
)";
  for (const FindingCode code : allOf<FindingCode>()) {
    const CodeEntry entry = entryOf(code);
    page += fmt::format("\n## {}\n\nA {}. {}\n\n```diff\n{}```\n", nameOf(code), nameOf(usualSeverity(code)),
                        entry.meaning.in(Language::english()), entry.example);
  }
  return page;
}

ExitStatus runExplain(Invocation& invocation) {
  const Language& language = *invocation.language;
  std::vector<std::string> parts;
  if (invocation.has("page")) {
    parts.push_back(pageOfCodes());
  } else if (invocation.operands.empty()) {
    for (const FindingCode code : allOf<FindingCode>())
      parts.push_back(
          fmt::format("{}\n  {}\n", invocation.say(entryHeading(code)), entryOf(code).meaning.in(language)));
  }
  for (const std::string& name : invocation.operands) {
    const auto code = parseChoice<FindingCode>(name);
    const CodeEntry entry = entryOf(code);
    parts.push_back(
        fmt::format("{}\n{}\n\n{}", invocation.say(entryHeading(code)), entry.meaning.in(language), entry.example));
  }
  print(join(parts, "\n"));
  return ExitStatus::clean;
}

}  // namespace

Command explainCommand() {
  return {"explain",  "Say what a finding's code means, with a wrong and a mended example", false, {{"page", "", ""}},
          runExplain, "Codes, such as out_of_bounds; without one, all are listed"};
}

}  // namespace gridlens
