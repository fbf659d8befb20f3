#include "tests/kernel/support.h"

#include <algorithm>

#include "app/base/text.h"
#include "app/io/scene_options.h"
#include "app/sources/engines.h"
#include "tests/support/complaint.h"

namespace gridlens::test {

Flags flagsOf(std::string_view line) {
  Flags flags;
  for (const std::string_view word : split(line, ' ')) {
    if (!word.empty()) flags.emplace_back(word);
  }
  return flags;
}

Scene sceneOf(const Path& kernel, const Flags& flags, Scene base) {
  std::vector<Option> options{{"engine", "cpu"}};
  if (!kernel.empty()) options.push_back({"kernel", utf8(kernel)});
  for (std::size_t i = 0; i < flags.size(); i += 2) options.push_back({flags[i].substr(2), flags.at(i + 1)});
  return applyOptions(std::move(base), options);
}

Trace launch(const Scene& scene) {
  static Engines engines;
  return engines.launch(scene);
}

Trace launch(const Path& kernel, std::string_view flags) { return launch(sceneOf(kernel, flagsOf(flags))); }

bool hasGpu() { return launch(Scene()).provenance.onGpu; }

std::string codesOf(const Trace& trace) {
  std::vector<std::string> codes;
  for (const Finding& finding : analyse(trace).findings) codes.push_back(nameOf(finding.code));
  return join(codes, " ");
}

std::string messagesOf(const Trace& trace) {
  std::string text;
  for (const Finding& finding : analyse(trace).findings) text += finding.message().english() + "\n";
  return text;
}

std::string complaintOf(const Path& kernel, std::string_view flags) {
  return complaintOf([&] { launch(kernel, flags); });
}

double valueOf(const Trace& trace, std::string_view buffer, Count element) {
  const Buffer& found =
      trace.buffers.at(std::ranges::find(trace.buffers, buffer, &Buffer::name) - trace.buffers.begin());
  EXPECT_LT(element, found.count());
  return found.type.components.at(0).read(found.values.get() + element * found.type.bytes);
}

::testing::AssertionResult holds(const std::string& text, std::string_view part) {
  if (text.find(part) != std::string::npos) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "\"" << part << "\" is not in:\n" << text;
}

}  // namespace gridlens::test
