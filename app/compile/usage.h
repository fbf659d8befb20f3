#pragma once

#include "app/model/code/program.h"

namespace gridlens {

// Notes what a kernel does with its parameters, and which axes it reads. This ignores control flow, so it serves only
// for guesses. Without `hasTypes` it also guesses which parameters are pointers, and to what.
void readUsage(const ptx::Module& module, std::size_t entry, bool hasTypes, Signature& signature);

}  // namespace gridlens
