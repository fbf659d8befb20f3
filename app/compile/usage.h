#pragma once

#include "app/model/code/program.h"

namespace gridlens {

// Notes what a kernel does with its parameters, and which axes it reads. This ignores control flow, so it serves only
// for guesses. Without `hasTypes` it also guesses which parameters are pointers, and to what.
void readUsage(const ptx::Module& module, std::size_t entry, bool hasTypes, Signature& signature);

// The type that PTX calls "f32" or "u8", as a vector of `lanes`.
DataType ptxType(std::string_view name, int lanes = 1);

}  // namespace gridlens
