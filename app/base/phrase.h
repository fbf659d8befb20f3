#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace gridlens {

class Language;

// Words for the user, kept with their arguments until a language is known. Write one as "{0} of {1}"_t(a, b).
// In a pattern, {0|pixel|pixels} picks the first form when argument 0 is 1.
// Making, copying and destroying one are out of line: inlined in thousands of places, they were much of the build.
class Phrase {
 public:
  Phrase() noexcept;
  // Text that is never translated or interpreted: names, paths, code.
  Phrase(std::string&& verbatim) noexcept;
  Phrase(const std::string& verbatim);
  Phrase(std::string_view verbatim);
  Phrase(const char* verbatim);
  template <std::integral Int>
  Phrase(Int number)
      : Phrase(decimal(std::conditional_t<std::is_signed_v<Int>, std::int64_t, std::uint64_t>{number})) {}

  Phrase(const Phrase& other);
  Phrase(Phrase&& other) noexcept;
  Phrase& operator=(const Phrase& other);
  Phrase& operator=(Phrase&& other) noexcept;
  ~Phrase();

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

  // To take one apart, and put it together again elsewhere.
  template <class Self>
  static auto partsOf(Self& phrase) {
    return std::tie(phrase.text_, phrase.isPattern_, phrase.arguments_);
  }

 private:
  static Phrase decimal(std::int64_t number);
  static Phrase decimal(std::uint64_t number);
  Phrase with(std::initializer_list<Phrase> arguments) const;

  std::string text_;
  bool isPattern_ = false;
  std::vector<Phrase> arguments_;
};

Phrase operator""_t(const char* english, std::size_t size);

}  // namespace gridlens
