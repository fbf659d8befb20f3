#pragma once

#include <string>
#include <string_view>

namespace gridlens {

// A source as clang must read it to mean what it means to nvcc on Linux. Every line keeps its number.
std::string forClang(std::string_view source);

}  // namespace gridlens
