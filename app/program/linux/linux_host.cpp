#include "app/program/linux/linux_host.h"

#include <cstring>

#include "app/base/text.h"
#include "app/program/linux/modules.h"

namespace gridlens {
namespace {

using Level = PageGuard::Level;

template <std::size_t kKind = 0>
runtime::Command commandIn(const runtime::Message& message) {
  if constexpr (kKind == std::variant_size_v<runtime::Command>) {
    throw BadInput("A part of the program was compiled by nvcc itself. Build all of it again with gridlens nvcc."_t);
  } else {
    if (message.kind != kKind) return commandIn<kKind + 1>(message);
    std::variant_alternative_t<kKind, runtime::Command> command{};
    std::memcpy(&command, message.command, sizeof command);
    return command;
  }
}

Word endOf(const Host::Rows& rows) { return rows.address + (rows.count - 1) * rows.pitch + rows.bytes; }

}  // namespace

bool LinuxHost::isShared(Word address) const {
  const auto after = shared_.upper_bound(address);
  return after != shared_.begin() && address < std::prev(after)->second;
}

Call LinuxHost::callOf(const runtime::Message& message) {
  Call call{commandIn(message), sites_.find(message.stack), message.function, message.thread,
            message.defaultsToPerThread != 0};
  const auto* crash = std::get_if<runtime::Crash>(&call.command);
  if (!crash || (crash->cause != runtime::Crash::badAddress && crash->cause != runtime::Crash::stackOverflow))
    return call;
  // A page that allows nothing may have been read. If it was written, it faults again. Another thread may have had the
  // page opened since this one ran into it.
  const Word address = crash->address;
  const Level level = guard_.levelAt(address);
  if (level != Level::open || isShared(address))
    call.command = runtime::HostAccess{address, 1, level == Level::noWrites};
  return call;
}

void LinuxHost::letPass(const runtime::HostAccess& access) {
  guard_.lower(access.address, access.address + access.bytes, access.writes ? Level::open : Level::noWrites);
}

Multiprocessor LinuxHost::connect(const runtime::Connect& connection, std::string arch) {
  const std::string notes = process_.readBytes(connection.notesStart, connection.notesEnd - connection.notesStart);
  for (const std::string_view note : split(notes, '\0')) {
    if (arch.empty()) arch = note.substr(0, note.find('\n'));
    if (!note.empty()) buildNotes_.emplace_back(note.substr(note.find('\n') + 1));
  }
  return sm_ = realArchitecture(arch);
}

void LinuxHost::read(const Rows& rows, std::uint8_t* ours) {
  guard_.lifted(rows.address, endOf(rows), [&] { process_.read(rows, ours); });
}

void LinuxHost::write(const Rows& rows, const std::uint8_t* ours) {
  guard_.lifted(rows.address, endOf(rows), [&] { process_.write(rows, ours); });
}

ptx::Bytes LinuxHost::gather(Word list, const std::vector<Word>& sizes) { return process_.gather(list, sizes); }

void LinuxHost::print(std::string_view output, std::string_view errors) {
  process_.print(runtime::Order::print, output);
  process_.print(runtime::Order::printError, errors);
}

std::shared_ptr<const KernelProgram> LinuxHost::moduleAt(Word binary) {
  return readModule(readPtx(process_, binary), buildNotes_, sm_, stop_);
}

std::shared_ptr<std::uint8_t> LinuxHost::share(Word address, Count bytes) {
  const SharedMemory::Piece piece = process_.sharedMemory().take(bytes);
  if (!process_.order(runtime::Order::map, address, bytes, 0, piece.offset)) throw std::bad_alloc();
  shared_[address] = ptx::roundUp(address + bytes, pageBytes());
  return piece.data;
}

void LinuxHost::unshare(Word address, Count bytes) {
  shared_.erase(address);
  process_.order(runtime::Order::unmap, address, bytes);
}

void LinuxHost::watch(Word begin, Word end, bool readsToo) {
  guard_.raise(begin, end, readsToo ? Level::noAccess : Level::noWrites, isShared(begin));
}

std::string LinuxHost::sourceText(const Path& file) { return textOfSource(file); }

}  // namespace gridlens
