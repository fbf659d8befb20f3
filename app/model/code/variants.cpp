#include "app/model/code/variants.h"

#include <algorithm>

#include "app/base/assets.h"
#include "app/base/files.h"
#include "app/base/text.h"
#include "app/model/code/package.h"

namespace gridlens {
namespace {

constexpr std::string_view kChoicesHeading = "// gridlens choices";
constexpr std::size_t kMostVariants = 256;

// The text before the list of choices.
std::string_view codeBeforeChoices(const SourceFile& source) {
  const std::string_view text = source.text;
  for (const std::string_view line : split(text, '\n')) {
    if (trim(line) == kChoicesHeading) return text.substr(0, line.data() - text.data());
  }
  return text;
}

// "lessons/kernels/" for a built-in lesson's kernel, and else empty.
std::string lessonFolderOf(const Path& file) {
  const Path folder = file.parent_path();
  const bool isLessons = utf8(file).starts_with(kExampleFolder) && folder.parent_path().filename() == "lessons";
  return isLessons ? "lessons/" + utf8(folder.filename()) + "/" : "";
}

bool isChoiceName(std::string_view name) {
  return !name.empty() && name.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == std::string_view::npos;
}

Phrase addChoiceLine(std::string_view line, std::string_view code, std::vector<CodeChoice>& choices) {
  const std::size_t colon = line.find(':');
  const bool hasForm = line.starts_with("//") && colon != std::string_view::npos;
  const std::string name(hasForm ? trim(line.substr(2, colon - 2)) : "");
  const std::string text(hasForm ? trim(line.substr(colon + 1)) : "");
  if (text.empty() || (name == "or" ? choices.empty() : !isChoiceName(name)))
    return "Write a choice as “// NAME: code” with the name in capitals, and then “// or: other code”."_t;
  if (name == "or") {
    choices.back().alternatives.push_back(text);
    return {};
  }
  if (std::ranges::count(choices, name, &CodeChoice::name) > 0) return "\"{0}\" is given twice."_t(excerpt(name));
  const std::size_t offset = code.find(text);
  const auto overlaps = [&](const CodeChoice& other) {
    return offset < other.offset + other.alternatives.front().size() && other.offset < offset + text.size();
  };
  if (offset == std::string_view::npos || offset != code.rfind(text) || std::ranges::any_of(choices, overlaps))
    return "“{0}” must stand exactly once in the code above, and belong to no other choice."_t(excerpt(text));
  choices.push_back({name, {text}, offset, lineNumberAt(code, offset)});
  return {};
}

}  // namespace

std::size_t CodeChoice::pickIn(const CompileOptions& options) const {
  std::string value = "1";
  for (const std::string& macro : options.macros) {
    if (macro.starts_with(name + "=")) value = macro.substr(name.size() + 1);
  }
  const Count number = parseInteger(value).value_or(0);
  if (number >= 1 && number <= std::ssize(alternatives)) return static_cast<std::size_t>(number - 1);
  throw BadInput("{0}: {1}"_t(
      excerpt(name), "\"{0}\" is not a whole number from {1} to {2}."_t(excerpt(value), 1, alternatives.size())));
}

void CodeChoice::pick(std::size_t alternative, CompileOptions& options) const {
  std::erase_if(options.macros, [&](const std::string& macro) { return macro.starts_with(name + "="); });
  if (alternative > 0) options.macros.push_back(name + "=" + std::to_string(alternative + 1));
}

SourceFile readSource(const Path& file) {
  if (isPacked(file)) return packedKernel(file).sources.front();
  if (utf8(file).starts_with(kExampleFolder)) {
    const std::string folder = lessonFolderOf(file);
    const std::string_view text = asset((folder.empty() ? "examples/" : folder) + utf8(file.filename()));
    if (text.empty()) throw fileError(file, "there is no such example"_t);
    return {file, std::string(text)};
  }
  std::string text = readTextFile(file);
  if (text.find('\0') != std::string::npos) throw fileError(file, "this is not a text file"_t);
  return {file, std::move(text)};
}

std::vector<CodeChoice> choicesOf(const SourceFile& source) {
  const std::string_view code = codeBeforeChoices(source);
  const std::vector<std::string_view> list = split(std::string_view(source.text).substr(code.size()), '\n');
  std::vector<CodeChoice> choices;
  for (std::size_t i = 1; i < list.size(); ++i) {
    if (trim(list[i]).empty()) continue;
    const Phrase complaint = addChoiceLine(trim(list[i]), code, choices);
    if (complaint.empty()) continue;
    throw BadInput(
        "{0}, line {1}: {2}"_t(excerpt(utf8(source.path), 300), std::ranges::count(code, '\n') + i + 1, complaint));
  }
  return choices;
}

SourceFile variantOf(const SourceFile& source, const CompileOptions& options) {
  std::vector<CodeChoice> choices = choicesOf(source);
  std::string code(codeBeforeChoices(source));
  // From the end, so that the offsets hold.
  std::ranges::sort(choices, std::greater(), &CodeChoice::offset);
  for (const CodeChoice& choice : choices)
    code.replace(choice.offset, choice.alternatives.front().size(), choice.alternatives[choice.pickIn(options)]);
  return {source.path, std::move(code)};
}

CompileOptions withoutPicks(const std::vector<CodeChoice>& choices, CompileOptions options) {
  for (const CodeChoice& choice : choices) choice.pick(0, options);
  return options;
}

std::vector<CompileOptions> allPicks(const std::vector<CodeChoice>& choices, const CompileOptions& options) {
  std::vector<CompileOptions> all{options};
  for (const CodeChoice& choice : choices) {
    if (all.size() * choice.alternatives.size() > kMostVariants)
      throw BadInput("The choices make more than {0} variants."_t(kMostVariants));
    std::vector<CompileOptions> more;
    for (const CompileOptions& one : all) {
      for (std::size_t i = 0; i < choice.alternatives.size(); ++i) choice.pick(i, more.emplace_back(one));
    }
    all = std::move(more);
  }
  return all;
}

std::string variantName(const SourceFile& source, const CompileOptions& options) {
  std::string name;
  for (const CodeChoice& choice : choicesOf(source)) name += "-" + std::to_string(choice.pickIn(options) + 1);
  return name;
}

std::string_view carriedFor(const Path& file, const CompileOptions& options, std::string_view extension) {
  const std::string folder = lessonFolderOf(file);
  if (folder.empty()) return {};
  return asset("generated/" + folder + utf8(file.stem()) + variantName(readSource(file), options) +
               std::string(extension));
}

}  // namespace gridlens
