#pragma once

// Code in the window. A long line wraps under its own indentation, and what does not fit scrolls. A row's values stand
// beside it in a wide area, and below it in a narrow one.

#include "app/ui/toolkit/widgets.h"
#include "app/view/code_sheet.h"

namespace gridlens {

// A few rows, as large as fits. Nothing moves when their values come and go.
void drawCodeSheet(UiKit& ui, const std::string& id, Rect body, CodeSheet sheet);

// Any number of rows, of which only those in view are asked for.
struct CodeList {
  Count count = 0;
  std::function<CodeSheet(Count first, Count end)> rows;
  // The list scrolls when one of these changes: `start` goes to the top, as far as `wanted` can stay in view.
  std::string subject;
  Count start = 0;
  Count wanted = 0;
};
void drawCodeList(UiKit& ui, const std::string& id, Rect body, const CodeList& list);

}  // namespace gridlens
