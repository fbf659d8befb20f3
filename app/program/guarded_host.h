#pragma once

#include "app/device/host.h"
#include "app/program/page_guard.h"
#include "app/runtime/wire.h"

namespace gridlens {

// A user's program, whose pages fault where the device watches them.
class GuardedHost : public Host {
 public:
  explicit GuardedHost(Word pageBytes)
      : guard_(pageBytes, [this](Word begin, Word end, PageGuard::Level level) { protect(begin, end, level); }),
        pageBytes_(pageBytes) {}

  // After the device has heard of it, so that the program can go on.
  void letPass(const runtime::HostAccess& access);

  std::shared_ptr<std::uint8_t> share(Word address, Count bytes) final;
  void unshare(Word address, Count bytes) final;
  void watch(Word begin, Word end, bool readsToo) final;
  void unwatch(Word begin, Word end) final { guard_.lower(begin, end, PageGuard::Level::open); }
  std::string sourceText(const Path& file) final;

 protected:
  // A fault on a page that is guarded becomes a HostAccess. Throws BadInput if the message is none of our runtime's.
  Call callOf(const runtime::Message& message, CallSite site) const;

  PageGuard guard_;

 private:
  // Throws std::bad_alloc.
  virtual std::shared_ptr<std::uint8_t> map(Word address, Count bytes) = 0;
  virtual void unmap(Word address, Count bytes) = 0;
  virtual void protect(Word begin, Word end, PageGuard::Level level) = 0;
  bool isShared(Word address) const;

  Word pageBytes_;
  std::map<Word, Word> sharedEnds_;  // by start
};

}  // namespace gridlens
