#pragma once

#include <map>

#include "app/view/code_sheet.h"

namespace gridlens {

// What the selected thread has done at each line of a user's kernel, up to where the user has stepped.
struct LineNotes {
  std::map<int, std::vector<CodeSpan>> values;  // of its variables, and in shared memory
  int currentLine = 0;
  bool hasAllAccesses = false;  // those to global memory too
};

LineNotes lineNotes(const DrawContext& context);

}  // namespace gridlens
