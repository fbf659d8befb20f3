#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gridlens {

class Language;

// Words for the user, kept with their arguments until a language is known. Write one as "{0} of {1}"_t(a, b).
// In a pattern, {0|pixel|pixels} picks the first form when argument 0 is 1.
class Phrase {
 public:
  Phrase() = default;
  // Text that is never translated or interpreted: names, paths, code.
  Phrase(std::string verbatim) : text_(std::move(verbatim)) {}
  Phrase(std::string_view verbatim) : text_(verbatim) {}
  Phrase(const char* verbatim) : text_(verbatim) {}
  template <std::integral Int>
  Phrase(Int number) : text_(std::to_string(number)) {}

  static Phrase pattern(std::string_view english);

  template <class... Arguments>
  Phrase operator()(const Arguments&... arguments) const {
    return with({Phrase(arguments)...});
  }

  // This sentence and then another; either may be empty.
  Phrase then(const Phrase& next) const;
  bool empty() const { return text_.empty(); }
  std::string in(const Language& language) const;
  std::string english() const;

 private:
  Phrase with(std::initializer_list<Phrase> arguments) const;

  std::string text_;
  bool isPattern_ = false;
  std::vector<Phrase> arguments_;
};

inline Phrase operator""_t(const char* english, std::size_t size) { return Phrase::pattern({english, size}); }

}  // namespace gridlens
