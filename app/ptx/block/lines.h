#pragma once

// The source lines that one warp ran, and the values that it gave to variables there.

#include "app/ptx/setup.h"

namespace gridlens::ptx {

class Replay;

// Where a variable lives, as the debug information has it.
struct VariablePlace {
  std::string function;                // its symbol
  std::set<std::string> registers;     // each holds it at some time
  std::optional<Word> offsetInLocals;  // or else it is in local memory
  std::uint32_t bytes = 0;
  std::set<std::uint32_t> lines;  // that assign it; nvcc also copies it between registers on others
};

// Lanes that ran a line, or a part of it, together.
struct LineVisit {
  std::uint32_t line = 0;
  LaneMask lanes = 0;
  LaneMask gone = 0;  // had left the kernel before, or do not exist
  std::uint32_t phase = 0;
  bool waitsAtBarrier = false;
};

struct Assignment {
  std::size_t variable = 0;
  std::size_t visit = 0;
  Bytes values;  // one lane's after another's
};

struct WarpLines {
  std::vector<LineVisit> visits;
  std::vector<Assignment> assignments;  // in order of visit
  bool isCut = false;
};

// The launch of `setup` with its kernel from another build of the same source, or null if that one cannot stand in.
std::shared_ptr<const Setup> withOtherBuild(const Setup& setup, const Module& other, std::size_t entry);

WarpLines recordLines(const Replay& replay, const Setup& code, std::int64_t block, std::uint32_t warp,
                      std::span<const VariablePlace> variables);

}  // namespace gridlens::ptx
