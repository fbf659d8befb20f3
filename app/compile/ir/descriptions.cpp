#include "app/compile/ir/descriptions.h"

#include <algorithm>

#include "app/compile/ir/tokens.h"
#include "app/ptx/symbols.h"

namespace gridlens::ir {
namespace {

using dwarf::Tag;

// The others, such as volatile, only stand for their base type.
const std::map<std::string_view, Tag> kTags{{"DW_TAG_array_type", Tag::array},
                                            {"DW_TAG_class_type", Tag::classType},
                                            {"DW_TAG_const_type", Tag::constant},
                                            {"DW_TAG_enumeration_type", Tag::enumeration},
                                            {"DW_TAG_inheritance", Tag::inheritance},
                                            {"DW_TAG_member", Tag::member},
                                            {"DW_TAG_pointer_type", Tag::pointer},
                                            {"DW_TAG_reference_type", Tag::reference},
                                            {"DW_TAG_rvalue_reference_type", Tag::reference},
                                            {"DW_TAG_structure_type", Tag::structure},
                                            {"DW_TAG_union_type", Tag::unionType}};

constexpr Count kFloat = 4;
constexpr Count kSigned = 5;
constexpr Count kUnsigned = 7;
const std::map<std::string_view, Count> kEncodings{
    {"DW_ATE_boolean", 2}, {"DW_ATE_float", kFloat}, {"DW_ATE_signed", kSigned}, {"DW_ATE_signed_char", 6}};

}  // namespace

Count Descriptions::addType(Node node, int depth) {
  constexpr int kDeepestType = 200;
  const std::string_view kind = module_.kindOf(node);
  const bool isType = kind == "DIBasicType" || kind == "DIDerivedType" || kind == "DICompositeType";
  if ((!isType && kind != "DISubrange") || depth > kDeepestType) return 0;
  if (entries.contains(node)) return node;
  dwarf::Entry& entry = entries[node];
  const std::string_view tag = module_.field(node, "tag");
  entry.tag = kind == "DIBasicType" ? Tag::base
              : !isType             ? Tag::subrange
              : kTags.contains(tag) ? kTags.at(tag)
                                    : Tag::typeAlias;
  entry.name = unquoted(module_.field(node, "name"));
  entry.bytes = static_cast<Count>(module_.numberAt(node, "size") / 8);
  entry.count = static_cast<Count>(module_.numberAt(node, "count"));
  const std::string_view encoding = module_.field(node, "encoding");
  if (entry.tag == Tag::base) entry.encoding = kEncodings.contains(encoding) ? kEncodings.at(encoding) : kUnsigned;
  if (entry.tag == Tag::member || entry.tag == Tag::inheritance)
    entry.location = static_cast<Count>(module_.numberAt(node, "offset") / 8);
  entry.type = addType(module_.nodeAt(node, "baseType"), depth + 1);
  for (const Node element : module_.elementsOf(module_.nodeAt(node, "elements"))) {
    if (const Count child = addType(element, depth + 1)) entry.children.push_back(child);
  }
  return node;
}

// Clang does not describe an extern array, so only the size and kind of its elements are known.
Count Descriptions::addType(const Type& type) {
  const Count offset = freeOffset();
  dwarf::Entry& entry = entries[offset];
  if (type.kind == Type::array) {
    entry = {.tag = Tag::array, .type = addType(type.member(0)), .children = {freeOffset()}};
    entries[entry.children[0]] = {.tag = Tag::subrange, .count = static_cast<Count>(type.count)};
    return offset;
  }
  const bool isReal = type.kind == Type::floating;
  const Word bytes = type.isAggregate() ? std::min<Word>(type.alignment, 4) : type.bytes;
  const char* name = isReal       ? (bytes == 4 ? "float" : "double")
                     : bytes == 1 ? "char"
                     : bytes == 2 ? "short"
                     : bytes == 4 ? "int"
                                  : "long long";
  entry = {.tag = Tag::base, .name = name, .bytes = static_cast<Count>(bytes), .encoding = isReal ? kFloat : kSigned};
  return offset;
}

void Descriptions::add(const Global& variable) {
  const bool isShared = context_.spaceOf(variable.name) == Space::shared;
  const Node described = module_.nodeAt(variable.description, "var");
  const std::string symbol = context_.symbolOf(variable.name);
  if ((described == 0 && !isShared) || symbol.starts_with('$')) return;
  const Count type = described != 0 ? addType(module_.nodeAt(described, "type")) : addType(*variable.type);
  entries[freeOffset()] = {
      .tag = Tag::variable, .name = ptx::unqualifiedName(symbol), .symbol = symbol, .type = type, .isShared = isShared};
}

void Descriptions::add(const Function& function, const FunctionWriter& written) {
  const Node described = function.description;
  if (described == 0) return;
  dwarf::Entry& entry = entries[freeOffset()] = {.tag = Tag::function,
                                                 .name = unquoted(module_.field(described, "name")),
                                                 .symbol = context_.symbolOf(function.name),
                                                 .line = static_cast<Count>(module_.numberAt(described, "line"))};
  for (const auto& [address, variable] : function.variables) {
    const Home home = written.homeOf(address);
    dwarf::Entry& child = entries[entry.children.emplace_back(freeOffset())];
    child.tag = module_.field(variable, "arg").empty() ? Tag::variable : Tag::parameter;
    child.name = unquoted(module_.field(variable, "name"));
    child.type = addType(module_.nodeAt(variable, "type"));
    child.line = static_cast<Count>(module_.numberAt(variable, "line"));
    if (!home.reg.empty()) child.registers = {home.reg};
    if (home.offsetInLocals) child.offsetInLocals = static_cast<Count>(*home.offsetInLocals);
  }
}

}  // namespace gridlens::ir
