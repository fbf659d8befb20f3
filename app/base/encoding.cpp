#include "app/base/encoding.h"

#include <iconv.h>

#include <cstdint>
#include <optional>

#include "app/base/text.h"

namespace gridlens {
namespace {

std::optional<std::string> fromGbk(std::string text) {
  iconv_t converter = iconv_open("UTF-8", "GB18030");
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  std::string converted(text.size() * 2, '\0');
  char* from = text.data();
  char* to = converted.data();
  std::size_t left = text.size();
  std::size_t room = converted.size();
  iconv(converter, &from, &left, &to, &room);
  iconv_close(converter);
  converted.resize(converted.size() - room);
  return left == 0 ? std::optional(converted) : std::nullopt;
}

}  // namespace

std::string fromUtf8OrGbk(std::string_view text) {
  std::string mended;
  for (std::size_t at = 0; at < text.size();) appendCharacter(mended, nextCharacter(text, at));
  return mended == text ? mended : fromGbk(std::string(text)).value_or(mended);
}

}  // namespace gridlens
