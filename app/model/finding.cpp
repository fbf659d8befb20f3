#include "app/model/finding.h"

#include <algorithm>

#include "app/base/text.h"

namespace gridlens {

Phrase FileLine::text() const {
  return line == 0 ? "an unknown line"_t : Phrase(excerpt(utf8(file.filename())) + ":" + std::to_string(line));
}

void Finding::addPlaces(const std::vector<FileLine>& more) {
  for (const FileLine& place : more) {
    if (place.line > 0 && std::ranges::count(places, place) == 0) places.push_back(place);
  }
  if (mainFile.empty() && !places.empty()) mainFile = places.front().file;
}

std::vector<int> Finding::lines() const {
  std::vector<int> numbers;
  for (const FileLine& place : places) {
    if (place.file == mainFile) numbers.push_back(place.line);
  }
  return numbers;
}

int Finding::line() const {
  const std::vector<int> numbers = lines();
  return numbers.empty() ? 0 : numbers.front();
}

Finding asWarning(Finding finding) {
  finding.severity = Severity::warning;
  return finding;
}

void siftFindings(std::vector<Finding>& findings, const CheckOptions& chosen) {
  std::erase_if(findings, [&](const Finding& finding) { return chosen.allowed.contains(finding.code); });
  // A wrong index that has two threads write one element is the cause of their race, and comes first.
  const bool indexIsToBlame = std::ranges::any_of(findings, [](const Finding& finding) {
    const bool collides = finding.code == FindingCode::missed &&
                          (finding.blames == Part::coords || finding.blames == Part::index) && finding.launch;
    return collides || (finding.code == FindingCode::duplicate && finding.blames != Part::other);
  });
  std::ranges::stable_sort(findings, {}, [&](const Finding& finding) {
    return std::tuple(finding.severity, indexIsToBlame && finding.code == FindingCode::race, finding.code);
  });
}

}  // namespace gridlens
