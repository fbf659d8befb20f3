#pragma once

// What the CUDA toolkit at hand can build, and what its assembler makes of PTX.

#include <map>
#include <stop_token>

#include "app/model/hardware/occupancy.h"

namespace gridlens {

struct CompilerTarget {
  int number = 0;  // the 90 of compute_90
  Phrase note;     // empty if it is the one asked for
};

// Of nvcc's targets, the newest that a GPU of this capability (90) can run, or else the oldest.
CompilerTarget targetFor(const Path& nvcc, int capability, const std::stop_token& stop = {});

struct PtxasError {
  int line = 0;  // of the PTX, if it has one
  std::string message;
};

struct PtxasVerdict {
  std::map<std::string, KernelNeeds> kernels;  // by symbol, with static shared memory only
  std::vector<PtxasError> errors;              // for which nvcc would refuse the file
  Phrase note;                                 // what was left out, if there is no ptxas that can judge it
};

// Runs the ptxas beside nvcc, or else the one on PATH, for a target such as "sm_90". Throws Error or Cancelled.
PtxasVerdict askPtxas(const std::string& ptx, const std::string& target, const std::stop_token& stop = {});

}  // namespace gridlens
