#include "app/device/memory_host.h"

#include <algorithm>
#include <numeric>

#include <utility>
#include "app/base/zeroed.h"

namespace gridlens {

Host::Word MemoryHost::hold(ptx::Bytes bytes) {
  constexpr Word kGap = 4096;
  const Word address = std::exchange(next_, ptx::roundUp(next_ + bytes.size() + kGap, kGap));
  const auto kept = std::make_shared<ptx::Bytes>(std::move(bytes));
  pieces_[address] = {{kept, kept->data()}, kept->size()};
  return address;
}

Host::Word MemoryHost::holdText(std::string_view text) {
  ptx::Bytes bytes(text.size() + 1);
  std::ranges::copy(text, bytes.begin());
  return hold(std::move(bytes));
}

Host::Word MemoryHost::holdModule(std::shared_ptr<const KernelProgram> program) {
  const Word address = hold({});
  modules_[address] = std::move(program);
  return address;
}

std::uint8_t* MemoryHost::bytesAt(Word address, Word count) {
  const auto after = pieces_.upper_bound(address);
  if (after == pieces_.begin()) throw HostGone();
  const auto& [start, piece] = *std::prev(after);
  if (count > piece.bytes || address - start > piece.bytes - count) throw HostGone();
  return piece.data.get() + (address - start);
}

void MemoryHost::read(const Rows& rows, std::uint8_t* ours) {
  for (Word row = 0; row < rows.count; ++row) {
    std::copy_n(bytesAt(rows.address + row * rows.pitch, rows.bytes), rows.bytes, ours + row * rows.ourPitch);
  }
}

void MemoryHost::write(const Rows& rows, const std::uint8_t* ours) {
  for (Word row = 0; row < rows.count; ++row) {
    std::copy_n(ours + row * rows.ourPitch, rows.bytes, bytesAt(rows.address + row * rows.pitch, rows.bytes));
  }
}

std::string MemoryHost::readText(Word address) { return reinterpret_cast<const char*>(bytesAt(address)); }

ptx::Bytes MemoryHost::gather(Word list, const std::vector<Word>& sizes) {
  ptx::Bytes values(std::reduce(sizes.begin(), sizes.end()));
  read({list, values.size()}, values.data());
  return values;
}

std::shared_ptr<std::uint8_t> MemoryHost::share(Word address, Count bytes) {
  return (pieces_[address] = {zeroedArray<std::uint8_t>(bytes), static_cast<Word>(bytes)}).data;
}

}  // namespace gridlens
