#include "app/compile/web/dialect.h"

#include "app/base/text.h"

namespace gridlens {

std::string forClang(std::string_view source) {
  std::string text(source);
  // Visual Studio formats a launch like this.
  if (text.find("<< <") != std::string::npos || text.find(">> >(") != std::string::npos ||
      text.find(">> > (") != std::string::npos)
    text = replaceAll(replaceAll(text, "<< <", "<<< "), ">> >", ">>> ");
  return text;
}

}  // namespace gridlens
