#include "app/cli/mark/feedback.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "app/base/assets.h"
#include "app/base/encoding.h"
#include "app/base/files.h"
#include "app/base/text.h"
#include "app/cli/findings_report.h"
#include "app/figure/figure.h"
#include "app/program/modules.h"

namespace gridlens {
namespace {

constexpr std::size_t kMostOutputLines = 40;
constexpr std::size_t kLongestLine = 200;
constexpr std::size_t kLongestFileName = 60;

std::string escaped(std::string_view text) {
  return replaceAll(replaceAll(replaceAll(decodeText(text), "&", "&amp;"), "<", "&lt;"), "\"", "&quot;");
}

// All text reaches the page through this.
std::string element(std::string_view tag, std::string_view text) {
  return text.empty() ? "" : fmt::format("<{0}>{1}</{0}>\n", tag, escaped(text));
}

std::string quotedLines(const Finding& finding, const Path& folder) {
  std::vector<std::string> quotes;
  for (const FileLine& place : finding.places) {
    const SourceFile source{place.file, textOfSource(place.file, folder)};
    const std::vector<std::string_view> lines = source.lines();
    if (source.text.empty() || place.line < 1 || place.line > std::ssize(lines)) continue;
    quotes.push_back(
        fmt::format("{}:{}  {}", source.name(), place.line, excerpt(trim(lines[place.line - 1]), kLongestLine)));
  }
  return element("pre", join(quotes, "\n"));
}

std::string pageOf(const std::string& name, const Mark& mark, const Language& language) {
  const std::array verdicts{"It passes."_t, "It does not pass."_t, "It could not be checked."_t, "It took too long."_t};
  const Phrase& verdict = verdicts.at(static_cast<std::size_t>(mark.status));
  const std::map<std::string_view, std::string> fields{
      {"language", language.code},
      {"name", escaped(name)},
      {"status", nameOf(mark.status)},
      {"verdict", escaped(verdict.in(language))},
      {"details", mark.details.empty() ? element("pre", mark.message) : mark.details}};
  return replaceFields(asset("feedback.html"), [&](std::string_view field) {
    return fields.contains(field) ? std::optional(fields.at(field)) : std::nullopt;
  });
}

// The length of the folders with which all the names start.
std::size_t sharedStartOf(const std::vector<std::string>& names) {
  std::string_view shared = names.front();
  for (const std::string_view name : names) {
    const std::size_t same = std::ranges::mismatch(shared, name.substr(0, name.size() - 1)).in1 - shared.begin();
    shared = shared.substr(0, shared.substr(0, same).find_last_of("/\\") + 1);
  }
  return shared.size();
}

// One that every system takes.
std::string fileNameFor(std::string name) {
  if (name.ends_with('/')) name.pop_back();
  if (extensionOf(pathFromUtf8(name)) == ".cu") name.resize(name.size() - 3);
  const auto isForbidden = [](char letter) {
    return std::string_view("/\\:*?\"<>|").find(letter) != std::string_view::npos;
  };
  std::ranges::replace_if(name, isForbidden, '_');
  return (name.empty() || name.starts_with('.') ? "_" : "") + excerpt(name, kLongestFileName);
}

}  // namespace

std::string findingsHtml(const std::vector<Finding>& findings, const Path& folder, const Language& language) {
  std::string html;
  for (const Finding& finding : findings) {
    html += fmt::format("<section class=\"{}\">\n{}{}{}{}</section>\n", nameOf(finding.severity),
                        element("h2", headingOf(finding).in(language)), element("p", finding.where.in(language)),
                        quotedLines(finding, folder), element("p", finding.why.in(language)));
  }
  return html;
}

std::string remarkHtml(const Phrase& remark, const Language& language) { return element("p", remark.in(language)); }

std::string outputHtml(std::string_view output, const Language& language) {
  if (trim(output).empty()) return {};
  const std::string text = decodeText(output);
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, '\n')) {
    if (lines.size() > kMostOutputLines) break;
    lines.push_back(lines.size() < kMostOutputLines ? excerpt(replaceAll(line, "\t", "  "), kLongestLine) : "…");
  }
  return element("h2", "What the program printed"_t.in(language)) + element("pre", join(lines, "\n"));
}

std::string figureHtml(const LaunchResult& result, const Phrase& heading, const Language& language) {
  const std::string svg = renderFigure({result, nullptr, language, {}}, FigureFormat::svg);
  const std::string address = replaceAll(replaceAll(replaceAll(svg, "%", "%25"), "#", "%23"), "\n", " ");
  return fmt::format("{}<img alt=\"{}\" src=\"data:image/svg+xml,{}\">\n", element("h2", heading.in(language)),
                     escaped(heading.in(language)), replaceAll(replaceAll(address, "&", "%26"), "\"", "%22"));
}

void writeFeedback(const Path& folder, const std::vector<std::string>& names, const std::vector<Mark>& marks,
                   const Language& language) {
  const std::size_t shared = sharedStartOf(names);
  std::set<std::string> taken;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::string name = names[i].substr(shared);
    std::string file = fileNameFor(name);
    for (int number = 2; !taken.insert(lowercase(file)).second; ++number)
      file = fmt::format("{}-{}", fileNameFor(name), number);
    writeFile(folder / pathFromUtf8(file + ".html"), pageOf(name, marks[i], language));
  }
}

}  // namespace gridlens
