#include "app/cli/mark/submissions.h"

#include <gtest/gtest.h>
#include <sys/stat.h>
#include <zip.h>

#include "app/base/files.h"
#include "app/base/text.h"
#include "tests/support/scratch.h"

namespace gridlens::test {
namespace {

const std::string kProgram = "int main() {}";

// An entry whose name ends in "link.cu" is a link.
std::string zipOf(const std::map<std::string, std::string>& files) {
  const Scratch folder;
  zip_t* zip = zip_open((folder / "made.zip").c_str(), ZIP_CREATE, nullptr);
  for (const auto& [name, text] : files) {
    const zip_int64_t index = zip_file_add(zip, name.c_str(), zip_source_buffer(zip, text.data(), text.size(), 0), 0);
    zip_set_file_compression(zip, index, ZIP_CM_DEFLATE, 1);
    if (name.ends_with("link.cu"))
      zip_file_set_external_attributes(zip, index, 0, ZIP_OPSYS_UNIX, unsigned{S_IFLNK} << 16);
  }
  zip_close(zip);
  return readFile(folder / "made.zip", 1 << 20);
}

// A line for each submission: its name, and the files that it gets or why it gets none.
std::string listed(const std::string& zip, Marked marked = Marked::programs) {
  const Scratch folder;
  const std::string name = utf8(folder.write("class.zip", zip));
  std::string text;
  for (const Submission& submission : submissionsIn({name}, marked, {})) {
    text += submission.name.substr(name.size() + 1) + ":";
    try {
      const Scratch copy;
      submission.copyTo(copy.path());
      for (const HandedFile& file : filesIn(copy.path())) text += " " + utf8(file.path);
    } catch (const BadInput& failure) {
      text += std::string(" ") + failure.what();
    }
    text += "\n";
  }
  return text;
}

TEST(Submissions, AZipIsReadAsLearningPlatformsMakeIt) {
  const std::string zip = zipOf({{"week 3/Li, Na_17/main.cu", kProgram},
                                 {"week 3/Li, Na_17/src/kernel.cu", ""},
                                 {"week 3/Li, Na_17/.ipynb_checkpoints/main-checkpoint.cu", kProgram},
                                 {"week 3\\\xD5\xC5\xC8\xFD\\\x81\x5C.cu", kProgram},
                                 {"week 3/王 五/hw.zip", zipOf({{"hw/a.cu", kProgram}, {"hw/a.h", ""}})},
                                 {"week 3/essay/essay.pdf", ""},
                                 {"week 3/flat.cu", kProgram},
                                 {"week 3/erin.rar", "Rar!"},
                                 {"week 3/shared.h", ""},
                                 {"week 3/.DS_Store", ""},
                                 {"__MACOSX/week 3/._flat.cu", kProgram}});
  EXPECT_EQ(listed(zip),
            "week 3/Li, Na_17: main.cu src/kernel.cu\nweek 3/erin.rar: erin.rar shared.h\nweek 3/essay: "
            "essay.pdf\nweek 3/flat.cu: flat.cu shared.h\n"
            "week 3/张三: 乗.cu\nweek 3/王 五: hw/hw/a.cu hw/hw/a.h\n");
  EXPECT_EQ(listed(zip, Marked::kernels),
            "week 3/Li, Na_17/main.cu: main.cu\nweek 3/Li, Na_17/src/kernel.cu: kernel.cu\n"
            "week 3/erin.rar: erin.rar shared.h\nweek 3/flat.cu: flat.cu shared.h\nweek 3/张三/乗.cu: 乗.cu\nweek 3/王 "
            "五/hw/hw/a.cu: hw/hw/a.cu hw/hw/a.h\n");
}

TEST(Submissions, ABadFileCostsOnlyItsRow) {
  EXPECT_EQ(listed(zipOf({{"a/bomb.cu", std::string(kLargestSubmission + 1, ' ')},
                          {"b/link.cu", "/right.cu"},
                          {"c/cut.zip", "PK"},
                          {"d/climbs.zip", zipOf({{"../a.cu", kProgram}})},
                          {"e/a.cu", kProgram}})),
            "a: Its files have more than 64 MB.\nb: b/link.cu: this is a link, and mark follows none\n"
            "c: c/cut.zip: this cannot be unpacked (Not a zip archive)\n"
            "d: d/climbs.zip: the path ../a.cu leads out of the zip, or too deep into it\ne: a.cu\n");
  for (const char* path : {"a/../../a.cu", "/a.cu", "..\\a.cu"})
    EXPECT_THROW(listed(zipOf({{path, kProgram}, {"b.cu", kProgram}})), BadInput) << path;
}

}  // namespace
}  // namespace gridlens::test
