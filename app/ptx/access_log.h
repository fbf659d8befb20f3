#pragma once

#include "app/ptx/events.h"
#include "app/ptx/setup.h"

namespace gridlens::ptx {

// The accesses that an instrumented kernel has logged on a GPU. In the log, an access's line is its instruction.
class AccessLog final : public AccessSource {
 public:
  // Thread t, by flat id, made log[starts[t]] up to log[starts[t + 1]], in program order.
  AccessLog(std::shared_ptr<const Setup> setup, std::shared_ptr<const std::uint32_t> starts,
            std::shared_ptr<const Access> log)
      : setup_(std::move(setup)), starts_(std::move(starts)), log_(std::move(log)) {}

  // The log does not say which lanes ran together. They are taken to where each runs an instruction for the n-th time.
  void showTo(const MakeObservers& makeObservers, const std::stop_token& stop) const;

  void forEachBlock(const std::function<bool(std::int64_t, const BlockAccesses&)>& visit) const override;

 private:
  class Warp;

  BlockAccesses list(std::int64_t block) const override;
  std::span<const Access> ofThread(std::int64_t thread) const {
    return {log_.get() + starts_.get()[thread], log_.get() + starts_.get()[thread + 1]};
  }

  std::shared_ptr<const Setup> setup_;
  std::shared_ptr<const std::uint32_t> starts_;
  std::shared_ptr<const Access> log_;
};

}  // namespace gridlens::ptx
