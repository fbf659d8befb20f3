#pragma once

#include "app/device/host.h"

namespace gridlens {

// A host that is no program: its memory is what it has been given to hold.
class MemoryHost : public Host {
 public:
  // Each gives the address at which the host now has it.
  Word hold(ptx::Bytes bytes);
  Word holdText(std::string_view text);
  Word holdModule(std::shared_ptr<const KernelProgram> program);
  // For Launch::arguments.
  Word holdArguments(ptx::Bytes values) { return hold(std::move(values)); }
  // Of what it holds or shares. Throws HostGone if there are not that many.
  std::uint8_t* bytesAt(Word address, Word count = 1);

  void read(const Rows& rows, std::uint8_t* ours) override;
  void write(const Rows& rows, const std::uint8_t* ours) override;
  std::string readText(Word address) override;
  ptx::Bytes gather(Word list, const std::vector<Word>& sizes) override;
  void print(std::string_view output, std::string_view errors) override { printed.append(output).append(errors); }
  std::shared_ptr<const KernelProgram> moduleAt(const runtime::LoadModule& where) override {
    return modules_.at(where.module);
  }
  std::shared_ptr<std::uint8_t> share(Word address, Count bytes) override;
  void unshare(Word address, Count /*bytes*/) override { pieces_.erase(address); }

  std::string printed;

 private:
  struct Piece {
    std::shared_ptr<std::uint8_t> data;
    Word bytes;
  };

  std::map<Word, Piece> pieces_;
  std::map<Word, std::shared_ptr<const KernelProgram>> modules_;
  Word next_ = Word{1} << 32;
};

}  // namespace gridlens
