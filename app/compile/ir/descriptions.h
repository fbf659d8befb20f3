#pragma once

#include "app/compile/dwarf.h"
#include "app/compile/ir/function_writer.h"

namespace gridlens::ir {

// Collects from a module's metadata what nvcc -G says in DWARF.
class Descriptions {
 public:
  explicit Descriptions(const ModuleContext& context) : context_(context), module_(context.module) {}

  void add(const Global& variable);
  void add(const Function& function, const FunctionWriter& written);

  dwarf::Entries entries;

 private:
  Count addType(Node node, int depth = 0);
  Count addType(const Type& type);
  // For an entry that no node stands for.
  Count freeOffset() { return (Count{1} << 32) + added_++; }

  const ModuleContext& context_;
  const Module& module_;
  Count added_ = 0;
};

}  // namespace gridlens::ir
