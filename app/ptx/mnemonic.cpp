#include "app/ptx/mnemonic.h"

#include <algorithm>

#include "app/base/text.h"

namespace gridlens::ptx {

Mnemonic::Mnemonic(std::string_view text) : text_(text) {
  for (const std::string_view part : split(text, '.')) {
    if (name_.empty()) {
      name_ = part;
    } else if (const std::optional<Type> named = typeNamed(part)) {
      types_.push_back(*named);
      typeNames_.push_back(part);
    } else {
      modifiers_.push_back(part);
    }
  }
}

bool Mnemonic::is(Words names) const { return std::ranges::find(names, name_) != names.end(); }

Type Mnemonic::type() const {
  require(types_.size() == 1);
  return types_[0];
}

Type Mnemonic::type(Words allowed) const {
  require(types_.size() == 1 && std::ranges::find(allowed, typeNames_[0]) != allowed.end());
  return types_[0];
}

bool Mnemonic::take(std::string_view modifier) { return std::erase(modifiers_, modifier) > 0; }

std::optional<std::uint8_t> Mnemonic::takeOneOf(Words modifiers) {
  for (const std::string_view& modifier : modifiers) {
    if (take(modifier)) return static_cast<std::uint8_t>(&modifier - modifiers.begin());
  }
  return std::nullopt;
}

std::uint8_t Mnemonic::needOneOf(Words modifiers) {
  const std::optional<std::uint8_t> found = takeOneOf(modifiers);
  require(found.has_value());
  return *found;
}

void Mnemonic::ignore(Words prefixes) {
  for (const std::string_view prefix : prefixes) {
    std::erase_if(modifiers_, [&](std::string_view modifier) { return modifier.starts_with(prefix); });
  }
}

}  // namespace gridlens::ptx
