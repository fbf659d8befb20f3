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
                                    "// nothing here"_t,
                                    "// TODO"_t,
                                    "// TODO: for any width and height"_t,
                                    "// TODO: the mean of the pixel and its neighbours"_t,
                                    "// The weights are 1, 2, 3, 4, 5, from left to right."_t,
                                    "// TODO: fill the tile, and read that in place of in"_t,
                                    "// TODO: allocate d_x and d_y, and copy x and y there"_t,
                                    "// TODO: copy the result back into y"_t,
                                    "// TODO: three bytes in, one byte out"_t,
                                    "// TODO: make this a loop"_t,
                                    "// TODO: keep the spare threads out"_t,
                                    "// TODO: enough for every n"_t,
                                    "// Bin b counts the bytes from 16 * b to 16 * b + 15."_t,
                                    "// all are cleared"_t,
                                    "// TODO: count safely, and in own first"_t,
                                    "// TODO: x and y, the guard, and the copy"_t,
                                    "// TODO: rows start pitch bytes apart"_t,
                                    "// a is rows x inner, b is inner x cols, c is rows x cols."_t,
                                    "// TODO: one row of a times one column of b"_t,
                                    "// TODO: sum the block in partial first"_t,
                                    "// One block, and n is at most BLOCK."_t,
                                    "// all have written"_t,
                                    "// TODO: make sums[t] the sum of in[0] to in[t]"_t,
                                    "// TODO: the third row"_t,
                                    "// TODO: read a and b through the tiles"_t,
                                    "// TODO: go through a tile in shared memory"_t,
                                    "// TODO: this thread's own element"_t,
                                    "// TODO: add"_t};
  const std::size_t start = line.find("//");
  if (start == std::string_view::npos || !utf8(file).starts_with(kExampleFolder)) return std::string(line);
  const auto known = std::ranges::find(kComments, line.substr(start), &Phrase::english);
  return known == kComments.end() ? std::string(line) : std::string(line.substr(0, start)) + known->in(language);
}

}  // namespace gridlens
