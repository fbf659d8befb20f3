#pragma once

// Mangled names, as the source spells them. A name that is not mangled stays as it is.

#include <string>
#include <string_view>

namespace gridlens::ptx {

inline constexpr std::string_view kUnnamedNamespace = "_GLOBAL__N_";

// "image::blur" from "_ZN5image4blurEPfi", and "tile" from "_ZZ4blurPfE4tile", which is local to a function.
std::string plainName(std::string_view symbol);
// Without its namespaces.
std::string unqualifiedName(std::string_view symbol);

// With -rdc, nvcc puts its file's id before a name that is static.
std::string_view withoutFilePrefix(std::string_view symbol);

}  // namespace gridlens::ptx
