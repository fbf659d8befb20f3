#include "app/io/csv.h"

#include "app/base/text.h"

namespace gridlens {

// A spreadsheet would take what starts with one of these for a formula.
std::string csvField(std::string text) {
  if (text.find_first_of("\t\r\n") == 0 || trim(text).find_first_of("=+-@") == 0) text.insert(0, "'");
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  return '"' + replaceAll(text, "\"", "\"\"") + '"';
}

}  // namespace gridlens
