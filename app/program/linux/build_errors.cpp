#include "app/program/linux/build_errors.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "app/base/assets.h"
#include "app/base/encoding.h"
#include "app/base/files.h"
#include "app/base/sandbox.h"
#include "app/base/text.h"
#include "app/compile/loading.h"
#include "app/compile/pasted.h"
#include "app/compile/sources.h"
#include "app/program/nvcc_arguments.h"

namespace gridlens {
namespace {

constexpr std::size_t kMostErrorLines = 60;
constexpr std::string_view kExternIsStatic = "is treated as a static definition";

struct PlacedError {
  Path file;
  std::size_t line;
  std::string_view text;
};

// Reads "a.cu(12): error" and "a.cu:12:3: error", in the user's own files.
std::vector<PlacedError> placedErrorsIn(std::string_view output, const Path& sandbox) {
  std::vector<PlacedError> errors;
  for (const std::string_view line : split(output, '\n')) {
    const std::size_t label = line.find(": error");
    if (label == std::string_view::npos || label == 0) continue;
    const std::size_t nameEnd = line[label - 1] == ')' ? line.rfind('(', label) : line.find(':');
    const Path file = pathFromUtf8(line.substr(0, nameEnd));
    const std::string_view rest = line.substr(nameEnd + 1);
    const auto number = static_cast<std::size_t>(parseInteger(rest.substr(0, rest.find_first_of(":)"))).value_or(0));
    if (std::error_code error;
        number > 0 && is_regular_file(file, error) && !isLibraryFile(file) && mayReadFor(file, sandbox))
      errors.push_back({file, number, line.substr(label)});
  }
  return errors;
}

Phrase atPlace(const Path& file, std::size_t line, const Phrase& what) {
  return "{0}: {1}"_t(fmt::format("{}:{}", excerpt(utf8(file.filename())), line), what);
}

Phrase strayCharacterIn(std::string_view output, const std::vector<PlacedError>& errors) {
  const bool sawNotebookLine = contains(output, "%%");  // nvcc quotes it
  std::set<Path> read;
  for (const PlacedError& error : errors) {
    if (!read.insert(error.file).second) continue;
    const std::string text = readTextFile(error.file);
    if (const auto stray = findStrayCharacter(sawNotebookLine ? text : withoutNotebookLine(text)))
      return atPlace(error.file, stray->line, stray->message);
  }
  return {};
}

Phrase cannotRun(std::string_view name) { return "gridlens cannot run {0}."_t(excerpt(name)); }

// The linker names a header of the toolkit's or a generated file where a call comes through one. The user's own line is
// then the first that has the name.
Phrase refusalAt(std::string_view place, std::string_view name, const std::vector<std::string>& sources) {
  Phrase what = cannotRun(name);
  const std::vector<std::string_view> parts = split(place, ':');
  for (std::size_t i = 1; i < parts.size(); ++i) {
    const Path file = pathFromUtf8(trim(parts[i - 1]));
    const std::optional<Count> line = parseInteger(parts[i]);
    if (line && !isLibraryFile(file) && !contains(utf8(file), ".cudafe")) return atPlace(file, *line, what);
  }
  for (const std::string& source : sources) {
    const std::string text = readTextFile(pathFromUtf8(source));
    if (const std::size_t at = text.find(name); at != std::string::npos)
      return atPlace(pathFromUtf8(source), lineNumberAt(text, at), what);
  }
  return what;
}

// Our header of cuBLAS declares only what runs, so any other call is an unknown name. Empty for another error.
std::string_view missingBlasCallIn(std::string_view error) {
  constexpr std::string_view kPrefix = "cublas";
  const std::size_t at = error.find(kPrefix);
  const bool isUnknownName = contains(error, "\" is undefined") || contains(error, "was not declared");  // nvcc, g++
  if (at == std::string_view::npos || !isUnknownName) return {};
  const std::string_view rest = error.substr(at);
  const std::string_view name(rest.begin(), std::ranges::find_if_not(rest, isWordCharacter));
  // It may instead be the end of a longer name, or what g++ suggests after the error.
  const bool isThatName = std::isalnum(static_cast<unsigned char>(error[at - 1])) == 0 && at < error.find(" was not");
  const bool looksLikeCall =
      name.size() > kPrefix.size() && std::isupper(static_cast<unsigned char>(name[kPrefix.size()])) != 0;
  const bool isOurs = contains(asset("runtime/include/cublas_v2.h"), name);
  return isThatName && looksLikeCall && !isOurs ? name : std::string_view();
}

// Reads the linker's "a.cu:12: undefined reference to `cublasCreate'" and "a.cu:3:10: fatal error: cublas.h: No such".
Phrase refusalsIn(std::string_view output, const std::vector<PlacedError>& errors,
                  const std::vector<std::string>& sources) {
  Phrase refusals;
  std::set<std::string_view> named;
  for (const std::string_view line : split(output, '\n')) {
    for (const std::string_view sign : {": undefined reference to `", ": fatal error: "}) {
      const std::size_t at = line.find(sign);
      if (at == std::string_view::npos) continue;
      std::string_view name = line.substr(at + sign.size());
      name = name.substr(0, name.find_first_of("':"));
      for (const std::string_view ending : {"_ptsz", "_ptds", "_v2"}) {
        if (name.ends_with(ending)) name.remove_suffix(ending.size());
      }
      const bool isToolkitHeader = name.starts_with("cuda") && name.ends_with(".h");
      if (belongsToNvidia(name) && !isToolkitHeader && named.insert(name).second)
        refusals = refusals.then(refusalAt(line.substr(0, at), name, sources));
    }
  }
  for (const PlacedError& error : errors) {
    if (const std::string_view name = missingBlasCallIn(error.text); !name.empty() && named.insert(name).second)
      refusals = refusals.then(atPlace(error.file, error.line, cannotRun(name)));
  }
  return refusals;
}

}  // namespace

void throwCompilerFailure(const std::string& output, const std::vector<std::string>& sources, const Path& sandbox) {
  const std::vector<PlacedError> errors = placedErrorsIn(output, sandbox);
  if (const Phrase refusals = refusalsIn(output, errors, sources); !refusals.empty())
    throw BadInput(refusals.then(
        "It has the everyday calls of the CUDA runtime, cuBLAS and cuRAND, and no other library of NVIDIA's."_t));
  const auto needsLinking = [](std::string_view text) {
    return contains(text, "requires separate compilation mode") || contains(text, kExternIsStatic);
  };
  if (needsLinking(output)) {
    const Phrase what = needsLinkedCode();
    const auto placed = std::ranges::find_if(errors, needsLinking, &PlacedError::text);
    throw BadInput(placed == errors.end() ? what : atPlace(placed->file, placed->line, what));
  }
  std::vector<std::string> lines;
  const std::string text = decodeText(output);
  for (const std::string_view line : split(trim(text), '\n')) {
    if (lines.size() < kMostErrorLines) lines.push_back(excerpt(replaceAll(line, "\t", " "), 400));
  }
  const Phrase message =
      strayCharacterIn(output, errors).then("The program does not compile.{0}"_t("\n" + join(lines, "\n")));
  if (!contains(output, "undefined reference")) throw SourceRefused(message);
  throw BadInput(message);
}

bool refusesOnlySharedExterns(std::string_view output, const Path& sandbox) {
  bool refuses = false;
  for (const PlacedError& error : placedErrorsIn(output, sandbox)) {
    if (!contains(error.text, kExternIsStatic)) continue;
    const std::string text = readTextFile(error.file);
    const std::vector<std::string_view> lines = split(text, '\n');
    if (error.line > lines.size() || !contains(lines[error.line - 1], "__shared__")) return false;
    refuses = true;
  }
  return refuses;
}

}  // namespace gridlens
