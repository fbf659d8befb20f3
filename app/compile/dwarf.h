#pragma once

// The debug information of nvcc -G. It is DWARF written out as PTX directives, which no DWARF library reads.

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "app/model/image.h"

namespace gridlens::dwarf {

enum class Tag : int {
  none = 0,
  array = 0x01,
  classType = 0x02,
  enumeration = 0x04,
  parameter = 0x05,
  member = 0x0D,
  pointer = 0x0F,
  reference = 0x10,
  structure = 0x13,
  typeAlias = 0x16,
  unionType = 0x17,
  inheritance = 0x1C,
  subrange = 0x21,
  base = 0x24,
  constant = 0x26,
  function = 0x2E,
  variable = 0x34,
};

struct Entry {
  Tag tag{};
  std::string name;
  std::string symbol;
  Count type = 0;  // the offset of another entry; 0 for none
  Count bytes = 0;
  Count encoding = 0;
  Count count = 0;
  Count location = -1;  // of a member in its struct
  Count line = 0;
  Count origin = 0;  // of what was inlined: the entry that has its name and type
  bool isShared = false;
  std::set<std::string> registers;  // that hold a variable, each at some time
  Count offsetInLocals = -1;
  std::vector<Count> children;
};

// By offset. What cannot be read is left out.
using Entries = std::map<Count, Entry>;
Entries readEntries(std::string_view ptx);
// How the page's compiler puts them into its PTX.
std::string asComment(const Entries& entries);

}  // namespace gridlens::dwarf
