#include "app/compile/dwarf.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "app/base/text.h"
#include "app/ptx/module.h"

namespace gridlens::dwarf {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Entry, tag, name, symbol, type, bytes, encoding, count, location, line, isShared,
                                   registers, offsetInLocals, children)

namespace {

constexpr std::string_view kComment = "\n// declarations: ";

// A label stands for its offset from a section's start. The address of a line of code must only not be 0.
Count valueOfWord(std::string_view word) {
  return parseInteger(word.substr(word.find('+') + 1)).value_or(word.starts_with('$') ? 1 : 0);
}

std::string sectionOf(std::string_view ptx, std::string_view name) {
  std::string bytes;
  bool inside = false;
  for (std::string_view line : split(ptx, '\n')) {
    line = trim(line);
    if (line.starts_with(".section")) inside = line.find(name) != std::string_view::npos;
    const std::size_t gap = line.find_first_of(" \t");
    if (!inside || !line.starts_with(".b") || gap == std::string_view::npos) continue;
    const Count width = std::min<Count>(8, parseInteger(line.substr(2, gap - 2)).value_or(0) / 8);
    for (const std::string_view word : split(line.substr(gap), ',')) {
      const Count value = valueOfWord(trim(word));
      for (Count i = 0; i < width; ++i) bytes += static_cast<char>(value >> i * 8);
    }
  }
  return bytes;
}

// Throws std::out_of_range at the end of its bytes.
struct Reader {
  std::string_view bytes;
  std::size_t at = 0;

  Count fixed(int width) {
    std::uint64_t value = 0;
    for (int i = 0; i < width; ++i) value |= std::uint64_t{static_cast<std::uint8_t>(bytes.at(at++))} << i * 8;
    return static_cast<Count>(value);
  }

  Count variable() {
    Count value = 0;
    for (int shift = 0;; shift += 7) {
      const Count byte = fixed(1);
      if (shift < 56) value |= (byte & 127) << shift;
      if (byte < 128) return value;
    }
  }

  std::string_view take(std::size_t length) {
    const std::string_view taken = bytes.substr(at, length);
    at += taken.size();
    return taken;
  }
};

struct Abbreviation {
  Tag tag{};
  bool hasChildren = false;
  std::vector<std::pair<Count, Count>> attributes;  // each with its form
};

std::map<Count, Abbreviation> readAbbreviations(Reader reader) {
  std::map<Count, Abbreviation> table;
  while (const Count code = reader.variable()) {
    Abbreviation& row = table[code];
    row.tag = static_cast<Tag>(reader.variable());
    row.hasChildren = reader.fixed(1) != 0;
    for (;;) {
      const std::pair attribute{reader.variable(), reader.variable()};
      if (attribute.first == 0) break;
      row.attributes.push_back(attribute);
    }
  }
  return table;
}

struct Value {
  Count number = 0;
  std::string_view bytes;
};

// The numbers here and below are those of the DWARF 2 standard, section 7.5.4.
Value readValue(Reader& reader, Count form) {
  switch (form) {
    case 0x0B:
    case 0x0C:
    case 0x11: return {reader.fixed(1), {}};
    case 0x05:
    case 0x12: return {reader.fixed(2), {}};
    case 0x06:
    case 0x0E:
    case 0x13: return {reader.fixed(4), {}};
    case 0x01:
    case 0x07:
    case 0x10:
    case 0x14: return {reader.fixed(8), {}};
    case 0x0D:
    case 0x0F:
    case 0x15: return {reader.variable(), {}};
    case 0x0A: return {0, reader.take(reader.fixed(1))};
    case 0x03: return {0, reader.take(reader.fixed(2))};
    case 0x04: return {0, reader.take(reader.fixed(4))};
    case 0x09: return {0, reader.take(reader.variable())};
    case 0x08: {
      const std::string_view text = reader.take(reader.bytes.find('\0', reader.at) - reader.at);
      reader.fixed(1);
      return {0, text};
    }
    default: throw std::out_of_range("unknown form");
  }
}

// nvcc gives a register's name in place of its number.
void readLocation(Entry& entry, std::string_view expression) {
  constexpr char kAddress = 0x03;
  constexpr char kPlusConstant = 0x23;
  constexpr auto kRegister = static_cast<char>(0x90);
  constexpr std::size_t kAfterAddress = 9;
  if (expression.starts_with(kRegister)) {
    Reader reader{expression, 1};
    std::string name;
    for (Count letters = reader.variable(); letters != 0; letters >>= 8) name.insert(0, 1, static_cast<char>(letters));
    if (reader.at == expression.size()) entry.registers.insert(name);
  } else if (expression.starts_with(kAddress) && expression.size() > kAfterAddress &&
             expression[kAfterAddress] == kPlusConstant) {
    entry.offsetInLocals = Reader{expression, kAfterAddress + 1}.variable();
  }
}

// One expression, or the place of a list in which each has a range of code.
void readLocations(Entry& entry, const Value& value, std::string_view lists) {
  if (!value.bytes.empty()) return readLocation(entry, value.bytes);
  for (Reader reader{lists, static_cast<std::size_t>(value.number)}; reader.at < lists.size();) {
    const Count start = reader.fixed(8);
    if (reader.fixed(8) == 0 && start == 0) return;
    readLocation(entry, reader.take(reader.fixed(2)));
  }
}

void setAttribute(Entry& entry, Count attribute, const Value& value, std::string_view locationLists) {
  constexpr Count kSharedSpace = 8;
  switch (attribute) {
    case 0x02: readLocations(entry, value, locationLists); break;
    case 0x31: entry.origin = value.number; break;
    case 0x33: entry.isShared = value.number == kSharedSpace; break;
    case 0x03: entry.name = value.bytes; break;
    case 0x0B: entry.bytes = value.number; break;
    case 0x2F: entry.count = value.number + 1; break;
    case 0x37: entry.count = value.number; break;
    case 0x38: entry.location = value.bytes.empty() ? value.number : Reader{value.bytes, 1}.variable(); break;
    case 0x3B: entry.line = value.number; break;
    case 0x3E: entry.encoding = value.number; break;
    case 0x49: entry.type = value.number; break;
    case 0x2007: entry.symbol = value.bytes; break;
    default: break;
  }
}

Entries entriesInComment(std::string_view text) {
  try {
    return nlohmann::json::parse(text.substr(0, text.find('\n')));
  } catch (const nlohmann::json::exception&) {
    return {};
  }
}

Entries entriesOfFile(std::string_view ptx) {
  if (const std::size_t at = ptx.find(kComment); at != std::string_view::npos)
    return entriesInComment(ptx.substr(at + kComment.size()));
  constexpr std::size_t kHeaderBytes = 11;
  const std::string abbreviations = sectionOf(ptx, ".debug_abbrev");
  const std::string info = sectionOf(ptx, ".debug_info");
  const std::string locations = sectionOf(ptx, ".debug_loc");
  Entries entries;
  try {
    const std::map<Count, Abbreviation> table = readAbbreviations({abbreviations});
    std::vector<Entry*> parents;
    for (Reader reader{info, kHeaderBytes}; reader.at < info.size();) {
      const auto offset = static_cast<Count>(reader.at);
      const Count code = reader.variable();
      if (code == 0) {
        if (!parents.empty()) parents.pop_back();
        continue;
      }
      const Abbreviation& row = table.at(code);
      Entry& entry = entries[offset];
      entry.tag = row.tag;
      for (const auto& [attribute, form] : row.attributes)
        setAttribute(entry, attribute, readValue(reader, form), locations);
      if (!parents.empty()) parents.back()->children.push_back(offset);
      if (row.hasChildren) parents.push_back(&entry);
    }
  } catch (const std::out_of_range&) {
    return entries;
  }
  return entries;
}

// A damaged published file may have a type that names itself, or an entry that is its own child many times over.
void cutLoops(Entries& entries) {
  constexpr int kLongestChain = 256;
  // Clang lets arrays share the entries of their lengths, which have no children.
  std::set<Count> parentsPlaced;
  const auto isPlacedAgain = [&](Count child) {
    const auto found = entries.find(child);
    return found != entries.end() && !found->second.children.empty() && !parentsPlaced.insert(child).second;
  };
  for (auto& [offset, entry] : entries) {
    auto link = entries.find(offset);
    for (int i = 0; i < kLongestChain && link != entries.end(); ++i) link = entries.find(link->second.type);
    if (link != entries.end()) entry.type = 0;
    std::erase_if(entry.children, isPlacedAgain);
  }
}

}  // namespace

std::string asComment(const Entries& entries) {
  return std::string(kComment) +
         nlohmann::json(entries).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

// The offsets of each linked file start again, so they are moved past those of the one before.
Entries readEntries(std::string_view ptx) {
  Entries all;
  for (const std::string_view file : ptx::linkedFilesOf(ptx)) {
    const Count start = all.empty() ? 0 : all.rbegin()->first + 1;
    for (auto& [offset, entry] : entriesOfFile(file)) {
      for (Count* other : {&entry.type, &entry.origin}) *other += *other == 0 ? 0 : start;
      for (Count& child : entry.children) child += start;
      all.emplace_hint(all.end(), start + offset, std::move(entry));
    }
  }
  all.erase(0);  // which stands for no entry
  cutLoops(all);
  return all;
}

}  // namespace gridlens::dwarf
