#include <algorithm>

#include "app/base/text.h"
#include "app/compile/ir/module.h"
#include "app/compile/ir/tokens.h"

namespace gridlens::ir {

Node nodeNamed(std::string_view token) {
  return token.starts_with('!') ? static_cast<Node>(parseInteger(token.substr(1)).value_or(-1) + 1) : 0;
}

std::string_view Module::field(Node node, std::string_view name) const {
  const auto found = nodes.find(node);
  if (found == nodes.end()) return {};
  for (Tokens tokens(found->second); !tokens.peek().empty();) {
    if (tokens.take() == name && tokens.take(":")) return tokens.peek();
  }
  return {};
}

Node Module::nodeAt(Node node, std::string_view name) const { return nodeNamed(field(node, name)); }

Word Module::numberAt(Node node, std::string_view name) const {
  return std::max<std::int64_t>(0, parseInteger(field(node, name)).value_or(0));
}

std::string_view Module::kindOf(Node node) const {
  const auto found = nodes.find(node);
  if (found == nodes.end()) return {};
  const std::string_view start = found->second.substr(0, found->second.find('('));
  return start.substr(start.find('!') + 1);
}

std::vector<Node> Module::elementsOf(Node list) const {
  std::vector<Node> elements;
  for (Tokens tokens(nodes.contains(list) ? nodes.at(list) : ""); !tokens.peek().empty();) {
    if (const Node element = nodeNamed(tokens.take())) elements.push_back(element);
  }
  return elements;
}

std::string Module::fileOf(Node node) const {
  const Node file = nodeAt(kindOf(node) == "DILocation" ? nodeAt(node, "scope") : node, "file");
  std::string name = unquoted(field(file, "filename"));
  if (name.empty() || name.starts_with('/')) return name;
  const std::string folder = unquoted(field(file, "directory"));
  return folder + (folder.ends_with('/') ? "" : "/") + name;
}

}  // namespace gridlens::ir
