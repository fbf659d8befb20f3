#pragma once

// The elements of an operand of cuBLAS, and where they lie.

#include <algorithm>
#include <vector>

#include "app/model/image.h"
#include "app/runtime/blas.h"

namespace gridlens {

struct BlasMatrix : runtime::BlasOperand {
  // The part of a column that is stored.
  struct Column {
    Count first, size;  // in rows
    Count offset;       // in elements from the operand's address
  };

  Column column(Count number) const {
    if (storage == vector) return {0, 1, (leading < 0 ? number - (columns - 1) : number) * leading};
    const Count skipped = hasUnitDiagonal ? 1 : 0;
    const Count first = std::max<Count>(0, number - above + (above == 0 && below != 0 ? skipped : 0));
    const Count end = std::min<Count>(rows, number + below + 1 - (below == 0 ? skipped : 0));
    const Count ofRowZero = storage == full   ? number * leading
                            : storage == band ? number * leading + above - number
                            : below == 0      ? number * (number + 1) / 2
                                              : number * (2 * Count{rows} - number - 1) / 2;
    return {first, std::max<Count>(0, end - first), ofRowZero + first};
  }
  // The columns past these have nothing.
  Count usedColumns() const {
    return storage == absent || rows == 0 ? 0 : std::min<Count>(columns, Count{rows} + above);
  }
  Count elementBytes() const { return type == f64 ? 8 : type == f32 || type == i32 ? 4 : type == i8 ? 1 : 2; }
  // From its address to the end of its last element.
  Count spanInElements() const {
    Count span = 0;
    // With a unit diagonal the last column may be empty, and a vector may run backwards.
    for (const Count number : {Count{0}, usedColumns() - 2, usedColumns() - 1}) {
      const Column stored = number >= 0 && number < usedColumns() ? column(number) : Column{};
      if (stored.size > 0) span = std::max(span, stored.offset + stored.size);
    }
    return span;
  }

  std::vector<double> values;  // of those parts, one after the other
};

}  // namespace gridlens
