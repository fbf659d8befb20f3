#include "app/io/compile_options.h"

#include <algorithm>
#include <cctype>

#include "app/base/choices.h"
#include "app/base/files.h"
#include "app/base/text.h"
#include "app/model/code/package.h"

namespace gridlens {
namespace {

// Commas part the items, as for nvcc, but not between brackets or quotes.
std::vector<std::string> itemsOf(std::string_view text) {
  std::vector<std::string> items(1);
  int depth = 0;
  bool quoted = false;
  for (const char letter : text) {
    quoted ^= letter == '"';
    if (!quoted) depth += letter == '(' || letter == '{' ? 1 : letter == ')' || letter == '}' ? -1 : 0;
    if (letter == ',' && depth == 0 && !quoted) {
      items.emplace_back();
    } else {
      items.back() += letter;
    }
  }
  return items;
}

// It must stay one line of source.
bool isMacro(std::string_view text) {
  const std::string_view name = text.substr(0, text.find_first_of("=("));
  const auto inName = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  const auto isControl = [](unsigned char letter) { return letter < ' '; };
  return !name.empty() && std::isdigit(static_cast<unsigned char>(name[0])) == 0 && std::ranges::all_of(name, inName) &&
         std::ranges::none_of(text, isControl) && !text.ends_with('\\') && text.find("/*") == std::string_view::npos;
}

}  // namespace

void readIncludePaths(CompileOptions& options, const std::string& text, const Path& folder) {
  if (isPublishedFile(folder)) throw fileError(folder, "it does not hold {0}"_t(excerpt(text)));
  std::string name;
  // A comma may also be part of a folder's name.
  for (const std::string_view part : split(text, ',')) {
    name += (name.empty() ? "" : ",") + std::string(part);
    std::error_code error;
    const Path path = canonical(folder / pathFromUtf8(replaceAll(name, "\\", "/")), error);
    if (name == "none") {
      options.includePaths.clear();
    } else if (error || !is_directory(path, error)) {
      continue;
    } else if (std::ranges::count(options.includePaths, path) == 0) {
      options.includePaths.push_back(path);
    }
    name.clear();
  }
  if (!name.empty()) throw fileError(folder / pathFromUtf8(name), "there is no such folder"_t);
}

void readMacros(CompileOptions& options, const std::string& text) {
  for (const std::string& item : itemsOf(text)) {
    const std::string macro(trim(item));
    if (!isMacro(macro)) throw BadInput("\"{0}\" is not a macro such as TILE=16."_t(excerpt(macro)));
    if (macro == "none") {
      options.macros.clear();
    } else {
      options.macros.push_back(macro);
    }
  }
}

void readStandard(CompileOptions& options, const std::string& text) {
  const std::vector<std::string> standards{"auto", "c++03", "c++11", "c++14", "c++17", "c++20"};
  const std::size_t chosen = findChoice(text, standards);
  options.standard = chosen == 0 ? "" : standards[chosen];
}

std::string listText(std::vector<std::string> list, const std::vector<std::string>& base) {
  if (!base.empty()) list.insert(list.begin(), "none");
  return join(list, ",");
}

std::vector<std::string> includePathsOf(const CompileOptions& options) {
  std::vector<std::string> names(options.includePaths.size());
  std::ranges::transform(options.includePaths, names.begin(), utf8);
  return names;
}

}  // namespace gridlens
