#pragma once

#include <optional>

#include "app/model/image.h"

namespace gridlens {

// Where the user has stepped to inside the selected block. Each view works out what is left unset from the rest.
struct BlockPosition {
  std::optional<Count> phase;  // from 0
  int line = 0;
  std::optional<Count> visit;     // among the lines that the warp ran
  std::optional<Count> request;   // among the warp's requests to shared memory
  std::optional<Count> firstRow;  // of the lanes view, once it is scrolled
  std::optional<bool> stacked;

  // These keep the choice of a stack, and forget the rest.
  void showPhase(Count number) { *this = {.phase = number, .stacked = stacked}; }
  void showLine(int number) { *this = {.phase = phase, .line = number, .stacked = stacked}; }
};

}  // namespace gridlens
