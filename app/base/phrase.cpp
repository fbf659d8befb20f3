#include "app/base/phrase.h"

#include "app/base/language.h"
#include "app/base/text.h"

namespace gridlens {

Phrase::Phrase() noexcept = default;
Phrase::Phrase(std::string&& verbatim) noexcept : text_(std::move(verbatim)) {}
Phrase::Phrase(const std::string& verbatim) : text_(verbatim) {}
Phrase::Phrase(std::string_view verbatim) : text_(verbatim) {}
Phrase::Phrase(const char* verbatim) : text_(verbatim) {}
Phrase::Phrase(const Phrase& other) = default;
Phrase::Phrase(Phrase&& other) noexcept = default;
Phrase& Phrase::operator=(const Phrase& other) = default;
Phrase& Phrase::operator=(Phrase&& other) noexcept = default;
Phrase::~Phrase() = default;

Phrase Phrase::decimal(std::int64_t number) { return std::to_string(number); }
Phrase Phrase::decimal(std::uint64_t number) { return std::to_string(number); }

Phrase Phrase::pattern(std::string_view english) {
  Phrase phrase(english);
  phrase.isPattern_ = true;
  return phrase;
}

Phrase Phrase::with(std::initializer_list<Phrase> arguments) const {
  Phrase phrase = *this;
  phrase.arguments_ = arguments;
  return phrase;
}

Phrase Phrase::then(const Phrase& next) const {
  if (empty()) return next;
  return next.empty() ? *this : "{0} {1}"_t(*this, next);
}

std::string Phrase::in(const Language& language) const {
  if (!isPattern_) return text_;
  return replaceFields(language.translate(text_), [&](std::string_view field) -> std::optional<std::string> {
    const std::vector<std::string_view> parts = split(field, '|');
    const std::optional<std::int64_t> position = parseInteger(parts[0]);
    if (!position || *position < 0 || *position >= std::ssize(arguments_)) return std::nullopt;
    std::string value = arguments_[*position].in(language);
    if (parts.size() == 3) return std::string(parts[value == "1" ? 1 : 2]);
    return value;
  });
}

std::string Phrase::english() const { return in(Language::english()); }

Phrase operator""_t(const char* english, std::size_t size) { return Phrase::pattern({english, size}); }

}  // namespace gridlens
