#include "app/program/web/wasm_host.h"

#include "app/base/text.h"
#include "app/base/zeroed.h"
#include "app/program/modules.h"
#include "app/runtime/wasm/layout.h"

// In app/web/library.js. Each gives false if the program's memory does not reach so far.
extern "C" bool browserReadHost(void* ours, std::uint32_t address, std::uint32_t bytes);
extern "C" bool browserWriteHost(const void* ours, std::uint32_t address, std::uint32_t bytes);
extern "C" bool browserGrowHost(std::uint32_t end);

namespace gridlens {
namespace {

using ptx::Word;

void requireOwn(Word address, Word bytes) {
  if (address < runtime::kStackBottom || address > runtime::kDeviceStart || bytes > runtime::kDeviceStart - address)
    throw HostGone();
}

}  // namespace

WasmHost::WasmHost(const WasmProgram& program, Multiprocessor sm, Print print)
    : GuardedHost(runtime::kPageBytes), program_(program), sm_(std::move(sm)), print_(std::move(print)) {}

template <class Value>
Value WasmHost::valueAt(Word address) {
  Value value;
  read({address, sizeof value}, reinterpret_cast<std::uint8_t*>(&value));
  return value;
}

Call WasmHost::callAt(Word address) {
  auto message = valueAt<runtime::Message>(address);
  message.function[sizeof message.function - 1] = '\0';
  CallSite site{.address = message.stack.frames[0]};
  for (const Word frame : message.stack.frames) {
    if (frame > 0 && frame < program_.sites.size()) site.lines.push_back(program_.sites[frame]);
  }
  Call call = callOf(message, site);
  call.defaultsToPerThread = program_.defaultsToPerThread;
  if (const auto* connection = std::get_if<runtime::Connect>(&call.command)) pageRights_ = connection->notesStart;
  return call;
}

void WasmHost::answer(Word address, const runtime::Reply& reply) {
  write({address, sizeof reply}, reinterpret_cast<const std::uint8_t*>(&reply));
}

void WasmHost::fetchShared(const runtime::Command* command) {
  const auto fetch = [&](Word address) {
    const auto after = shared_.upper_bound(address);
    if (after == shared_.begin()) return;
    const auto& [start, piece] = *std::prev(after);
    if (address - start < piece.bytes && inUse_.insert(start).second) read({start, piece.bytes}, piece.data.get());
  };
  if (!command || std::holds_alternative<runtime::Launch>(*command) ||
      std::holds_alternative<runtime::Reset>(*command)) {
    for (const auto& [start, piece] : shared_) fetch(start);
  } else if (const auto* copy = std::get_if<runtime::Copy>(command)) {
    fetch(copy->from.address);
    fetch(copy->to.address);
  } else if (const auto* fill = std::get_if<runtime::Fill>(command)) {
    fetch(fill->to.address);
  }
}

void WasmHost::returnShared() {
  for (const Word start : std::exchange(inUse_, {}))
    write({start, shared_.at(start).bytes}, shared_.at(start).data.get());
}

void WasmHost::read(const Rows& rows, std::uint8_t* ours) {
  for (Word row = 0; row < rows.count; ++row) {
    requireOwn(rows.address + row * rows.pitch, rows.bytes);
    if (!browserReadHost(ours + row * rows.ourPitch, rows.address + row * rows.pitch, rows.bytes)) throw HostGone();
  }
}

void WasmHost::write(const Rows& rows, const std::uint8_t* ours) {
  for (Word row = 0; row < rows.count; ++row) {
    requireOwn(rows.address + row * rows.pitch, rows.bytes);
    if (!browserWriteHost(ours + row * rows.ourPitch, rows.address + row * rows.pitch, rows.bytes)) throw HostGone();
  }
}

std::string WasmHost::readText(Word address) {
  std::string text;
  while (const char letter = valueAt<char>(address + text.size())) text += letter;
  return text;
}

ptx::Bytes WasmHost::gather(Word list, const std::vector<Word>& sizes) {
  ptx::Bytes values;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    values.resize(values.size() + sizes[i]);
    read({valueAt<std::uint32_t>(list + 4 * i), sizes[i]}, values.data() + values.size() - sizes[i]);
  }
  return values;
}

void WasmHost::print(std::string_view output, std::string_view errors) {
  print_(false, output);
  print_(true, errors);
}

// Clang's wrapper has two words, and then the address of what the build has put in place of a binary.
std::shared_ptr<const KernelProgram> WasmHost::moduleAt(const runtime::LoadModule& where) {
  const auto number =
      static_cast<std::size_t>(parseInteger(readText(valueAt<std::uint32_t>(where.module + 8))).value_or(-1));
  if (number >= program_.modules.size()) throw HostGone();
  return readModule(program_.modules[number].optimised, {program_.modules[number].debug}, sm_, {});
}

std::shared_ptr<std::uint8_t> WasmHost::map(Word address, Count bytes) {
  const Word end = ptx::roundUp(address + bytes, runtime::kPageBytes);
  if (!browserGrowHost(end)) throw std::bad_alloc();
  shared_[address] = {zeroedArray<std::uint8_t>(bytes), static_cast<Word>(bytes)};
  inUse_.insert(address);
  protect(address, end, PageGuard::Level::open);
  return shared_[address].data;
}

void WasmHost::unmap(Word address, Count bytes) {
  shared_.erase(address);
  inUse_.erase(address);
  protect(address, ptx::roundUp(address + bytes, runtime::kPageBytes), PageGuard::Level::noAccess);
}

void WasmHost::protect(Word begin, Word end, PageGuard::Level level) {
  constexpr std::array kRights{runtime::kMayWrite, runtime::kMayRead, runtime::kNoRights};
  const ptx::Bytes rights((end - begin) / runtime::kPageBytes, kRights.at(static_cast<std::size_t>(level)));
  write({pageRights_ + begin / runtime::kPageBytes, rights.size()}, rights.data());
}

}  // namespace gridlens
