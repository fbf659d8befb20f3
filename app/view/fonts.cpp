#include "app/view/fonts.h"

#include <ft2build.h>
#include FT_FREETYPE_H

#include <algorithm>
#include <array>
#include <atomic>

#include "app/base/assets.h"
#include "app/base/files.h"
#include "app/base/text.h"

namespace gridlens {
namespace {

std::optional<Typeface> open(std::string_view bytes, int index = 0) {
  static FT_Library library = nullptr;
  if (!library && FT_Init_FreeType(&library) != 0) return std::nullopt;
  FT_Face face = nullptr;
  const auto* data = reinterpret_cast<const FT_Byte*>(bytes.data());
  if (FT_New_Memory_Face(library, data, static_cast<FT_Long>(bytes.size()), index, &face) != 0) return std::nullopt;
  return FT_IS_SFNT(face) && FT_IS_SCALABLE(face) ? std::optional(Typeface{bytes, index, face}) : std::nullopt;
}

std::optional<Typeface> openChinese() {
  if (const std::string_view embedded = asset("fonts/chinese"); !embedded.empty()) return open(embedded);
  const std::optional<FontFile> installed = installedChineseFont();
  if (!installed) return std::nullopt;
  try {
    static const std::string bytes = readFile(installed->path, std::size_t{256} << 20);
    return open(bytes, installed->face);
  } catch (const BadInput&) {
    return std::nullopt;
  }
}

std::array<std::vector<Typeface>, kFonts>& stacks() {
  static auto all = [] {
    const std::array<const char*, kFonts> names{"fonts/text", "fonts/bold", "fonts/code", "fonts/code-bold"};
    const std::optional<Typeface> chinese = openChinese();
    std::array<std::vector<Typeface>, kFonts> made;
    for (std::size_t i = 0; i < made.size(); ++i) {
      const std::optional<Typeface> own = open(asset(names[i]));
      if (!own) throw Error("A built-in font cannot be read."_t);
      made[i].push_back(*own);
      if (i >= static_cast<std::size_t>(Font::code)) made[i].push_back(made[0].front());
      if (chinese) made[i].push_back(*chinese);
    }
    return made;
  }();
  return all;
}

bool isChinese(char32_t character) {
  return (character >= 0x3000 && character <= 0x9FFF) || (character >= 0xFF00 && character <= 0xFFEF);
}

std::atomic<bool> chineseMissed = false;

}  // namespace

bool Typeface::has(char32_t character) const { return FT_Get_Char_Index(face, character) != 0; }

double Typeface::height() const { return static_cast<double>(face->ascender - face->descender) / face->units_per_EM; }

const std::vector<Typeface>& typefacesOf(Font font) { return stacks().at(static_cast<std::size_t>(font)); }

bool canDraw(std::string_view words) {
  for (std::size_t at = 0; at < words.size();) {
    const char32_t character = nextCharacter(words, at);
    const auto hasIt = [&](const Typeface& typeface) { return typeface.has(character); };
    if (character < 0x80 || std::ranges::any_of(typefacesOf(Font::text), hasIt)) continue;
    if (isChinese(character)) chineseMissed = true;
    return false;
  }
  return true;
}

bool canDrawChinese() { return canDraw("网"); }

bool chineseFontWasMissed() { return chineseMissed.exchange(false); }

bool adoptChineseFont(std::string_view bytes) {
  const std::optional<Typeface> chinese = open(bytes);
  if (!chinese) return false;
  for (std::vector<Typeface>& stack : stacks()) stack.push_back(*chinese);
  return true;
}

}  // namespace gridlens
