#include "app/io/option_values.h"

#include <algorithm>

#include "app/base/error.h"
#include "app/base/files.h"
#include "app/base/text.h"
#include "app/model/code/package.h"

namespace gridlens {
namespace {

// The numbers of "9x5" or "(9, 5)"; none if the text has another form.
std::vector<Count> dimensionsIn(std::string_view text, Count least, Count most) {
  std::string plain(trim(lowercase(narrowed(text))));
  if ((plain.starts_with('(') && plain.ends_with(')')) || (plain.starts_with('[') && plain.ends_with(']'))) {
    plain = plain.substr(1, plain.size() - 2);
  }
  for (const char* separator : {"×", "*", ","}) plain = replaceAll(plain, separator, "x");
  std::vector<Count> numbers;
  for (const std::string_view part : split(plain, 'x')) {
    if (trim(part).empty() || trim(part).find_first_not_of("-0123456789") != std::string_view::npos) return {};
    numbers.push_back(parseNumber(part, least, most));
  }
  return numbers;
}

}  // namespace

Count parseNumber(std::string_view text, Count least, Count most) {
  const std::optional<Count> number = parseInteger(narrowed(text));
  if (number && *number >= least && *number <= most) return *number;
  throw BadInput("\"{0}\" is not a whole number from {1} to {2}."_t(excerpt(trim(text)), least, most));
}

Point parseSize(std::string_view text) {
  const std::vector<Count> numbers = dimensionsIn(text, 1, INT32_MAX);
  if (numbers.size() == 2) return {numbers[0], numbers[1]};
  Phrase why = "\"{0}\" is not a width and a height, such as 9x5."_t(excerpt(text));
  if (numbers.size() == 1) why = why.then("For a 1D array, write {0}x1."_t(numbers[0]));
  throw BadInput(why);
}

Triple<Count> parseVolume(std::string_view text) {
  const std::vector<Count> numbers = dimensionsIn(text, 1, INT32_MAX);
  if (numbers.size() == 3) return {numbers[0], numbers[1], numbers[2]};
  const Point size = parseSize(text);
  return {size.x, size.y, 1};
}

Dim3 parseDim3(std::string_view text, Count least) {
  std::vector<Count> numbers = dimensionsIn(text, least, UINT32_MAX);
  if (numbers.empty() || numbers.size() > 3) {
    throw BadInput("\"{0}\" is not one to three numbers, such as 256, 16x16 or 8x8x4."_t(excerpt(text)));
  }
  numbers.resize(3, 1);
  const auto axis = [&](int i) { return static_cast<std::uint32_t>(numbers[i]); };
  return {axis(0), axis(1), axis(2)};
}

std::vector<std::uint8_t> parsePixels(std::string_view text) {
  std::string plain = narrowed(text);
  const auto separates = [](char letter) { return std::string_view(",;[]\t\r\n").find(letter) != std::string::npos; };
  std::ranges::replace_if(plain, separates, ' ');
  std::vector<std::uint8_t> pixels;
  for (const std::string_view word : split(plain, ' ')) {
    if (!word.empty()) pixels.push_back(static_cast<std::uint8_t>(parseNumber(word, 0, 255)));
  }
  return pixels;
}

Path parsePath(const std::string& text, const Path& folder) {
  if (text.empty() || text.find('\0') != std::string::npos) throw BadInput("This needs the name of a file."_t);
  std::error_code error;
  Path file = folder / pathFromUtf8(text);
  // A scene written on Windows may part its folders with backslashes.
  if (!exists(file, error)) file = folder / pathFromUtf8(replaceAll(text, "\\", "/"));
  if (isPublishedFile(folder) && file.parent_path() != folder)
    throw fileError(folder, "it does not hold {0}"_t(excerpt(text)));
  const Path whole = isPacked(file) ? canonical(file.parent_path(), error) / file.filename() : canonical(file, error);
  return error ? file : whole;
}

}  // namespace gridlens
