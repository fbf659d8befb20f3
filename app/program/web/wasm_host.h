#pragma once

#include <set>
#include "app/model/hardware/multiprocessor.h"
#include "app/program/guarded_host.h"
#include "app/program/web/wasm_program.h"

namespace gridlens {

// A program in a wasm instance of its own, as the host of a device. The two memories are apart, so each has a copy of
// what they share.
class WasmHost final : public GuardedHost {
 public:
  using Print = std::function<void(bool isError, std::string_view text)>;

  WasmHost(const WasmProgram& program, Multiprocessor sm, Print print);

  // The message, and the room for its reply, are in the program's memory.
  Call callAt(Word address);
  void answer(Word address, const runtime::Reply& reply);

  // Around the device's work, for what it may read or write of the shared memory: all of it, without a command.
  void fetchShared(const runtime::Command* command);
  void returnShared();

  void read(const Rows& rows, std::uint8_t* ours) override;
  void write(const Rows& rows, const std::uint8_t* ours) override;
  std::string readText(Word address) override;
  ptx::Bytes gather(Word list, const std::vector<Word>& sizes) override;
  void print(std::string_view output, std::string_view errors) override;
  std::shared_ptr<const KernelProgram> moduleAt(const runtime::LoadModule& where) override;

 private:
  struct Shared {
    std::shared_ptr<std::uint8_t> data;
    Word bytes;
  };

  std::shared_ptr<std::uint8_t> map(Word address, Count bytes) override;
  void unmap(Word address, Count bytes) override;
  void protect(Word begin, Word end, PageGuard::Level level) override;
  template <class Value>
  Value valueAt(Word address);

  const WasmProgram& program_;
  Multiprocessor sm_;
  Print print_;
  Word pageRights_ = 0;
  std::map<Word, Shared> shared_;
  std::set<Word> inUse_;  // by the device
};

}  // namespace gridlens
