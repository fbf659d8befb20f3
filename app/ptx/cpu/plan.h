#pragma once

// A Program arranged for the interpreter.

#include "app/ptx/cpu/registers.h"

namespace gridlens::ptx {

// Instructions that lanes run from first to last without parting or meeting. The last may be one that is no Step.
struct Segment {
  std::uint32_t firstStep = 0;
  std::uint32_t endStep = 0;
  std::uint32_t cost = 0;    // towards the step limit
  std::uint32_t polls = 0;   // instructions that may be how a thread waits for another
  std::uint32_t target = 0;  // the segment that a plain branch goes to
  bool loads = false;
  bool stores = false;
  bool endsInPlainBarrier = false;  // __syncthreads()
  bool takesWarpsTogether = true;   // the order of warps shows in nothing here, unless they race
  const Instruction* first = nullptr;
  const Instruction* control = nullptr;  // the last, if it is no Step
};

struct Plan {
  // For a Tracer, each instruction stays in its place.
  enum class Purpose : std::uint8_t { launch, tracing };

  explicit Plan(const Program& program, Purpose purpose = Purpose::launch);
  Plan(const Plan&) = delete;  // its steps point into it

  std::vector<Location> locations;  // by SlotId
  std::uint32_t cells = 0;          // of the warps that share a row
  // What follows from constants, parameters and threadIdx alone. It runs once, not once for each block.
  std::vector<Step> prologue;
  std::vector<Step> steps;
  std::vector<Segment> segments;
  std::vector<std::uint32_t> segmentAt;  // by instruction
  // The cells that a thread might read before it writes them. They start as 0 in each block.
  std::uint32_t firstCleared = 0;
  std::uint32_t endCleared = 0;
};

}  // namespace gridlens::ptx
