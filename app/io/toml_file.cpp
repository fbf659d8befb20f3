#include "app/io/toml_file.h"

#include <algorithm>
#include <sstream>

#include "app/base/files.h"
#include "app/base/shown_path.h"
#include "app/base/text.h"
#include "app/io/toml_screen.h"
#include "app/model/code/package.h"

namespace gridlens {
namespace {

BadInput lineError(const Path& file, std::size_t line, const Phrase& why) {
  return BadInput("{0}, line {1}: {2}"_t(shownPath(file), line, why));
}

// Advice on the usual slips, which the parser's own words do not give.
Phrase adviceOn(std::string_view line) {
  const auto has = [&](std::string_view part) { return line.find(part) != std::string_view::npos; };
  if (has("“") || has("”") || has("＝")) return "Use plain quotes and equals signs: \" and =."_t;
  if (has("\u00A0") || has("\u3000")) return "Use plain spaces: this line has a no-break or full-width one."_t;
  if (has("\\") && has("\"")) return "Write a path with / or put it in single quotes."_t;
  if (has("=") && !has("\"") && !has("'") && !has("[")) return "Text needs quotes, as in size = \"9x5\"."_t;
  return {};
}

}  // namespace

toml::table parseToml(std::string_view text, const Path& file) {
  const auto invalid = [&](std::size_t place, std::string_view description) {
    const std::vector<std::string_view> lines = split(text, '\n');
    const std::size_t line = std::clamp<std::size_t>(place, 1, lines.size());
    const Phrase why = "This is not valid TOML ({0})."_t(excerpt(description, 200));
    const bool redefines = description.find("redefine") != std::string_view::npos;
    return lineError(file, line, redefines ? why : why.then(adviceOn(lines[line - 1])));
  };
  const ScreenedToml screened = screenToml(text);
  if (!screened.problem.empty()) throw invalid(std::ranges::count(screened.text, '\n') + 1, screened.problem);
  try {
    return toml::parse(screened.text);
  } catch (const toml::parse_error& error) {
    throw invalid(error.source().begin.line, error.description());
  }
}

std::string readTomlText(const Path& file) {
  return isPublishedFile(file) ? loadPackage(file)->document : readTextFile(file);
}

toml::table readToml(const Path& file) { return parseToml(readTomlText(file), file); }

BadInput tomlError(const Path& file, const toml::node& where, const Phrase& why) {
  return lineError(file, std::max<std::size_t>(where.source().begin.line, 1), why);
}

std::vector<TomlEntry> entriesOf(const toml::table& table, const std::vector<std::string>& knownKeys,
                                 const Path& file) {
  std::vector<TomlEntry> entries;
  for (const auto& [key, value] : table) entries.push_back({std::string(key.str()), &value});
  std::ranges::sort(entries, [](const TomlEntry& left, const TomlEntry& right) {
    return left.value->source().begin < right.value->source().begin;
  });
  for (auto entry = entries.begin(); entry != entries.end(); ++entry) {
    try {
      entry->key = knownKeys[findChoice(entry->key, knownKeys)];
    } catch (const BadInput& error) {
      throw tomlError(file, *entry->value, "Unknown key."_t.then(error.message()));
    }
    if (std::ranges::find(entries.begin(), entry, entry->key, &TomlEntry::key) != entry) {
      throw tomlError(file, *entry->value, "\"{0}\" is given twice."_t(entry->key));
    }
  }
  return entries;
}

void requireFormat(const toml::table& document, int newest, const Path& file) {
  for (const auto& [key, value] : document) {
    if (lowercase(key.str()) != "format") continue;
    const Count format =
        value.is_string() ? parseInteger(value.as_string()->get()).value_or(0) : value.value_or(Count{0});
    if (format < 1) throw tomlError(file, value, "The format must be a whole number, as in format = {0}."_t(newest));
    if (format > newest) {
      throw tomlError(file, value,
                      "This file has format {0}, but this gridlens reads up to format {1}. Use a newer gridlens."_t(
                          format, newest));
    }
  }
}

std::string tomlString(std::string_view text) {
  if (!isUtf8(text)) throw BadInput("\"{0}\" cannot be saved: it is not UTF-8."_t(excerpt(text)));
  std::ostringstream quoted;
  quoted << toml::toml_formatter(toml::value<std::string>(std::string(text)),
                                 toml::format_flags::allow_unicode_strings);
  return quoted.str();
}

}  // namespace gridlens
