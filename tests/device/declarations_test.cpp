#include <gtest/gtest.h>

#include "app/compile/declarations.h"

namespace gridlens::test {
namespace {

using dwarf::Tag;

// Of a variable whose type is the entry at 10. There is an int at 2.
DataType typeAmong(dwarf::Entries entries) {
  entries[1] = {.tag = Tag::variable, .symbol = "v", .type = 10};
  entries[2] = {.tag = Tag::base, .name = "int", .bytes = 4, .encoding = 5};
  const dwarf::Entries read = dwarf::readEntries(dwarf::asComment(entries));
  EXPECT_TRUE(readDebugInfo(read).variables.empty());
  return readVariableTypes(read).at("v");
}

TEST(Declarations, ATypeThatNamesItselfIsUnknown) {
  EXPECT_EQ(typeAmong({{10, {.tag = Tag::constant, .type = 2}}}).name, "int");
  for (const Tag tag : {Tag::constant, Tag::typeAlias, Tag::pointer, Tag::array})
    EXPECT_EQ(typeAmong({{10, {.tag = tag, .type = 10}}}), DataType());
}

TEST(Declarations, AStructThatHoldsItselfOrAHugeArrayIsReadToAnEnd) {
  const DataType type = typeAmong({
      {10, {.tag = Tag::structure, .bytes = 4, .children = {11, 12, 13}}},
      {11, {.tag = Tag::member, .type = 14, .location = 0}},
      {12, {.tag = Tag::member, .type = 10, .location = INT64_MAX}},
      {13, {.tag = Tag::member, .type = 10, .location = 0}},
      {14, {.tag = Tag::array, .type = 10, .children = {15, 16}}},
      {15, {.tag = Tag::subrange, .count = INT64_MAX}},
      {16, {.tag = Tag::subrange, .count = 3}},
      {20, {.tag = Tag::function, .children = {21}}},
      {21, {.tag = Tag::none, .children = {21, 21, 21}}},
  });
  EXPECT_EQ(type.bytes, 4);
  EXPECT_TRUE(type.components.empty());
}

}  // namespace
}  // namespace gridlens::test
