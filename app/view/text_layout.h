#pragma once

#include "app/view/canvas.h"

namespace gridlens {

constexpr double kLineHeight = 1.38;  // in ems

bool mayBreakBetween(char32_t before, char32_t after);
// Whether a line that ends before byte `at` would end beside an operator or inside a short pair of brackets.
bool splitsFormula(std::string_view text, std::size_t at);
// Breaks at spaces and between Chinese characters, but never just before closing punctuation, and inside a formula only
// if that is wider than a line.
std::vector<std::string> wrapped(Canvas& canvas, std::string_view text, const TextStyle& style, double width);
// Cut short with an ellipsis if it is wider than `width`.
std::string elided(Canvas& canvas, std::string_view text, const TextStyle& style, double width);
// The style, made smaller if `text` would be wider than `width`.
TextStyle shrunkToFit(Canvas& canvas, std::string_view text, TextStyle style, double width);

double paragraphHeight(Canvas& canvas, std::string_view text, const TextStyle& style, double width);
// Draws wrapped text at the top of `area` and cuts that much off it.
void drawParagraph(Canvas& canvas, Rect& area, std::string_view text, const TextStyle& style);

}  // namespace gridlens
