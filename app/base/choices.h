#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gridlens {

// The position of `word` among `names`, in any letter case and with _ for -. Throws BadInput that lists the names and
// suggests the nearest.
std::size_t findChoice(std::string_view word, const std::vector<std::string>& names);

// Specialised for each enum that users can spell: its names, in the order of its values.
template <class Enum>
const std::vector<std::string>& namesOf();

template <class Enum>
const std::string& nameOf(Enum value) {
  return namesOf<Enum>().at(static_cast<std::size_t>(value));
}

template <class Enum>
Enum parseChoice(std::string_view word) {
  return static_cast<Enum>(findChoice(word, namesOf<Enum>()));
}

template <class Enum>
std::vector<Enum> allOf() {
  std::vector<Enum> values(namesOf<Enum>().size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<Enum>(i);
  return values;
}

}  // namespace gridlens

#define GRIDLENS_NAMES(Enum, ...)                             \
  template <>                                                 \
  inline const std::vector<std::string>& namesOf<Enum>() {    \
    static const std::vector<std::string> names{__VA_ARGS__}; \
    return names;                                             \
  }
