#pragma once

// Defines a function as one PTX instruction. Types go by PTX's names.

#include "../vector_types.h"

#define GRIDLENS_TYPE_f32 float
#define GRIDLENS_TYPE_f64 double
#define GRIDLENS_TYPE_s32 int
#define GRIDLENS_TYPE_u32 unsigned
#define GRIDLENS_TYPE_s64 long long
#define GRIDLENS_TYPE_u64 unsigned long long
#define GRIDLENS_REGISTER_f32 "f"
#define GRIDLENS_REGISTER_f64 "d"
#define GRIDLENS_REGISTER_s32 "r"
#define GRIDLENS_REGISTER_u32 "r"
#define GRIDLENS_REGISTER_s64 "l"
#define GRIDLENS_REGISTER_u64 "l"

#define GRIDLENS_BODY(to, text, ...)                              \
  {                                                               \
    GRIDLENS_TYPE_##to result;                                    \
    asm(text : "=" GRIDLENS_REGISTER_##to(result) : __VA_ARGS__); \
    return result;                                                \
  }
#define GRIDLENS_OF_1(to, name, from, text)                              \
  static GRIDLENS_DEVICE GRIDLENS_TYPE_##to name(GRIDLENS_TYPE_##from a) \
      GRIDLENS_BODY(to, text " %0, %1;", GRIDLENS_REGISTER_##from(a))
#define GRIDLENS_OF_2(to, name, from, text)                                                      \
  static GRIDLENS_DEVICE GRIDLENS_TYPE_##to name(GRIDLENS_TYPE_##from a, GRIDLENS_TYPE_##from b) \
      GRIDLENS_BODY(to, text " %0, %1, %2;", GRIDLENS_REGISTER_##from(a), GRIDLENS_REGISTER_##from(b))
#define GRIDLENS_OF_3(to, name, from, text)                                                                \
  static GRIDLENS_DEVICE GRIDLENS_TYPE_##to name(GRIDLENS_TYPE_##from a, GRIDLENS_TYPE_##from b,           \
                                                 GRIDLENS_TYPE_##from c)                                   \
      GRIDLENS_BODY(to, text " %0, %1, %2, %3;", GRIDLENS_REGISTER_##from(a), GRIDLENS_REGISTER_##from(b), \
                    GRIDLENS_REGISTER_##from(c))
