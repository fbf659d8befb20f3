#pragma once

// Feeds bytes to each reader of our own making, and launches what it accepts. scripts/fuzz drives it with libFuzzer.

#include <cstdint>
#include <string_view>

namespace gridlens::test {

enum class Reader : std::uint8_t { options, scene, lesson, pnm, ptx, place, link, published };
constexpr int kReaders = 8;

// False if the reader refused the bytes. Anything but a BadInput that gives a cause escapes as an exception.
bool accepts(Reader reader, std::string_view bytes);

}  // namespace gridlens::test
