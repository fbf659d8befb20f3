#include "app/base/encoding.h"

#include <uchardet.h>
#include <utf8.h>

#include <memory>
#include "app/base/system_details.h"

namespace gridlens {
namespace {

// Too few characters to tell are most likely Chinese.
std::string encodingOf(std::string_view bytes) {
  const std::unique_ptr<uchardet, decltype(&uchardet_delete)> detector(uchardet_new(), uchardet_delete);
  uchardet_handle_data(detector.get(), bytes.data(), bytes.size());
  uchardet_data_end(detector.get());
  const std::string name = uchardet_get_charset(detector.get());
  return name.empty() ? "GB18030" : name;
}

}  // namespace

std::string decodeText(std::string_view bytes) {
  std::string text = utf8::is_valid(bytes) ? std::string() : toUtf8(std::string(bytes), encodingOf(bytes));
  if (text.empty()) text = utf8::replace_invalid(bytes);
  return utf8::starts_with_bom(text) ? text.substr(3) : text;
}

std::string decodeName(std::string_view bytes) {
  const std::string name = utf8::is_valid(bytes) ? std::string(bytes) : toUtf8(std::string(bytes), "GB18030");
  return name.empty() ? decodeText(bytes) : name;
}

}  // namespace gridlens
