#pragma once

#include <cstddef>
#include <cstdint>

namespace gridlens::ptx {

// Instructions that a GPU runs at about one speed. The second column is the name in a GPU's file.
#define GRIDLENS_WORK_KINDS(ROW)       \
  ROW(single, "float")                 \
  ROW(doublePrecision, "double")       \
  ROW(sum, "integer_add")              \
  ROW(logic, "logic")                  \
  ROW(product, "integer_multiply")     \
  ROW(special, "special_function")     \
  ROW(conversion, "conversion")        \
  ROW(quotient, "float_divide")        \
  ROW(root, "float_sqrt")              \
  ROW(doubleQuotient, "double_divide") \
  ROW(intQuotient, "integer_divide")   \
  ROW(longQuotient, "long_divide")     \
  ROW(library, "math_library")         \
  ROW(shuffle, "shuffle")              \
  ROW(barrier, "barrier")              \
  ROW(branch, "branch")

enum class WorkKind : std::uint8_t {
#define GRIDLENS_KIND(kind, name) kind,
  GRIDLENS_WORK_KINDS(GRIDLENS_KIND)
#undef GRIDLENS_KIND
  // These have no row in the file.
  none,    // ptxas folds it into another
  access,  // its cost follows from its addresses
  tensor,  // one FMA of a wmma
};
inline constexpr std::size_t kTimedKinds = static_cast<std::size_t>(WorkKind::none);

// What an instruction is to a GPU.
struct Work {
  WorkKind kind = WorkKind::none;
  std::uint8_t flops = 0;  // of one lane
  bool isPartOfTensor = false;
  bool readsConstantData = false;  // ld.global.nc, which may move ahead of a store
  bool hasOneAddress = false;      // an atomic that the compiler knows to be at one address in all lanes
};

struct Program;
// Fills in the kind and the flops of each instruction.
void classifyWork(Program& program);

}  // namespace gridlens::ptx
