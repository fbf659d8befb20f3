#pragma once

#include <stop_token>

#include "app/model/code/program.h"
#include "app/model/hardware/occupancy.h"

namespace gridlens {

struct CompilerTarget {
  int number = 0;  // the 90 of compute_90
  Phrase note;     // empty if it is the one asked for
};

struct CompileRequest {
  std::vector<SourceFile> sources;  // the user's file, then its headers
  CompileOptions options;
  int target = 0;
  std::string instance;  // a template to instantiate, such as "scale<float>"
  bool isRelocatable = false;
};

struct Compiled {
  CompiledPtx ptx;  // empty if there are errors
  std::vector<Diagnostic> errors;
  std::vector<Diagnostic> warnings;
};

struct AssembleRequest {
  std::string ptx;
  std::string target;  // such as "sm_90"
  bool isRelocatable = false;
};

struct AssemblerError {
  int line = 0;  // of the PTX, if it has one
  std::string message;
};

struct Assembled {
  std::map<std::string, KernelNeeds> kernels;  // by symbol, with static shared memory only
  std::vector<AssemblerError> errors;
  Phrase note;  // what was left out, if nothing can judge the PTX
};

// Makes device code from sources in memory. Any call throws Error if the compiler is missing or broken, or Cancelled.
class Compiler {
 public:
  virtual ~Compiler() = default;

  // The newest that a GPU of this capability (90) can run, or else the oldest.
  virtual CompilerTarget targetFor(int capability, const std::stop_token& stop) const = 0;
  // No host code is built or run.
  virtual Compiled compile(const CompileRequest& request, const std::stop_token& stop) const = 0;
  // What the PTX would need on that GPU, and whether it would be refused.
  virtual Assembled assemble(const AssembleRequest& request, const std::stop_token& stop) const = 0;
};

// The CUDA toolkit on this machine. Its results are cached.
const Compiler& installedCompiler();

}  // namespace gridlens
