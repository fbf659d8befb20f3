#include "app/program/linux/linux_host.h"

#include <sys/mman.h>

#include "app/base/text.h"
#include "app/program/device_runtime.h"
#include "app/program/linux/fat_binary.h"
#include "app/program/modules.h"

namespace gridlens {
namespace {

Word endOf(const Host::Rows& rows) { return rows.address + (rows.count - 1) * rows.pitch + rows.bytes; }

}  // namespace

Multiprocessor LinuxHost::connect(const runtime::Connect& connection, std::string arch) {
  constexpr Word kMostNotes = Word{1} << 30;
  const std::string notes =
      process_.readBytes(connection.notesStart, std::min(kMostNotes, connection.notesEnd - connection.notesStart));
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

std::shared_ptr<const KernelProgram> LinuxHost::moduleAt(const runtime::LoadModule& where) {
  if (where.linkedBinaries == 0) return readModule(readPtx(process_, where.module), buildNotes_, sm_, stop_, sandbox_);
  std::vector<std::string> files;
  for (Word i = 0; i < where.linkedBinaries; ++i) {
    Word binary = 0;
    process_.read({where.module + i * sizeof binary, sizeof binary}, reinterpret_cast<std::uint8_t*>(&binary));
    files.push_back(readPtx(process_, binary));
  }
  return readModule(linkDeviceCode(files, sizeof(Word)), {linkDeviceCode(buildNotes_, sizeof(Word))}, sm_, stop_,
                    sandbox_);
}

std::string LinuxHost::sourceText(const Path& file) { return textOfSource(file, sandbox_); }

std::shared_ptr<std::uint8_t> LinuxHost::map(Word address, Count bytes) {
  const SharedMemory::Piece piece = process_.sharedMemory().take(bytes);
  if (!process_.order(runtime::Order::map, address, bytes, 0, piece.offset)) throw std::bad_alloc();
  return piece.data;
}

void LinuxHost::protect(Word begin, Word end, PageGuard::Level level) {
  constexpr std::array kAllowed{PROT_READ | PROT_WRITE, PROT_READ, PROT_NONE};
  process_.order(runtime::Order::protect, begin, end - begin, 0, kAllowed.at(static_cast<std::size_t>(level)));
}

}  // namespace gridlens
