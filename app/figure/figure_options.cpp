#include <algorithm>

#include "app/base/encoding.h"
#include "app/base/error.h"
#include "app/base/text.h"
#include "app/figure/figure_views.h"

namespace gridlens {
namespace {

constexpr double kPointsPerInch = 72;
constexpr std::size_t kMostViews = 12;

double parseWidth(const std::string& typed) {
  const std::string text = replaceAll(lowercase(trim(narrowed(typed))), ",", ".");
  const std::size_t unitStart = std::max<std::size_t>(text.size(), 2) - 2;
  const double number = parseDecimal(trim(text.substr(0, unitStart))).value_or(0);
  const std::string unit = text.substr(unitStart);
  const double points = number * (unit == "cm"   ? kPointsPerCentimetre
                                  : unit == "mm" ? kPointsPerCentimetre / 10
                                  : unit == "in" ? kPointsPerInch
                                  : unit == "pt" ? 1
                                                 : 0);
  if (points >= 4 * kPointsPerCentimetre && points <= kWidestFigure) return points;
  throw BadInput("\"{0}\" is not a width from 4cm to 100cm. The units are cm, mm, in and pt."_t(excerpt(typed)));
}

CellRange parseRegion(const std::string& typed) {
  std::string text = lowercase(narrowed(typed));
  for (const char* times : {"x", "×", "*"}) text = replaceAll(text, times, ",");
  std::vector<Count> numbers;
  for (const std::string_view part : split(text, ',')) numbers.push_back(parseInteger(part).value_or(-1));
  const auto fits = [](Count number) { return number >= 0 && number <= INT32_MAX; };
  if (numbers.size() != 4 || !std::ranges::all_of(numbers, fits) || numbers[2] == 0 || numbers[3] == 0) {
    throw BadInput("\"{0}\" is not a region. Give its corner and its size, as in 60,50,20x14."_t(excerpt(typed)));
  }
  return {numbers[0], numbers[1], numbers[0] + numbers[2], numbers[1] + numbers[3]};
}

TimeRange parseTimes(const std::string& typed) {
  const std::string text = narrowed(typed);
  std::vector<double> times;
  for (const std::string_view part : split(text, ',')) times.push_back(parseDecimal(trim(part)).value_or(-1) * 1000);
  if (times.size() == 2 && times[0] >= 0 && times[1] - times[0] >= 0.01) return {times[0], times[1]};
  throw BadInput("\"{0}\" is not a start and a later end in milliseconds, as in 0.5,2."_t(excerpt(typed)));
}

std::vector<std::string> parseViews(const std::string& typed) {
  const std::vector<std::string> names = viewNames(&View::inFigures);
  std::vector<std::string> views;
  const std::string text = narrowed(typed);
  for (const std::string_view word : split(text, ',')) views.push_back(names[findChoice(word, names)]);
  if (views.size() > kMostViews) throw BadInput("A figure holds up to {0} views."_t(kMostViews));
  return views;
}

int parseWithin(const std::string& typed, Count least, Count most = INT32_MAX) {
  const Count number = parseInteger(typed).value_or(least - 1);
  if (number < least || number > most)
    throw BadInput("\"{0}\" is not a whole number from {1} to {2}."_t(excerpt(typed), least, most));
  return static_cast<int>(number);
}

void choose(FigureOptions& options, const std::string& typed, bool shown) {
  const std::string text = narrowed(typed);
  for (const std::string_view word : split(text, ',')) options.chosen[parseChoice<FigurePart>(word)] = shown;
}

std::string parseCaption(const std::string& typed) {
  constexpr std::size_t kLongest = 2000;
  if (typed.size() > kLongest) throw BadInput("A caption holds up to {0} bytes."_t(grouped(kLongest)));
  return replaceAll(replaceAll(replaceAll(decodeText(typed), "\r", ""), "\t", " "), "\\n", "\n");
}

}  // namespace

bool FigureOptions::isQuestion() const {
  return blank || (std::ranges::count(views, "blank") > 0 && std::ranges::count(views, "coverage") == 0);
}

bool FigureOptions::shows(FigurePart part, const Scene& scene) const {
  if (const auto choice = chosen.find(part); choice != chosen.end()) return choice->second;
  // The verdict is that of one launch, and would deny a race between streams.
  if (part == FigurePart::verdict && std::ranges::count(views, "timeline") > 0) return false;
  if (!isQuestion()) return true;
  return part != FigurePart::verdict && part != FigurePart::engine &&
         (part != FigurePart::grid || scene.gridRule == GridRule::byHand);
}

void applyFigureOption(FigureOptions& options, const Option& flag) {
  const auto& [key, value] = flag;
  try {
    if (key == "view") options.views = parseViews(value);
    if (key == "labels") options.labels = parseChoice<CellLabel>(value);
    if (key == "theme") options.theme = parseChoice<Theme>(replaceAll(lowercase(value), "gray", "grey"));
    if (key == "backdrop") options.backdrop = parseChoice<Backdrop>(value);
    if (key == "by") options.stepUnit = parseChoice<StepUnit>(value);
    if (key == "select") options.selection = value;
    if (key == "region") options.region = parseRegion(value);
    if (key == "between") options.times = parseTimes(value);
    if (key == "width") options.width = parseWidth(value);
    if (key == "dpi") options.dpi = parseWithin(value, 36, 1200);
    if (key == "phase") options.inside.phase = parseWithin(value, 1) - 1;
    if (key == "line") options.inside.line = parseWithin(value, 1);
    if (key == "step") options.inside.visit = options.inside.request = parseWithin(value, 1) - 1;
    if (key == "stack") options.inside.stacked = findChoice(value, {"no", "yes"}) == 1;
    if (key == "transparent") options.transparent = true;
    if (key == "blank") options.blank = true;
    if (key == "bilingual") options.bilingual = true;
    if (key == "caption") options.caption = parseCaption(value);
    if (key == "hide" || key == "show") choose(options, value, key == "show");
  } catch (const BadInput& failure) {
    throw BadInput("{0}: {1}"_t("--" + key, failure.message()));
  }
}

}  // namespace gridlens
