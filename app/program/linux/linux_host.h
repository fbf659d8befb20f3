#pragma once

#include "app/model/hardware/multiprocessor.h"
#include "app/program/linux/call_sites.h"
#include "app/program/linux/page_guard.h"

namespace gridlens {

// A program's process as the host of a device.
class LinuxHost final : public Host {
 public:
  LinuxHost(HostProcess& process, const Executable& executable, std::stop_token stop)
      : process_(process), sites_(executable.file), stop_(std::move(stop)) {}

  // A fault on a page that is guarded becomes a HostAccess. Throws BadInput if the message is none of our runtime's.
  Call callOf(const runtime::Message& message);
  // After the device has heard of it, so that the program can go on.
  void letPass(const runtime::HostAccess& access);
  // Reads what the build has noted. Gives the GPU that it was for, unless `arch` names another.
  Multiprocessor connect(const runtime::Connect& connection, std::string arch);

  void read(const Rows& rows, std::uint8_t* ours) override;
  void write(const Rows& rows, const std::uint8_t* ours) override;
  std::string readText(Word address) override { return process_.readText(address); }
  ptx::Bytes gather(Word list, const std::vector<Word>& sizes) override;
  void print(std::string_view output, std::string_view errors) override;
  std::shared_ptr<const KernelProgram> moduleAt(Word binary) override;
  std::shared_ptr<std::uint8_t> share(Word address, Count bytes) override;
  void unshare(Word address, Count bytes) override;
  void watch(Word begin, Word end, bool readsToo) override;
  void unwatch(Word begin, Word end) override { guard_.lower(begin, end, PageGuard::Level::open); }
  std::string sourceText(const Path& file) override;
  bool hasOtherThreads() override { return threadsOfProcess(process_.process().id()) > 1; }

 private:
  bool isShared(Word address) const;

  HostProcess& process_;
  PageGuard guard_{process_};
  CallSites sites_;
  std::stop_token stop_;
  Multiprocessor sm_;
  std::vector<std::string> buildNotes_;
  std::map<Word, Word> shared_;  // from start to end
};

}  // namespace gridlens
