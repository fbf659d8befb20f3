#include "app/ptx/symbols.h"

#include <gtest/gtest.h>

namespace gridlens::ptx {
namespace {

TEST(Symbols, ReadAsInTheSource) {
  const std::pair<const char*, const char*> cases[]{{"blur", "blur"},
                                                    {"_Z4blurPfi", "blur"},
                                                    {"_ZL5table", "table"},
                                                    {"_ZN5image4blurIfEEvPT_", "image::blur"},
                                                    {"_ZN12_GLOBAL__N_14blurEv", "blur"},
                                                    {"_ZZ4blurPfE4tile", "tile"},
                                                    {"_ZZ4blurPfE4tile_0", "tile"},
                                                    {"_ZZN5image4blurILi16EEEv6ParamsE6TILE1x", "TILE1x"},
                                                    {"_ZZ4blurPfE9tile", "_ZZ4blurPfE9tile"},
                                                    {"_Z99", "_Z99"}};
  for (const auto& [symbol, name] : cases) EXPECT_EQ(plainName(symbol), name);
  EXPECT_EQ(unqualifiedName("_ZN5image4tileE"), "tile");
}

}  // namespace
}  // namespace gridlens::ptx
