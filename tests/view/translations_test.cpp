#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <set>

#include "app/base/assets.h"
#include "app/base/files.h"
#include "app/base/language.h"
#include "app/base/text.h"
#include "app/view/fonts.h"
#include "tests/support/scratch.h"

namespace gridlens::test {
namespace {

// Adds each run of string literals that ends in _t.
void addPhrases(std::string_view code, std::set<std::string>& phrases) {
  std::string run;
  for (std::size_t at = 0; at < code.size(); ++at) {
    const std::string_view rest = code.substr(at);
    if (rest.starts_with("//")) {
      at = std::min(code.find('\n', at), code.size());
    } else if (rest.starts_with("R\"(")) {
      at = std::min(code.find(")\"", at), code.size()) + 1;
    } else if (rest.starts_with("'\"'") || rest.starts_with("'\\\"'")) {
      at += 2 + (rest[1] == '\\' ? 1 : 0);
    } else if (rest[0] == '"') {
      for (++at; at < code.size() && code[at] != '"'; ++at) {
        const bool escaped = code[at] == '\\';
        at += escaped ? 1 : 0;
        run += escaped && code[at] == 'n' ? '\n' : code[at];
      }
      if (!run.empty() && code.substr(std::min(at + 1, code.size())).starts_with("_t")) phrases.insert(run);
    } else if (rest[0] != ' ' && rest[0] != '\n') {
      run.clear();
    }
  }
}

const std::set<std::string>& phrasesInSource() {
  static const std::set<std::string> phrases = [] {
    std::set<std::string> found;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(sourceFolder() / "app")) {
      if (extensionOf(entry) == ".cpp" || extensionOf(entry) == ".h") addPhrases(readTextFile(entry), found);
    }
    return found;
  }();
  return phrases;
}

// The arguments that a pattern prints; a choice of plural form prints none.
std::set<std::string> placeholdersOf(std::string_view pattern) {
  std::set<std::string> found;
  replaceFields(pattern, [&](std::string_view field) -> std::optional<std::string> {
    if (parseInteger(field)) found.emplace(field);
    return std::nullopt;
  });
  return found;
}

void expectGlyphs(std::string_view text, bool chineseToo) {
  for (std::size_t at = 0; at < text.size();) {
    const char32_t character = nextCharacter(text, at);
    if (character < 0x80 || (character >= 0x2E80 && !chineseToo)) continue;
    for (const Font font : {Font::text, Font::bold, Font::code, Font::codeBold}) {
      const bool drawable =
          std::ranges::any_of(typefacesOf(font), [&](const Typeface& face) { return face.has(character); });
      ASSERT_TRUE(drawable) << "U+" << std::hex << static_cast<unsigned>(character) << " in " << excerpt(text);
    }
  }
}

TEST(Translations, EveryPhraseHasOneAndNoneIsLeftOver) {
  ASSERT_GT(phrasesInSource().size(), 300U);
  ASSERT_GT(Language::all().size(), 1U);
  for (const Language& language : std::span(Language::all()).subspan(1)) {
    for (const std::string& phrase : phrasesInSource())
      EXPECT_TRUE(language.table.contains(phrase)) << language.code << " lacks: " << phrase;
    for (const auto& [english, translated] : language.table) {
      EXPECT_TRUE(phrasesInSource().contains(english)) << "unused: " << english;
      EXPECT_EQ(placeholdersOf(english), placeholdersOf(translated)) << english;
    }
  }
}

TEST(Translations, NoPhraseStandsInTwoFiles) {
  std::set<std::string> seen;
  for (const Asset& file : assetsIn("translations/")) {
    const nlohmann::json table = nlohmann::json::parse(file.bytes);
    for (const auto& entry : table.items()) {
      EXPECT_TRUE(seen.insert(std::string(split(file.name, '/')[1]) + entry.key()).second) << entry.key();
    }
  }
}

TEST(Translations, EveryCharacterHasAGlyph) {
  for (const std::string& phrase : phrasesInSource()) expectGlyphs(phrase, false);
  if (!canDrawChinese()) GTEST_SKIP() << "this build has no Chinese font";
  for (const char* folder : {"translations/", "lessons/"}) {
    for (const Asset& file : assetsIn(folder)) expectGlyphs(file.bytes, true);
  }
}

TEST(Translations, ArgumentsStayText) {
  EXPECT_EQ("{0} {0|pixel|pixels}"_t(1).english(), "1 pixel");
  EXPECT_EQ("{0} {0|pixel|pixels}"_t(2).in(*Language::find("zh_CN.UTF-8")), "2 个像素");
  EXPECT_EQ("{0} · {1}"_t("{1}", "Close").in(*Language::find("zh")), "{1} · Close");
}

}  // namespace
}  // namespace gridlens::test
