#pragma once

#include "overloads.h"

namespace __gridlens {

template <class T>
GRIDLENS_DEVICE T texelOf(const unsigned (&channels)[4]) {
  typedef typename Channel<T>::Type One;
  One parts[sizeof(T) / sizeof(One)];
  for (unsigned i = 0; i < sizeof(T) / sizeof(One); ++i)
    parts[i] = std::is_floating_point<One>::value ? (One) __builtin_bit_cast(float, channels[i]) : (One)channels[i];
  return __builtin_bit_cast(T, parts);
}

}  // namespace __gridlens

#define GRIDLENS_SAMPLE(shape, type, index, coordinates, ...)                          \
  asm("tex." shape ".v4." type "." index " {%0, %1, %2, %3}, [%4, {" coordinates "}];" \
      : "=r"(channels[0]), "=r"(channels[1]), "=r"(channels[2]), "=r"(channels[3])     \
      : "l"(texture), __VA_ARGS__)
#define GRIDLENS_TEXTURE(head, shape, index, ...)        \
  template <class T>                                     \
  GRIDLENS_DEVICE T head {                               \
    typedef typename __gridlens::Channel<T>::Type One;   \
    unsigned channels[4];                                \
    if (std::is_floating_point<One>::value) {            \
      GRIDLENS_SAMPLE(shape, "f32", index, __VA_ARGS__); \
    } else if (std::is_signed<One>::value) {             \
      GRIDLENS_SAMPLE(shape, "s32", index, __VA_ARGS__); \
    } else {                                             \
      GRIDLENS_SAMPLE(shape, "u32", index, __VA_ARGS__); \
    }                                                    \
    return __gridlens::texelOf<T>(channels);             \
  }
GRIDLENS_TEXTURE(tex1Dfetch(cudaTextureObject_t texture, int x), "1d", "s32", "%5", "r"(x))
GRIDLENS_TEXTURE(tex1D(cudaTextureObject_t texture, float x), "1d", "f32", "%5", "f"(x))
GRIDLENS_TEXTURE(tex2D(cudaTextureObject_t texture, float x, float y), "2d", "f32", "%5, %6", "f"(x), "f"(y))
GRIDLENS_TEXTURE(tex2DLayered(cudaTextureObject_t texture, float x, float y, int layer), "a2d", "f32", "%5, %6, %7, %7",
                 "r"(layer), "f"(x), "f"(y))
GRIDLENS_TEXTURE(texCubemap(cudaTextureObject_t texture, float x, float y, float z), "cube", "f32", "%5, %6, %7, %7",
                 "f"(x), "f"(y), "f"(z))

// A texel of more than a word goes a word at a time.
#define GRIDLENS_SURFACE(size, edge)                                             \
  if (step == size / 8 && (mode == cudaBoundaryModeZero) == (#edge[0] == 'z')) { \
    if (stores)                                                                  \
      asm volatile("sust.b.2d.b" #size "." #edge " [%0, {%1, %2}], {%3};"        \
                   :                                                             \
                   : "l"(surface), "r"(x + at), "r"(y), "r"(part)                \
                   : "memory");                                                  \
    if (!stores)                                                                 \
      asm volatile("suld.b.2d.b" #size "." #edge " {%0}, [%1, {%2, %3}];"        \
                   : "=r"(part)                                                  \
                   : "l"(surface), "r"(x + at), "r"(y)                           \
                   : "memory");                                                  \
  }

namespace __gridlens {

template <bool stores, class T>
GRIDLENS_DEVICE T moveTexel(T texel, cudaSurfaceObject_t surface, int x, int y, cudaSurfaceBoundaryMode mode) {
  constexpr int step = sizeof(T) < 4 ? sizeof(T) : 4;
  for (int at = 0; at < (int)sizeof(T); at += step) {
    unsigned part = 0;
    __builtin_memcpy(&part, (char*)&texel + at, step);
    GRIDLENS_SURFACE(8, trap)
    GRIDLENS_SURFACE(16, trap)
    GRIDLENS_SURFACE(32, trap)
    GRIDLENS_SURFACE(8, zero)
    GRIDLENS_SURFACE(16, zero) GRIDLENS_SURFACE(32, zero) __builtin_memcpy((char*)&texel + at, &part, step);
  }
  return texel;
}

}  // namespace __gridlens

template <class T>
GRIDLENS_DEVICE void surf2Dwrite(T texel, cudaSurfaceObject_t surface, int x, int y,
                                 cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {
  __gridlens::moveTexel<true>(texel, surface, x, y, mode);
}
template <class T>
GRIDLENS_DEVICE T surf2Dread(cudaSurfaceObject_t surface, int x, int y,
                             cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {
  return __gridlens::moveTexel<false>(T(), surface, x, y, mode);
}
template <class T>
GRIDLENS_DEVICE void surf2Dread(T* texel, cudaSurfaceObject_t surface, int x, int y,
                                cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {
  *texel = surf2Dread<T>(surface, x, y, mode);
}
