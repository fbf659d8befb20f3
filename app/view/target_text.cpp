#include <cctype>
#include <cmath>

#include "app/base/error.h"
#include "app/base/text.h"
#include "app/model/warps.h"
#include "app/view/focus.h"

namespace gridlens {
namespace {

std::vector<Count> numbersIn(std::string_view text) {
  std::vector<Count> numbers;
  for (std::size_t at = text.find_first_of("0123456789"); at != std::string_view::npos;) {
    const std::size_t end = std::min(text.find_first_not_of("0123456789", at), text.size());
    const bool negative = at > 0 && text[at - 1] == '-';
    numbers.push_back(negative ? INT64_MAX : parseInteger(text.substr(at, end - at)).value_or(INT64_MAX));
    at = text.find_first_of("0123456789", end);
  }
  return numbers;
}

std::optional<Count> flatWithin(std::vector<Count> axes, Dim3 size) {
  axes.resize(3);
  if (axes[0] >= size.x || axes[1] >= size.y || axes[2] >= size.z) return std::nullopt;
  return (axes[2] * size.y + axes[1]) * size.x + axes[0];
}

BadInput unreadable() { return BadInput("That names no place."_t.then(targetForms())); }

// "block 1,2", with "thread 1,0" or "warp 0" before or after it. A warp alone is one of the first block.
Target inBlock(const std::string& text, const Trace& trace) {
  const std::size_t blockAt = std::min(text.find('b'), text.size());
  const std::size_t warpAt = text.find('w');
  const std::size_t innerAt = std::min({text.find('t'), warpAt, text.size()});
  const auto part = [&](std::size_t from, std::size_t other) {
    return numbersIn(text.substr(from, other > from ? other - from : std::string::npos));
  };
  const std::vector<Count> blockAxes = part(blockAt, innerAt);
  const std::vector<Count> inner = part(innerAt, blockAt);
  if ((blockAxes.empty() && blockAt < text.size()) || blockAxes.size() > 3 || inner.size() > 3) throw unreadable();
  const std::optional<Count> block = flatWithin(blockAxes, trace.grid);
  if (!block) throw BadInput("There is no such block in a grid of {0}."_t(sizeText(trace.grid)));
  Target target = Target::thread(*block * trace.threadsPerBlock());
  if (innerAt == warpAt) {
    if (inner.size() != 1) throw unreadable();
    if (inner[0] >= warpsPerBlock(trace))
      throw BadInput("The warps of a block run from 0 to {0}."_t(warpsPerBlock(trace) - 1));
    target.at.x += inner[0] * kWarpSize;
    target.span = Span::warp;
    return target;
  }
  const std::optional<Count> thread = flatWithin(inner, trace.block);
  if (!thread) throw BadInput("There is no such thread in a block of {0}."_t(sizeText(trace.block)));
  target.at.x += *thread;
  if (inner.empty()) target.span = Span::block;
  return target;
}

// The rows of a long array are those of its map.
Target rowOfMap(const std::vector<Count>& numbers, const LaunchResult& result) {
  if (numbers.size() != 1) throw unreadable();
  const MapLayout& layout = result.maps.layout;
  const Count rows = layout.shape().depth > 1 ? layout.shape().rows() : layout.size().y;
  if (numbers[0] >= rows) throw BadInput("The rows of the map run from 0 to {0}."_t(rows - 1));
  Target target =
      Target::cell(layout.wraps() ? layout.placeAt({0, numbers[0]}).value_or(Point()) : Point{0, numbers[0]});
  target.span = Span::row;
  return target;
}

}  // namespace

Phrase targetForms() {
  return "Name a pixel (5,4), an index (41), a flat id (id 57), or a thread (block 1,2 thread 1,0)."_t.then(
      "A part of the launch is a row (row 1), a block (block 1,2) or a warp (block 1,2 warp 0)."_t);
}

Target parseTarget(std::string_view text, const LaunchResult& result) {
  std::string plain = lowercase(trim(narrowed(text)));
  for (const auto& [word, letter] : {std::pair{"线程束", "w"}, {"线程块", "b"}, {"线程", "t"}, {"编号", "id"}})
    plain = replaceAll(plain, word, letter);
  const std::vector<Count> numbers = numbersIn(plain);
  if (plain.starts_with("row") || plain.find("行") != std::string::npos) return rowOfMap(numbers, result);
  const bool byBlock = plain.find('b') != std::string::npos || plain.starts_with('w');
  const bool byId =
      numbers.size() == 1 && (plain.starts_with("id ") || plain.starts_with("id=") || plain.starts_with("flat") ||
                              (plain.starts_with("id") && std::isdigit(static_cast<unsigned char>(plain[2]))));
  if ((byBlock || byId) && result.trace.threads == 0) throw BadInput("No thread ran in this launch."_t);
  if (byBlock) return inBlock(plain, result.trace);
  if (byId) {
    if (numbers[0] < result.trace.threads) return Target::thread(numbers[0]);
    throw BadInput("Flat ids run from 0 to {0}."_t(result.trace.threads - 1));
  }
  if (plain.starts_with('t')) throw unreadable();
  if (numbers.size() == 1) {
    if (numbers[0] < result.maps.memoryLength) return Target::element(numbers[0]);
    throw BadInput("Indices run from 0 to {0}."_t(result.maps.memoryLength - 1));
  }
  const BufferShape shape = result.trace.shape();
  if (numbers.size() != 2 && (numbers.size() != 3 || shape.depth == 1)) throw unreadable();
  const MapLayout& layout = result.maps.layout;
  const Rect slice = layout.sliceBox(0);
  const Triple<Count> last{std::llround(slice.w) - 1, std::llround(slice.h) - 1, layout.slices() - 1};
  if (numbers.size() == 2 && layout.cellOf({numbers[0], numbers[1]})) return Target::cell({numbers[0], numbers[1]});
  if (numbers.size() == 3 && numbers[0] <= last.x && numbers[1] <= last.y && numbers[2] <= last.z)
    return Target::cell(shape.placeOf({numbers[0], numbers[1], numbers[2]}));
  throw BadInput("The map ends at {0}."_t(positionText(shape, shape.placeOf(last))));
}

}  // namespace gridlens
