#include <utf8.h>
#include <windows.h>

#include <map>

#include "app/base/system_details.h"

namespace gridlens {

std::string toUtf8(std::string bytes, const std::string& encoding) {
  std::u16string text(bytes.size(), 0);
  if (encoding == "UTF-16") {
    const int high = bytes.starts_with("\xFE\xFF") ? 0 : 1;
    text.resize(bytes.size() / 2);
    for (std::size_t i = 0; i < text.size(); ++i) {
      text[i] = MAKEWORD(bytes[2 * i + 1 - high], bytes[2 * i + high]);
    }
  } else {
    const std::map<std::string, UINT> pages{{"GB18030", 54936}, {"BIG5", 950}, {"SHIFT_JIS", 932},    {"EUC-JP", 20932},
                                            {"EUC-KR", 949},    {"UHC", 949},  {"WINDOWS-1251", 1251}};
    const UINT page = pages.contains(encoding) ? pages.at(encoding) : 1252;
    text.resize(MultiByteToWideChar(page, 0, bytes.data(), static_cast<int>(bytes.size()),
                                    reinterpret_cast<wchar_t*>(text.data()), static_cast<int>(text.size())));
  }
  try {
    return utf8::utf16to8(text);
  } catch (const utf8::exception&) {
    return {};
  }
}

}  // namespace gridlens
