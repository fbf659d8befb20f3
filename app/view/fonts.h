#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

struct FT_FaceRec_;  // NOLINT(bugprone-reserved-identifier): FreeType's own name

namespace gridlens {

enum class Font : std::uint8_t { text, bold, code, codeBold };
constexpr int kFonts = 4;

// Lives as long as the program.
struct Typeface {
  std::string_view bytes;
  int index = 0;
  FT_FaceRec_* face = nullptr;

  bool has(char32_t character) const;
  // From the lowest descender to the highest ascender, in ems.
  double height() const;
};

// The font, then those that supply the characters it lacks.
const std::vector<Typeface>& typefacesOf(Font font);
bool canDraw(std::string_view words);
bool canDrawChinese();

// A page fetches its Chinese font once one of those two has missed it since this was last asked.
bool chineseFontWasMissed();
// The bytes must stay. False if they are no font.
bool adoptChineseFont(std::string_view bytes);

}  // namespace gridlens
