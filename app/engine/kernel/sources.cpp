#include "app/engine/kernel/sources.h"

#include <algorithm>

#include "app/base/assets.h"
#include "app/base/encoding.h"
#include "app/base/files.h"
#include "app/base/text.h"
#include "app/model/kernel/choice.h"

namespace gridlens {
namespace {

constexpr std::size_t kMostSources = 1000;
constexpr std::string_view kStagedPrefix = "gridlens_source_";

struct Include {
  Path file;
  std::string_view rest;  // of its line
};

// The header that this line includes, if it lies beside the including file or beside the kernel's.
std::optional<Include> includeIn(std::string_view line, const Path& including, const Path& kernel) {
  for (const std::string_view word : {"#", "include"}) {
    line = trim(line);
    if (!line.starts_with(word)) return std::nullopt;
    line.remove_prefix(word.size());
  }
  line = trim(line);
  const bool quoted = line.starts_with('"');
  const std::size_t end = line.find(quoted ? '"' : '>', 1);
  if (end == std::string_view::npos || (!quoted && !line.starts_with('<'))) return std::nullopt;
  const Path name = pathFromUtf8(replaceAll(line.substr(1, end - 1), "\\", "/"));
  // A student's program may well be called "vector" or "random".
  if (!quoted && !name.has_extension()) return std::nullopt;
  for (const Path& beside : {quoted ? including : kernel, kernel}) {
    std::error_code error;
    const Path file = canonical(beside.parent_path() / name, error);
    if (!error && is_regular_file(file, error)) return Include{file, line.substr(end + 1)};
  }
  return std::nullopt;
}

SourceFile readSource(const Path& file) {
  if (utf8(file).starts_with(kExampleFolder)) {
    const std::string_view text = asset("examples/" + utf8(file.filename()));
    if (text.empty()) throw fileError(file, "there is no such example"_t);
    return {file, std::string(text)};
  }
  const std::string text = readTextFile(file);
  if (text.find('\0') != std::string::npos) throw fileError(file, "this is not a text file"_t);
  return {file, fromUtf8OrGbk(text)};
}

}  // namespace

std::vector<SourceFile> readSources(const Path& file) {
  std::vector<SourceFile> sources{readSource(file)};
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const SourceFile source = sources[i];
    for (const std::string_view line : split(source.text, '\n')) {
      const std::optional<Include> include = includeIn(line, source.path, file);
      if (!include || std::ranges::find(sources, include->file, &SourceFile::path) != sources.end()) continue;
      if (sources.size() == kMostSources) throw fileError(file, "it includes more than {0} files"_t(kMostSources));
      sources.push_back(readSource(include->file));
    }
  }
  return sources;
}

std::string stagedName(std::size_t source) { return std::string(kStagedPrefix) + std::to_string(source) + ".cu"; }

std::string stagedText(const std::vector<SourceFile>& sources, std::size_t source) {
  std::string text;
  for (const std::string_view line : split(sources[source].text, '\n')) {
    const std::optional<Include> include = includeIn(line, sources[source].path, sources.front().path);
    const auto header = include ? std::ranges::find(sources, include->file, &SourceFile::path) : sources.end();
    if (header == sources.end()) {
      text.append(line);
    } else {
      text.append("#include \"" + stagedName(header - sources.begin()) + "\"").append(include->rest);
    }
    text += '\n';
  }
  return text;
}

std::optional<int> stagedSource(std::string_view path) {
  const std::size_t start = path.rfind(kStagedPrefix);
  if (start == std::string_view::npos) return std::nullopt;
  path.remove_prefix(start + kStagedPrefix.size());
  const std::optional<Count> number = parseInteger(path.substr(0, path.find('.')));
  if (!number || *number < 0 || *number >= Count{kMostSources}) return std::nullopt;
  return static_cast<int>(*number);
}

}  // namespace gridlens
