#pragma once

// Reads what nvcc, the host compiler and the linker print when a program does not build.

#include "app/base/error.h"
#include "app/base/system.h"

namespace gridlens {

// The compiler has errors about a source, where the linker or gridlens would only have missed something.
class SourceRefused : public BadInput {
  using BadInput::BadInput;
};

// Throws BadInput.
[[noreturn]] void throwCompilerFailure(const std::string& output, const std::vector<std::string>& sources,
                                       const Path& sandbox);
// Whether it objects to an extern variable that it would define, and each of those is __shared__.
bool refusesOnlySharedExterns(std::string_view output, const Path& sandbox);

}  // namespace gridlens
