#include "app/base/encoding.h"

// In app/web/library.js. Gives the length of the UTF-8, which three bytes for each one of the text always hold.
extern "C" std::size_t browserDecodeText(const char* bytes, std::size_t size, char* utf8);

namespace gridlens {

std::string decodeText(std::string_view bytes) {
  std::string text(3 * bytes.size(), '\0');
  text.resize(browserDecodeText(bytes.data(), bytes.size(), text.data()));
  return text;
}

std::string decodeName(std::string_view bytes) { return decodeText(bytes); }

}  // namespace gridlens
