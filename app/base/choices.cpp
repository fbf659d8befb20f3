#include "app/base/choices.h"

#include <algorithm>

#include "app/base/error.h"
#include "app/base/text.h"

namespace gridlens {

std::size_t findChoice(std::string_view word, const std::vector<std::string>& names) {
  const auto spelling = [](std::string_view name) { return replaceAll(lowercase(trim(narrowed(name))), "_", "-"); };
  const auto match = std::ranges::find(names, spelling(word), spelling);
  if (match != names.end()) return match - names.begin();
  Phrase message = "\"{0}\" is not one of {1}."_t(excerpt(word), join(names, ", "));
  if (const auto nearest = nearestWord(word, names)) message = message.then("Did you mean \"{0}\"?"_t(*nearest));
  throw BadInput(message);
}

}  // namespace gridlens
