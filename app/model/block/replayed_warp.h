#pragma once

// One warp's way through the source. It comes from the -G build where there is one, since optimised code has no
// variables and mixes its lines.

#include "app/model/code/debug_info.h"
#include "app/model/trace.h"

namespace gridlens {

// The code that warps are followed through.
struct SourceBuild {
  SourceBuild(const Trace& trace, std::shared_ptr<const ptx::Setup> launched);

  std::shared_ptr<const ptx::Setup> setup;
  bool isDebug = false;
  std::vector<LocalVariable> variables;  // those that a line of the kernel's file assigns, with these lines
};

struct ReplayedWarp {
  std::shared_ptr<const SourceBuild> build;
  ptx::WarpLines lines;

  const LocalVariable& variableOf(const ptx::Assignment& assignment) const {
    return build->variables[assignment.variable];
  }
  std::string valueOf(const ptx::Assignment& assignment, int lane) const {
    const DataType& type = variableOf(assignment).type;
    return valueText(type, &assignment.values[lane * type.bytes]);
  }
};

// The names that a line of code gives a value to: "i" and "p" in "for (int i = 0; i < n; ++i) p.x += 2;".
std::set<std::string> assignedNames(std::string_view code);

}  // namespace gridlens
