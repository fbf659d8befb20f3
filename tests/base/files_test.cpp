#include "app/base/files.h"

#include <gtest/gtest.h>

#include "app/base/text.h"
#include "tests/support/complaint.h"
#include "tests/support/scratch.h"

namespace gridlens::test {
namespace {

namespace fs = std::filesystem;

const std::string kEnglish =
    "\n// Each thread of the block reads one of the pixels and then writes it to the output.\n";

std::string textOf(const std::string& bytes) { return readTextFile(Scratch().write("a.cu", bytes)); }

TEST(TextFiles, Utf8IsNeverGuessedAtAndASentenceOfGbkIsRead) {
  for (const std::string& rest : {std::string(), kEnglish}) {
    for (const auto& [bytes, text] :
         {std::pair{"# \xCF\xDF\xB3\xCC\xCD\xF8\xB8\xF1\xB5\xC4\xB4\xF3\xD0\xA1", "# 线程网格的大小"},
          {"# 网", "# 网"},
          {"# café", "# café"},
          {"9×5", "9×5"},
          {"\xEF\xBB\xBF# a\r\n\r#", "# a\n\n#"},
          {"", ""}}) {
      EXPECT_EQ(textOf(bytes + rest), text + rest);
    }
  }
  EXPECT_EQ(textOf("// caf\xE9" + kEnglish), "// café" + kEnglish);
}

TEST(TextFiles, AWrongGuessChangesNoCode) {
  for (const std::string comment :
       {"\xCD\xF8", "\xCD\xF8\xB8\xF1", "\xD5\\", "\xCA\xE4\xB3\xF6\xD5\\", "\xE9", "\x81"}) {
    for (const std::string& rest : {std::string("\nint a;\n"), kEnglish}) {
      const std::string text = textOf("// " + comment + rest);
      EXPECT_TRUE(text.starts_with("// ") && text.ends_with(rest) && isUtf8(text)) << text;
      EXPECT_EQ(text.find("\\\n"), std::string::npos) << text;
    }
  }
  EXPECT_EQ(textOf("// 网\\\nint a;\n"), "// 网\\\nint a;\n");
}

TEST(TextFiles, Utf16IsReadInBothByteOrders) {
  for (const std::u16string_view text : {u"\uFEFF# 一个网格😀\r\n", u"\uFEFF# 一个网格😀\n"}) {
    std::string little;
    std::string big;
    for (const char16_t unit : text) {
      little += {static_cast<char>(unit), static_cast<char>(unit >> 8)};
      big += {static_cast<char>(unit >> 8), static_cast<char>(unit)};
    }
    EXPECT_EQ(textOf(little), "# 一个网格😀\n");
    EXPECT_EQ(textOf(big), "# 一个网格😀\n");
  }
}

TEST(Text, BytesThatAreNotUtf8AreReplacedAndDecimalsAreReadWhole) {
  EXPECT_EQ(excerpt("a\xFF网\xE7"), "a\uFFFD网\uFFFD");
  EXPECT_EQ(parseDecimal("-1.5e3"), -1500);
  for (const char* text : {"", "1.5x", "1,5", "nan", "inf", "1e999"}) EXPECT_FALSE(parseDecimal(text)) << text;
}

TEST(PicturesFolder, IsTheDesktopsChoice) {
  const Scratch home;
  for (const char* name : {"XDG_CONFIG_HOME", "XDG_PICTURES_DIR"}) unsetenv(name);
  setenv("HOME", home.path().c_str(), 1);
  EXPECT_EQ(picturesFolder(), home.path());
  for (const char* name : {"Pictures", "图片", "other"}) create_directory(home / name);
  EXPECT_EQ(picturesFolder(), home / "Pictures");
  home.write(".config/user-dirs.dirs", "XDG_MUSIC_DIR=\"$HOME/other\"\nXDG_PICTURES_DIR=\"$HOME/图片\"\n");
  EXPECT_EQ(picturesFolder(), home / "图片");
  setenv("XDG_PICTURES_DIR", (home / "other").c_str(), 1);
  EXPECT_EQ(picturesFolder(), home / "other");
}

TEST(WriteFile, LeavesAWriteProtectedFileAlone) {
  const Scratch folder;
  const Path file = folder.write("a.svg", "mine");
  fs::permissions(file, fs::perms::owner_read);
  fs::create_symlink(file, folder / "link.svg");
  for (const Path& name : {file, folder / "link.svg"}) {
    EXPECT_EQ(complaintOf([&] { writeFile(name, "new"); }), utf8(name) + ": the file is write-protected");
  }
  EXPECT_EQ(readTextFile(file), "mine");
}

TEST(WriteFile, ClearsAwayOnlyOurOwnStaleDrafts) {
  const Scratch folder;
  for (const char* name : {".gridlens-12.part", ".gridlens-notes.part", "film.part"}) {
    fs::last_write_time(folder.write(name, ""), fs::file_time_type::clock::now() - std::chrono::hours(1));
  }
  folder.write(".gridlens-34.part", "being written");
  writeFile(folder / "a.svg", "");
  EXPECT_FALSE(exists(folder / ".gridlens-12.part"));
  for (const char* name : {".gridlens-34.part", ".gridlens-notes.part", "film.part"})
    EXPECT_TRUE(exists(folder / name));
}

}  // namespace
}  // namespace gridlens::test
