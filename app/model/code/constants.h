#pragma once

// __constant__ data, which the host code would have filled.

#include "app/model/code/program.h"
#include "app/ptx/launch.h"

namespace gridlens {

// As the source spells it.
std::string constantName(const KernelProgram& program, std::string_view symbol);
// One of Module::constants, or null.
const ptx::Variable* findConstant(const KernelProgram& program, const std::string& name);
// From "1,2,1". A single number fills all of it. Throws BadInput.
ptx::Bytes constantBytes(const KernelProgram& program, const ptx::Variable& constant, std::string_view values);

}  // namespace gridlens
