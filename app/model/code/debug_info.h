#pragma once

// What nvcc -G says of a program beyond its kernels' parameters.

#include "app/model/data_type.h"
#include "app/ptx/block/lines.h"

namespace gridlens {

struct SharedDeclaration {
  std::string name;
  std::string symbol;
  DataType type;
  std::vector<Count> shape;  // empty for a scalar; an extern array's first length is 0
};

// A variable or parameter that holds a number, or a few.
struct LocalVariable {
  std::string name;
  DataType type;
  int parameterLine = 0;
  ptx::VariablePlace place;  // without its lines
};

struct DebugKernel;

struct DebugInfo {
  struct Parsed {
    std::mutex mutex;
    std::optional<ptx::Module> module;
    std::map<std::string, std::shared_ptr<const DebugKernel>> kernels;  // by symbol
  };

  std::vector<SharedDeclaration> shared;
  std::vector<LocalVariable> variables;
  std::string code;                                             // the -G build's PTX, if it was kept
  std::shared_ptr<Parsed> parsed = std::make_shared<Parsed>();  // as far as debugKernelOf() has needed it
};

// An unnamed namespace is mangled differently in each compile. This is the rest of the symbol.
std::string_view stablePart(std::string_view symbol);

}  // namespace gridlens
