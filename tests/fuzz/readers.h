#pragma once

// Feeds bytes to each reader of our own making, and launches what it accepts. scripts/fuzz drives it with libFuzzer.

#include <map>
#include <string>
#include <string_view>

namespace gridlens::test {

using Reader = void (*)(std::string_view bytes);

// By the names of their folders in tests/fuzz/seeds.
const std::map<std::string, Reader>& readers();

// False if the reader refused the bytes. Anything but a BadInput that gives a cause escapes as an exception.
bool accepts(Reader reader, std::string_view bytes);

}  // namespace gridlens::test
