#include "app/compile/declarations.h"

#include <algorithm>

namespace gridlens {
namespace {

using dwarf::Entry;
using dwarf::Tag;

constexpr std::size_t kMostComponents = 256;
// No kernel has a type beyond these, but a damaged published file may.
constexpr int kDeepestMember = 64;
constexpr int kMostMembers = 1 << 14;
constexpr Count kLargestSize = Count{1} << 40;

Count boundedProduct(Count a, Count b) { return a <= 0 || b <= 0 ? 0 : a > kLargestSize / b ? kLargestSize : a * b; }

bool isRecord(const Entry& type) {
  return type.tag == Tag::structure || type.tag == Tag::classType || type.tag == Tag::unionType;
}

bool isPointer(const Entry& type) { return type.tag == Tag::pointer || type.tag == Tag::reference; }

std::optional<Component> numberOf(const Entry& type) {
  // DWARF's encodings. Those from kUnsigned on have no sign.
  constexpr Count kBoolean = 2;
  constexpr Count kFloat = 4;
  constexpr Count kUnsigned = 7;
  const auto bytes = static_cast<int>(type.bytes);
  if (type.name == "__half") return Component{NumberKind::floating, 2};
  if ((type.tag != Tag::base && type.tag != Tag::enumeration) || bytes < 1 || bytes > 8) return std::nullopt;
  if (type.encoding == kBoolean) return Component{NumberKind::boolean, bytes};
  if (type.encoding == kFloat) return Component{NumberKind::floating, bytes};
  return Component{type.encoding >= kUnsigned ? NumberKind::unsignedInteger : NumberKind::signedInteger, bytes};
}

// A pointer's target is read later, since a struct may point to itself.
struct Member : Parameter {
  Count target = 0;
};

class Types {
 public:
  explicit Types(const dwarf::Entries& entries) : entries_(entries) {}

  const Entry& at(Count offset) const {
    static const Entry none{{}, "void"};
    const auto found = entries_.find(offset);
    return found == entries_.end() ? none : found->second;
  }

  // Adds the scalars and pointers that a value of this type is made of.
  void flatten(Count offset, const Member& where, std::vector<Member>& parts) const {
    int membersLeft = kMostMembers;
    flatten(offset, where, parts, membersLeft, 0);
  }

  void readTarget(Member& pointer) const {
    Count offset = pointer.target;
    while (isWrapper(at(offset)) || at(offset).tag == Tag::array) {
      if (at(offset).tag == Tag::array) pointer.rowLength = std::max<Count>(1, lengthOf(at(offset)));
      pointer.isConst |= at(offset).tag == Tag::constant;
      offset = at(offset).type;
    }
    if (bytesOf(offset) < 1) return;
    std::vector<Member> parts;
    flatten(offset, {}, parts);
    pointer.type = {nameOf(offset), bytesOf(offset), {}};
    for (const Parameter& part : parts) {
      if (part.isPointer || part.offset + part.type.bytes > pointer.type.bytes) continue;
      pointer.type.components.push_back(part.type.components.front());
      pointer.type.components.back().offset = part.offset;
    }
  }

  // The lengths of an array, from the outermost.
  std::vector<Count> shapeOf(Count offset) const {
    std::vector<Count> shape;
    for (const Entry* type = &bare(offset); type->tag == Tag::array; type = &bare(type->type)) {
      for (const Count child : type->children) shape.push_back(std::max<Count>(at(child).count, shape.empty() ? 0 : 1));
    }
    return shape;
  }

 private:
  void flatten(Count offset, const Member& where, std::vector<Member>& parts, int& membersLeft, int depth) const {
    if (parts.size() >= kMostComponents || --membersLeft < 0 || depth > kDeepestMember) return;
    const Entry& type = bare(offset);
    const auto descend = [&](Count inner, const std::string& suffix, Count shift) {
      Member part = where;
      part.name += suffix;
      part.offset += shift;
      flatten(inner, part, parts, membersLeft, depth + 1);
    };
    if (const std::optional<Component> number = numberOf(type); number || isPointer(type)) {
      Member& part = parts.emplace_back(where);
      part.declaredType = nameOf(offset);
      part.isPointer = !number;
      part.target = type.type;
      if (number) part.type = {part.declaredType, number->bytes, {*number}};
    } else if (type.tag == Tag::array) {
      for (Count i = 0; i < std::min<Count>(lengthOf(type), kMostComponents); ++i) {
        descend(type.type, "[" + std::to_string(i) + "]", boundedProduct(i, bytesOf(type.type)));
      }
    } else if (isRecord(type)) {
      for (const Count child : type.children) {
        const Entry& member = at(child);
        if (member.tag != Tag::member && member.tag != Tag::inheritance) continue;
        if (member.location < 0 && type.tag != Tag::unionType) continue;
        const bool named = !member.name.empty() && !member.name.starts_with("__b_");
        descend(member.type, named ? "." + member.name : "", std::clamp<Count>(member.location, 0, kLargestSize));
        if (type.tag == Tag::unionType) break;
      }
    }
  }

  // const, volatile, restrict or a typedef
  static bool isWrapper(const Entry& type) {
    return type.type != 0 && !isPointer(type) && type.tag != Tag::array && type.tag != Tag::enumeration;
  }

  const Entry& bare(Count offset) const { return isWrapper(at(offset)) ? bare(at(offset).type) : at(offset); }

  Count lengthOf(const Entry& array) const {
    Count length = 1;
    for (const Count child : array.children) length = boundedProduct(length, at(child).count);
    return length;
  }

  Count bytesOf(Count offset) const {
    const Entry& type = bare(offset);
    return isPointer(type)          ? (type.bytes > 0 ? type.bytes : 8)
           : type.tag == Tag::array ? boundedProduct(lengthOf(type), bytesOf(type.type))
                                    : type.bytes;
  }

  std::string nameOf(Count offset) const {
    const Entry& type = at(offset);
    if (isPointer(type)) return nameOf(type.type) + "*";
    if (type.tag == Tag::array) return nameOf(type.type) + "[" + std::to_string(lengthOf(type)) + "]";
    if (type.tag == Tag::constant && !isPointer(bare(offset))) return "const " + nameOf(type.type);
    return type.name.empty() && type.type != 0 ? nameOf(type.type) : type.name;
  }

  const dwarf::Entries& entries_;
};

DataType elementTypeOf(const Types& types, Count offset) {
  Member pointer;
  pointer.target = offset;
  types.readTarget(pointer);
  return pointer.type;
}

// Also those of its inner scopes, and of what was inlined there.
void addVariables(const Types& types, const Entry& scope, const std::string& function, DebugInfo& info, int depth = 0) {
  constexpr std::size_t kMostNumbers = 4;
  constexpr int kDeepestScope = 64;
  for (const Count child : scope.children) {
    const Entry& entry = types.at(child);
    if (entry.tag != Tag::function && depth < kDeepestScope) addVariables(types, entry, function, info, depth + 1);
    const Entry& declared = entry.origin != 0 ? types.at(entry.origin) : entry;
    const auto inLocals = entry.offsetInLocals < 0 ? std::nullopt : std::optional<ptx::Word>(entry.offsetInLocals);
    if ((entry.registers.empty() && !inLocals) || !types.shapeOf(declared.type).empty()) continue;
    const DataType type = elementTypeOf(types, declared.type);
    const std::size_t numbers = type.components.size();
    if (numbers == 0 || numbers > (inLocals ? kMostNumbers : 1) || type.bytes > 8 * Count{kMostNumbers}) continue;
    const int parameterLine = entry.tag == Tag::parameter ? static_cast<int>(declared.line) : 0;
    info.variables.push_back({declared.name,
                              type,
                              parameterLine,
                              {function, entry.registers, inLocals, static_cast<std::uint32_t>(type.bytes)}});
  }
}

}  // namespace

std::map<std::string, DataType> readVariableTypes(const dwarf::Entries& entries) {
  std::map<std::string, DataType> found;
  for (const auto& [offset, entry] : entries) {
    if (entry.tag == Tag::variable && !entry.symbol.empty())
      found[entry.symbol] = elementTypeOf(Types(entries), entry.type);
  }
  return found;
}

DebugInfo readDebugInfo(const dwarf::Entries& entries) {
  const Types types(entries);
  DebugInfo info;
  for (const auto& [offset, entry] : entries) {
    if (entry.tag == Tag::variable && entry.isShared) {
      info.shared.push_back({entry.name, entry.symbol.empty() ? entry.name : entry.symbol,
                             elementTypeOf(types, entry.type), types.shapeOf(entry.type)});
    }
    if (entry.tag != Tag::function) continue;
    addVariables(types, entry, entry.origin != 0 ? types.at(entry.origin).symbol : entry.symbol, info);
  }
  return info;
}

bool readDeclaration(const dwarf::Entries& entries, Count pointerBytes, Signature& signature) {
  const auto found = std::ranges::find_if(entries, [&](const auto& entry) {
    return entry.second.tag == Tag::function && stablePart(entry.second.symbol) == stablePart(signature.symbol);
  });
  if (found == entries.end()) return false;
  const Entry& function = found->second;
  const Types types(entries);
  std::vector<Member> parameters;
  Member next;
  for (const Count child : function.children) {
    const Entry& declared = types.at(child);
    if (declared.tag != Tag::parameter) continue;
    next.name = declared.name.empty() ? std::to_string(next.slot) : declared.name;
    types.flatten(declared.type, next, parameters);
    ++next.slot;
  }
  if (next.slot != std::ssize(signature.slotBytes)) return false;
  for (Member& parameter : parameters) {
    if (parameter.isPointer) types.readTarget(parameter);
    const Count bytes = parameter.isPointer ? pointerBytes : parameter.type.bytes;
    if (parameter.offset + bytes > signature.slotBytes[parameter.slot]) return false;
  }
  signature.parameters.assign(parameters.begin(), parameters.end());
  signature.name += function.name.substr(std::min(function.name.size(), function.name.find('<')));
  signature.place.line = static_cast<int>(function.line);
  return true;
}

}  // namespace gridlens
