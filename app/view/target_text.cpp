#include <cctype>
#include <cmath>

#include "app/base/error.h"
#include "app/base/text.h"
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

Target blockAndThread(const std::string& text, const Trace& trace) {
  const std::size_t blockAt = text.find('b');
  const std::size_t threadAt = std::min(text.find('t'), text.size());
  const auto part = [&](std::size_t from, std::size_t other) {
    return numbersIn(text.substr(from, other > from ? other - from : std::string::npos));
  };
  const std::vector<Count> blockAxes = part(blockAt, threadAt);
  const std::vector<Count> threadAxes = part(threadAt, blockAt);
  if (blockAxes.empty() || blockAxes.size() > 3 || threadAxes.size() > 3) throw unreadable();
  const std::optional<Count> block = flatWithin(blockAxes, trace.grid);
  const std::optional<Count> thread = flatWithin(threadAxes, trace.block);
  if (!block) throw BadInput("There is no such block in a grid of {0}."_t(sizeText(trace.grid)));
  if (!thread) throw BadInput("There is no such thread in a block of {0}."_t(sizeText(trace.block)));
  return Target::thread(*block * trace.threadsPerBlock() + *thread);
}

}  // namespace

Phrase targetForms() {
  return "Name a pixel (5,4), an index (41), a flat id (id 57), or a thread (block 1,2 thread 1,0)."_t;
}

Target parseTarget(std::string_view text, const LaunchResult& result) {
  const std::string plain =
      replaceAll(replaceAll(replaceAll(lowercase(trim(narrowed(text))), "线程块", "b"), "线程", "t"), "编号", "id");
  const std::vector<Count> numbers = numbersIn(plain);
  const bool byBlock = plain.find('b') != std::string::npos;
  const bool byId =
      numbers.size() == 1 && (plain.starts_with("id ") || plain.starts_with("id=") || plain.starts_with("flat") ||
                              (plain.starts_with("id") && std::isdigit(static_cast<unsigned char>(plain[2]))));
  if ((byBlock || byId) && result.trace.threads == 0) throw BadInput("No thread ran in this launch."_t);
  if (byBlock) return blockAndThread(plain, result.trace);
  if (byId) {
    if (numbers[0] < result.trace.threads) return Target::thread(numbers[0]);
    throw BadInput("Flat ids run from 0 to {0}."_t(result.trace.threads - 1));
  }
  if (plain.starts_with('t')) throw unreadable();
  if (numbers.size() == 1) {
    if (numbers[0] < result.maps.memory.width()) return Target::element(numbers[0]);
    throw BadInput("Indices run from 0 to {0}."_t(result.maps.memory.width() - 1));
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
