#include "app/compile/ir/managed_variables.h"

#include <fmt/format.h>

#include "app/base/error.h"
#include "app/base/text.h"
#include "app/compile/ir/tokens.h"
#include "app/ptx/type.h"
#include "app/runtime/wasm/layout.h"

namespace gridlens::ir {

std::string withManagedAddresses(const Module& module, Word& takenBytes) {
  constexpr Word kGap = 1 << 16;
  std::map<std::string_view, std::string> addresses;
  for (const auto& [name, global] : module.globals) {
    if (global.section != "gridlens_managed" || global.isExternal) continue;
    const Word start = ptx::roundUp(takenBytes, kGap) + kGap;
    takenBytes = start + global.type->bytes;
    if (takenBytes > runtime::kManagedVariableBytes)
      throw BadInput("In the page, __managed__ variables may have {0} MB."_t(runtime::kManagedVariableBytes >> 20));
    addresses[name] = fmt::format("inttoptr (i32 {} to ptr)", runtime::kSharedStart + start);
  }
  if (addresses.empty()) return {};
  std::string text;
  for (const std::string_view line : split(module.text, '\n')) {
    const char* copied = line.data();
    for (Tokens tokens(line); !tokens.peek().empty() && !line.starts_with("@llvm.");) {
      const std::string_view token = tokens.take();
      if (token.data() == line.data() || !addresses.contains(token)) continue;
      // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): it is the end of a range
      text.append(copied, token.data()).append(addresses[token]);
      copied = token.data() + token.size();
    }
    text.append(copied, line.data() + line.size()).push_back('\n');
  }
  return text;
}

}  // namespace gridlens::ir
