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

  // Around each call. A page opens for the access that the device has heard of, and closes before the next call. The
  // runtime makes one at once, since the program's next access may be to other bytes of the page. For a
  // place in the code that has come by very often, the page stays open until the program itself makes a call.
  void beforeCall(const Call& call);
  void afterCall(const Call& call);

  std::shared_ptr<std::uint8_t> share(Word address, Count bytes) final;
  void unshare(Word address, Count bytes) final;
  void watch(Word begin, Word end, bool readsToo) final;
  void unwatch(Word begin, Word end) final;
  std::string sourceText(const Path& file) override;

 protected:
  // A fault on a page that is guarded becomes a HostAccess. Throws BadInput if the message is none of our runtime's.
  Call callOf(const runtime::Message& message, CallSite site) const;

  PageGuard guard_;

 private:
  using OpenPages = std::map<Word, PageGuard::Level>;  // the level to go back to, by an address in the page

  // Throws std::bad_alloc.
  virtual std::shared_ptr<std::uint8_t> map(Word address, Count bytes) = 0;
  virtual void unmap(Word address, Count bytes) = 0;
  virtual void protect(Word begin, Word end, PageGuard::Level level) = 0;
  bool isShared(Word address) const;
  void close(OpenPages& pages);

  Word pageBytes_;
  std::map<Word, Word> sharedEnds_;  // by start
  OpenPages openForOneAccess_;
  OpenPages openUntilCall_;
  std::map<Word, Count> passesAt_;  // by CallSite::address
};

}  // namespace gridlens
