#pragma once

#include "app/model/hardware/multiprocessor.h"
#include "app/program/guarded_host.h"
#include "app/program/linux/call_sites.h"
#include "app/program/linux/host_process.h"

namespace gridlens {

// A program's process as the host of a device.
class LinuxHost final : public GuardedHost {
 public:
  LinuxHost(HostProcess& process, const Executable& executable, std::stop_token stop)
      : GuardedHost(pageBytes()),
        process_(process),
        sites_(executable),
        sandbox_(executable.sandbox),
        stop_(std::move(stop)) {}

  Call callOf(const runtime::Message& message) { return GuardedHost::callOf(message, sites_.find(message.stack)); }
  // Reads what the build has noted. Gives the GPU that it was for, unless `arch` names another.
  Multiprocessor connect(const runtime::Connect& connection, std::string arch);

  void read(const Rows& rows, std::uint8_t* ours) override;
  void write(const Rows& rows, const std::uint8_t* ours) override;
  std::string readText(Word address) override { return process_.readText(address); }
  ptx::Bytes gather(Word list, const std::vector<Word>& sizes) override;
  void print(std::string_view output, std::string_view errors) override;
  std::shared_ptr<const KernelProgram> moduleAt(const runtime::LoadModule& where) override;
  std::string sourceText(const Path& file) override;
  bool hasOtherThreads() override { return threadsOfProcess(process_.process().id(), !sandbox_.empty()) > 1; }

 private:
  std::shared_ptr<std::uint8_t> map(Word address, Count bytes) override;
  void unmap(Word address, Count bytes) override { process_.order(runtime::Order::unmap, address, bytes); }
  void protect(Word begin, Word end, PageGuard::Level level) override;

  HostProcess& process_;
  CallSites sites_;
  Path sandbox_;
  std::stop_token stop_;
  Multiprocessor sm_;
  std::vector<std::string> buildNotes_;
};

}  // namespace gridlens
