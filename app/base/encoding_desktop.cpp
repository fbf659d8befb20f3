#include "app/base/encoding.h"

#include <unicode/ucsdet.h>
#include <utf8.h>

#include <algorithm>
#include <span>

namespace gridlens {
namespace {

// ICU rates the English of any source file as Latin-1, above the few Chinese characters of a comment.
bool isPreferred(const UCharsetMatch* match) {
  constexpr int kUtf16ByChance = 10;  // what any text scores
  UErrorCode status = U_ZERO_ERROR;
  const std::string_view name = ucsdet_getName(match, &status);
  return name == "UTF-8" || name == "GB18030" ||
         (name.starts_with("UTF-16") && ucsdet_getConfidence(match, &status) > kUtf16ByChance);
}

}  // namespace

std::string decodeText(std::string_view bytes) {
  if (bytes.empty()) return {};
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), bytes.data(), static_cast<int>(bytes.size()), &status);
  int count = 0;
  const UCharsetMatch** found = ucsdet_detectAll(detector.getAlias(), &count, &status);
  const std::span matches(found, count);
  if (matches.empty()) return utf8::replace_invalid(bytes);
  const auto preferred = std::ranges::find_if(matches, isPreferred);
  std::u16string text(bytes.size() + 1, 0);
  text.resize(ucsdet_getUChars(preferred != matches.end() ? *preferred : matches[0], text.data(),
                               static_cast<int>(text.size()), &status));
  return utf8::utf16to8(text.substr(text.starts_with(u'\uFEFF') ? 1 : 0));
}

}  // namespace gridlens
