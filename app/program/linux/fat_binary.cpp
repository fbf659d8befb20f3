#include "app/program/linux/fat_binary.h"

#include <algorithm>
#include <cstring>

#include "app/compile/nvcc_output.h"

namespace gridlens {
namespace {

template <class Value>
Value fieldAt(std::string_view bytes, std::size_t offset) {
  Value value{};
  if (offset + sizeof value <= bytes.size()) std::memcpy(&value, &bytes[offset], sizeof value);
  return value;
}

}  // namespace

// A wrapper points to a header, after which come entries: each a kind, its header's size and its contents' size.
std::string readPtx(HostProcess& host, Word fatBinary) {
  constexpr std::uint16_t kPtxEntry = 1;
  constexpr Word kLargest = Word{1} << 30;
  const Word start = fieldAt<Word>(host.readBytes(fatBinary, 16), 8);
  const std::string header = host.readBytes(start, 16);
  const std::string entries =
      host.readBytes(start + fieldAt<std::uint16_t>(header, 6), std::min(kLargest, fieldAt<Word>(header, 8)));
  for (std::size_t at = 0; at < entries.size();) {
    const std::size_t contents = std::min(entries.size(), at + std::max(16U, fieldAt<std::uint32_t>(entries, at + 4)));
    const std::string_view text = std::string_view(entries).substr(contents, fieldAt<Word>(entries, at + 8));
    const std::string_view ptx = text.substr(0, text.find('\0'));
    if (fieldAt<std::uint16_t>(entries, at) == kPtxEntry &&
        ptx.find("\n.address_size 64\n") != std::string_view::npos) {
      return withRegisterLimit(ptx, std::string_view(entries).substr(at, contents - at));
    }
    at = contents + text.size();
  }
  throw BadInput("A part of the program was compiled by nvcc itself. Build all of it again with gridlens nvcc."_t);
}

}  // namespace gridlens
