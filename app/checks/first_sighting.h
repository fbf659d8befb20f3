#pragma once

#include "app/checks/launch_check.h"

namespace gridlens {

// The watcher of a check that tells only of the lowest thread. An OnCore is made from the launch's setup, and keeps
// what it sees in `first`, an optional of something with a `thread`.
template <class OnCore>
class FirstSighting final : public Watcher {
 public:
  explicit FirstSighting(const ptx::Setup& setup) : setup_(setup) {}

  // Unless no instruction can make the mistake.
  template <class Suspect>
  static std::shared_ptr<Watcher> ifAny(const ptx::Setup& setup, Suspect isSuspect) {
    return std::ranges::any_of(setup.program.code, isSuspect) ? std::make_shared<FirstSighting>(setup) : nullptr;
  }
  static decltype(OnCore::first) in(const Trace& trace, FindingCode code) {
    const auto* watcher = trace.kernel->observed->watcherOf<FirstSighting>(code);
    return watcher ? watcher->first_ : std::nullopt;
  }

  std::unique_ptr<ptx::Observer> observer() override { return std::make_unique<Merging>(*this); }

 private:
  struct Merging final : OnCore {
    explicit Merging(FirstSighting& itsWatcher) : OnCore(itsWatcher.setup_), watcher(itsWatcher) {}
    void finish() override { ptx::keepLowest(watcher.first_, this->first); }

    FirstSighting& watcher;
  };

  const ptx::Setup& setup_;  // while the launch runs
  decltype(OnCore::first) first_;
};

}  // namespace gridlens
