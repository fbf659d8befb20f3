#pragma once

// A call of cuBLAS as a command. Its many functions come down to a few operations on matrices that are stored in
// different ways.

#include <cstdint>

namespace gridlens::runtime {

// A vector is a matrix of one row, with its increment as the leading dimension.
struct BlasOperand {
  enum Type : std::uint8_t { f32, f64, f16, bf16, i8, i32 };
  enum Storage : std::uint8_t { absent, vector, full, band, packed };
  static constexpr int kAll = INT32_MAX;

  Storage storage = absent;
  Type type = f32;
  char name = ' ';
  int rows = 0, columns = 0;  // as it is stored
  std::uint64_t address = 0;
  int leading = 1;
  int below = kAll, above = kAll;  // the diagonals that are stored beside the main one
  bool isTransposed = false;
  bool isSymmetric = false;
  bool hasUnitDiagonal = false;
  bool isList = false;      // the address is that of a pointer for each matrix of the batch
  std::int64_t stride = 0;  // or else they lie this many elements apart
};

// A value that the host has read, or where it lies on the device.
struct BlasScalar {
  double value = 0;
  std::uint64_t address = 0;
  BlasOperand::Type type = BlasOperand::f32;
  bool isOnDevice = false;
};

struct Blas {
  // With the numbers of cublasStatus_t, but for the last two, which end the run.
  enum Status : std::uint32_t {
    done = 0,
    badHandle = 1,
    badValue = 7,
    failed = 13,
    unsupported = 15,
    unknownTypes,
    unknownSetting
  };
  struct Answer {
    Status status;
    double result;
  };
  enum Operation : std::uint8_t {
    product,        // c = alpha a b + beta c
    sum,            // c = alpha a + beta b
    vectorProduct,  // as product, where b and c are vectors
    multiply,       // c = a c
    solve,          // a c = c as it was
    update,         // c += alpha a b'
    updateTwice,    // c += alpha (a b' + b a')
    addScaled,      // c += alpha a
    scale,          // c *= alpha
    copy,           // c = a
    swap,           // b and c
    rotate,         // b and c, with alpha as the cosine and beta as the sine
    // These give one number.
    dot,
    norm,
    sumOfSizes,
    largest,
    smallest,
  };

  Operation operation = product;
  BlasOperand a{}, b{}, c{};
  BlasScalar alpha{1}, beta{};
  int batch = 1;
  bool answersHost = false;  // in place of c. The host waits for it.
  Status refusal = done;     // what the runtime has found by itself
  std::uint64_t stream = 0;
};

}  // namespace gridlens::runtime
