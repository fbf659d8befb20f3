#pragma once

// Makes uint8_t a type that prints each access: the thread, the kind, the index and a store's value.

#include <cstdio>

#include "cuda_runtime.h"

struct Watched {
  operator int() const;
  void operator=(int value);
};

inline Watched input[kSlack];
inline Watched output[kSlack];

inline Watched::operator int() const {
  std::printf("%ld load %td, ", threadNumber, this - input);
  return (this - input) * 37 % 256;
}

inline void Watched::operator=(int value) { std::printf("%ld store %td = %d, ", threadNumber, this - output, value); }

#define uint8_t Watched
