#pragma once

// Code beside the selected thread's values.

#include "app/view/draw_context.h"

namespace gridlens {

struct CodeSpan {
  std::string text;
  Color color;
  bool bold = false;
};

struct CodeRow {
  std::vector<CodeSpan> code;
  std::vector<CodeSpan> values;
  bool blamed = false;
  bool leavesHere = false;
  bool spansValues = false;  // a long line that has no values, such as the signature
  bool isCurrent = false;    // the user has stepped to it
};
using CodeSheet = std::vector<CodeRow>;

// Lines of a kernel, with what the selected thread works out, reads and writes at each.
CodeSheet sheetOf(const DrawContext& context, const Listing& listing);
CodeSheet kernelSheet(const DrawContext& context);
CodeSheet hostSheet(const DrawContext& context);
// The flat id step by step, in the shortest form that fits the launch.
Listing flatIdSteps(const DrawContext& context);
CodeSheet flatIdSheet(const DrawContext& context);

// blockIdx, blockDim and threadIdx each in their own colour.
std::vector<CodeSpan> coloured(const Palette& palette, std::string_view code);
CodeRow codeRow(const Palette& palette, const CodeLine& line);
std::string plainText(const std::vector<CodeSpan>& spans);

void drawSpans(Canvas& canvas, Vec2 at, const std::vector<CodeSpan>& spans, double size);
Vec2 sheetSize(Canvas& canvas, const CodeSheet& sheet, double fontSize);
// At the largest size up to `fontSize` that fits.
void drawSheet(Canvas& canvas, const DrawContext& context, const CodeSheet& sheet, Rect area, double fontSize);

}  // namespace gridlens
