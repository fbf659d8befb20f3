#include "app/compile/web/clang_output.h"

#include "app/base/text.h"
#include "app/compile/sources.h"

namespace gridlens {
namespace {

// From "blur.cu:12:5" or "blur.cu:12".
SourcePlace placeIn(std::string_view text, const std::vector<SourceFile>& sources) {
  Count line = 0;
  for (int numbers = 0; numbers < 2 && parseInteger(text.substr(text.rfind(':') + 1)); ++numbers) {
    line = *parseInteger(text.substr(text.rfind(':') + 1));
    text = text.substr(0, text.rfind(':'));
  }
  const std::optional<int> source = line > 0 ? sourceNamed(sources, utf8(absolute(pathFromUtf8(text)))) : std::nullopt;
  return source ? SourcePlace{*source, static_cast<int>(line)} : SourcePlace();
}

// "format specifies type 'unsigned long' but the argument has type 'uint64_t' (aka 'unsigned long long')" is right on
// Linux, and is made to work here.
bool onlyMixesLongs(std::string_view warning) {
  const std::size_t but = warning.find(" but the argument has type ");
  const auto isLong = [](std::string_view text) { return text.find("long") != std::string_view::npos; };
  return but != std::string_view::npos && isLong(warning.substr(0, but)) && isLong(warning.substr(but));
}

}  // namespace

std::vector<Diagnostic> clangDiagnostics(std::string_view output, const std::vector<SourceFile>& sources, bool errors) {
  constexpr std::string_view kIncluded = "In file included from ";
  std::vector<Diagnostic> found;
  SourcePlace including;
  bool isWanted = false;
  for (const std::string_view line : split(output, '\n')) {
    if (line.starts_with(kIncluded)) {
      const SourcePlace place = placeIn(line.substr(kIncluded.size(), line.size() - kIncluded.size() - 1), sources);
      if (place.line > 0) including = place;
    }
    for (const std::string_view kind : {"note", "warning", "error", "fatal error"}) {
      const std::size_t at = line.find(": " + std::string(kind) + ": ");
      if (at == std::string_view::npos) continue;
      const SourcePlace place = placeIn(line.substr(0, at), sources);
      if (kind != "note") isWanted = errors == (kind != "warning") && !onlyMixesLongs(line);
      if (kind != "note" && isWanted)
        found.push_back({place, excerpt(replaceAll(line.substr(at + 2), "fatal error", "error"), 400)});
      if (kind == "note" && isWanted && found.back().place.line == 0) found.back().place = place;
      break;
    }
  }
  for (Diagnostic& each : found) each.place = each.place.line > 0 ? each.place : including;
  if (errors && found.empty()) found.push_back({{}, excerpt(replaceAll(trim(output), "\n", " "), 400)});
  return found;
}

}  // namespace gridlens
