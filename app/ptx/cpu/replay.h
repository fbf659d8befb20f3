#pragma once

#include <mutex>

#include "app/ptx/cpu/interpreter.h"
#include "app/ptx/cpu/snapshot.h"

namespace gridlens::ptx {

// Tells what a block did by running it again, alone, on a snapshot of the launch's input.
class Replay final : public AccessSource {
 public:
  explicit Replay(std::shared_ptr<const Setup> setup);
  ~Replay() override;

  // During the launch, each core needs one of these, and notes each block that it has run.
  std::unique_ptr<Observer> observer();
  void noteBlock(std::int64_t block, std::uint64_t steps, bool ranToItsEnd);
  const Plan& plan() const { return plan_; }
  const std::shared_ptr<const Setup>& setup() const { return setup_; }

  // Runs each block with the code of the launch's setup, or of a stand-in. Returns whether all came to their end.
  bool trace(std::span<const std::int64_t> blocks, const Setup& code, std::unique_ptr<Tracer> tracer) const;

  Device copyOfInput() const override;
  const Device& input() const override;
  const Device& output() const override { return setup_->device; }
  void forEachBlock(const std::function<bool(std::int64_t, const BlockAccesses&)>& visit) const override;

 private:
  class Undo;
  class Player;
  struct BlockRun {
    std::uint32_t digest;  // of its accesses
    std::uint32_t steps : 31;
    std::uint32_t ranToItsEnd : 1;

    std::uint64_t stepsAllowed() const;
  };

  BlockAccesses list(std::int64_t block) const override;

  std::shared_ptr<const Setup> setup_;
  Plan plan_;
  std::unique_ptr<Snapshot> input_;
  std::shared_ptr<BlockRun> runs_;
  mutable std::mutex inputMutex_;
  mutable std::unique_ptr<Player> player_;
};

}  // namespace gridlens::ptx
