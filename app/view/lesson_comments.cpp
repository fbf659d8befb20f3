#include "app/view/lesson_comments.h"

#include "app/base/phrase.h"
#include "app/model/source.h"

namespace gridlens {

std::string withTranslatedComment(std::string_view line, const Path& file, const Language& language) {
  static const std::array kComments{"// How many elements are 128 or more?"_t,
                                    "// Counts the elements by their remainder modulo 4."_t,
                                    "// Even elements need a root, and odd ones a quotient."_t,
                                    "// C = A * B, all three n x n."_t,
                                    "// A block is one warp."_t,
                                    "// all have counted"_t,
                                    "// all have read"_t,
                                    "// the tiles are full"_t,
                                    "// the tiles are used up"_t,
                                    "// no barrier"_t,
                                    "// nothing here"_t};
  const std::size_t start = line.find("//");
  if (start == std::string_view::npos || !utf8(file).starts_with(kExampleFolder)) return std::string(line);
  const auto known = std::ranges::find(kComments, line.substr(start), &Phrase::english);
  return known == kComments.end() ? std::string(line) : std::string(line.substr(0, start)) + known->in(language);
}

}  // namespace gridlens
