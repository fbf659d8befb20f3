#include "app/ptx/symbols.h"

#include <charconv>

#include "app/base/text.h"

namespace gridlens::ptx {
namespace {

// Takes "4tile" off the front and gives "tile", or nothing if no name stands there.
std::string_view takeCountedName(std::string_view& rest) {
  std::size_t length = 0;
  rest.remove_prefix(std::from_chars(rest.data(), rest.data() + rest.size(), length).ptr - rest.data());
  if (length > rest.size()) return {};
  const std::string_view name = rest.substr(0, length);
  rest.remove_prefix(length);
  return name;
}

// It follows the E that ends its function. Only a number may come after it, which tells namesakes apart.
std::string_view localNameIn(std::string_view symbol) {
  for (std::size_t end = symbol.find('E'); end != std::string_view::npos; end = symbol.find('E', end + 1)) {
    std::string_view rest = symbol.substr(end + 1);
    const std::string_view name = takeCountedName(rest);
    if (!name.empty() && rest.find_first_not_of("_$0123456789") == std::string_view::npos) return name;
  }
  return symbol;
}

}  // namespace

// "__nv_static_", a number, "_", that many letters of the file's id, and "_".
std::string_view withoutFilePrefix(std::string_view symbol) {
  constexpr std::string_view kPrefix = "__nv_static_";
  if (!symbol.starts_with(kPrefix)) return symbol;
  const std::size_t id = symbol.find('_', kPrefix.size());
  const auto length =
      static_cast<std::size_t>(parseInteger(symbol.substr(kPrefix.size(), id - kPrefix.size())).value_or(0));
  return length == 0 || length >= symbol.size() || id >= symbol.size() - length - 2 ? symbol
                                                                                    : symbol.substr(id + length + 2);
}

std::string plainName(std::string_view symbol) {
  symbol = withoutFilePrefix(symbol);
  if (!symbol.starts_with("_Z")) return std::string(symbol);
  if (symbol.starts_with("_ZZ")) return std::string(localNameIn(symbol));
  const bool nested = symbol.starts_with("_ZN");
  std::vector<std::string> names;
  for (std::string_view rest = symbol.substr(nested ? 3 : 2); nested || names.empty();) {
    if (rest.starts_with('L')) rest.remove_prefix(1);
    const std::string_view name = takeCountedName(rest);
    if (name.empty()) break;
    if (!name.starts_with(kUnnamedNamespace) && !name.starts_with("_INTERNAL_")) names.emplace_back(name);
  }
  return names.empty() ? std::string(symbol) : join(names, "::");
}

std::string unqualifiedName(std::string_view symbol) {
  const std::string name = plainName(symbol);
  return name.substr(name.rfind(':') + 1);
}

}  // namespace gridlens::ptx
