#include "app/compile/nvcc_output.h"

#include <algorithm>

#include "app/base/text.h"
#include "app/compile/sources.h"

namespace gridlens {
namespace {

using Sources = std::vector<SourceFile>;

constexpr std::string_view kRegisterLimit = "\n// maxrregcount ";

std::string withUsersNames(const Sources& sources, std::string text) {
  for (std::size_t i = 0; i < sources.size(); ++i) text = replaceAll(text, stagedName(i), sources[i].name());
  return excerpt(text, 400);
}

// Reads "file(12): error: why" from nvcc and "file:12:3: fatal error: why" from the host's preprocessor.
std::optional<Diagnostic> diagnosticIn(const Sources& sources, std::string_view line,
                                       std::initializer_list<const char*> labels) {
  std::size_t label = std::string_view::npos;
  for (const char* form : labels) label = std::min(label, line.find(form));
  if (label == std::string_view::npos || line.starts_with(' ')) return std::nullopt;
  const std::string_view place = line.substr(0, label);
  const std::size_t nameEnd = std::min(place.find_first_of(":(", place.find_last_of("/\\") + 1), place.size());
  const std::optional<int> source = sourceNamed(sources, place.substr(0, nameEnd));
  if (!source) return Diagnostic{{}, excerpt(line, 400)};
  const std::string_view digits = place.substr(std::min(place.size(), nameEnd + 1));
  const Count number = parseInteger(digits.substr(0, digits.find_first_of(":),"))).value_or(0);
  const Count lines = std::ranges::count(sources[*source].text, '\n') + 1;
  return Diagnostic{{*source, static_cast<int>(std::clamp<Count>(number, 0, lines))},
                    withUsersNames(sources, std::string(line.substr(label + 2)))};
}

// The 12 of "Used 12 registers".
Count numberBefore(std::string_view line, std::string_view unit) {
  if (!contains(line, unit)) return 0;
  return parseInteger(split(line.substr(0, line.find(unit)), ' ').back()).value_or(0);
}

}  // namespace

std::vector<Diagnostic> errorsIn(const std::string& output, const Sources& sources) {
  std::vector<Diagnostic> errors;
  for (const std::string_view line : split(output, '\n')) {
    const auto error = diagnosticIn(sources, line, {": error", ": fatal error", ": catastrophic error"});
    if (error) errors.push_back(*error);
  }
  if (errors.empty()) errors.push_back({{}, withUsersNames(sources, replaceAll(trim(output), "\n", " "))});
  return errors;
}

std::vector<Diagnostic> warningsIn(const std::string& output, const Sources& sources) {
  std::vector<Diagnostic> warnings;
  for (const std::string_view line : split(output, '\n')) {
    const auto warning = diagnosticIn(sources, line, {": warning"});
    if (warning && warning->place.line > 0) warnings.push_back(*warning);
  }
  return warnings;
}

std::string withRegisterLimit(std::string_view ptx, std::string_view ptxasOptions) {
  constexpr std::string_view kDigits = "0123456789";
  const std::size_t number = ptxasOptions.find_first_of(kDigits, ptxasOptions.rfind("-maxrregcount"));
  if (number == std::string_view::npos) return std::string(ptx);
  ptxasOptions.remove_prefix(number);
  return std::string(ptx)
      .append(kRegisterLimit)
      .append(ptxasOptions.substr(0, ptxasOptions.find_first_not_of(kDigits)));
}

std::optional<Count> registerLimitIn(std::string_view ptx) {
  const std::size_t at = ptx.rfind(kRegisterLimit);
  return at == std::string_view::npos ? std::nullopt : parseInteger(ptx.substr(at + kRegisterLimit.size()));
}

Assembled assembledFrom(const std::string& output) {
  Assembled assembled;
  std::string kernel;
  for (const std::string_view line : split(output, '\n')) {
    // "ptxas info    : what" or "ptxas kernel.ptx, line 7; error   : what"
    const std::string_view label = trim(line.substr(0, line.find(':')));
    const std::string_view what = trim(line.substr(std::min(line.find(':'), line.size() - 1) + 1));
    if (label.ends_with("error") || what.starts_with("Unresolved extern") || what.starts_with("Parsing error")) {
      assembled.errors.push_back({static_cast<int>(numberBefore(label, ";")), std::string(what)});
    } else if (what.starts_with("Compiling entry function '")) {
      kernel = split(what, '\'')[1];
    } else if (what.starts_with("Used ")) {
      assembled.kernels.try_emplace(kernel, numberBefore(what, " registers"), numberBefore(what, " bytes smem"));
    }
  }
  return assembled;
}

}  // namespace gridlens
