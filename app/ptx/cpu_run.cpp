#include <algorithm>

#include "app/base/memory_pool.h"
#include "app/base/parallel.h"
#include "app/ptx/interpreter.h"

namespace gridlens::ptx {
namespace {

// A launch of up to this many threads stays on one core, where even its races end the same way each time.
constexpr std::int64_t kThreadsPerPiece = 4096;

MemoryPool& hostMemory() {
  static const std::shared_ptr<MemoryPool> pool = MemoryPool::onHost();
  return *pool;
}

// Setting an interpreter up costs more than a small piece of the grid, so the pieces hand them on.
class Interpreters {
 public:
  explicit Interpreters(Machine& machine) : machine_(machine) {}

  std::unique_ptr<Interpreter> take() {
    std::unique_lock lock(mutex_);
    if (idle_.empty()) {
      lock.unlock();
      return std::make_unique<Interpreter>(machine_);
    }
    std::unique_ptr<Interpreter> interpreter = std::move(idle_.back());
    idle_.pop_back();
    return interpreter;
  }

  void giveBack(std::unique_ptr<Interpreter> interpreter) {
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(interpreter));
  }

 private:
  Machine& machine_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Interpreter>> idle_;
};

// The accesses of each piece of the grid, and how many each thread made.
struct Recording {
  std::vector<std::vector<Access>> pieces;
  std::shared_ptr<std::uint32_t> counts;
};

Recording runBlocks(Machine& machine, std::int64_t blocksPerPiece) {
  const Setup& setup = machine.setup;
  Recording recording{std::vector<std::vector<Access>>((setup.blocks + blocksPerPiece - 1) / blocksPerPiece),
                      hostMemory().take<std::uint32_t>(setup.threads + 1)};
  std::fill_n(recording.counts.get(), setup.threads + 1, 0);
  Interpreters interpreters(machine);
  std::mutex progressMutex;
  std::int64_t blocksDone = 0;
  const auto runPiece = [&](std::int64_t begin, std::int64_t end) {
    std::unique_ptr<Interpreter> interpreter = interpreters.take();
    std::vector<Access>& piece = recording.pieces[begin / blocksPerPiece];
    for (std::int64_t block = begin; block < end && !machine.halted; ++block) {
      interpreter->run(block);
      std::uint32_t* count = recording.counts.get() + block * setup.threadsPerBlock;
      std::size_t total = 0;
      for (const std::vector<Access>& list : interpreter->accesses())
        total += * count++ = static_cast<std::uint32_t>(list.size());
      if (block == begin)
        piece.reserve(std::min<std::size_t>(total * (end - begin), std::max<std::size_t>(total, 1 << 22)));
      for (const std::vector<Access>& list : interpreter->accesses())
        piece.insert(piece.end(), list.begin(), list.end());
    }
    interpreters.giveBack(std::move(interpreter));
    const std::scoped_lock lock(progressMutex);
    blocksDone += end - begin;
    if (machine.launch.progress) machine.launch.progress(blocksDone, setup.blocks);
  };
  parallelFor(setup.blocks, blocksPerPiece, runPiece, machine.launch.stop);
  return recording;
}

}  // namespace

Outcome runOnCpu(const Module& module, Launch launch) {
  Setup setup(module, launch);
  Machine machine{.launch = launch, .setup = setup};
  const std::int64_t blocksPerPiece = std::max<std::int64_t>(kThreadsPerPiece / setup.threadsPerBlock, 1);
  Recording recording = runBlocks(machine, blocksPerPiece);

  std::uint32_t* const first = recording.counts.get();
  std::uint32_t total = 0;
  for (std::int64_t thread = 0; thread <= setup.threads; ++thread) total += std::exchange(first[thread], total);
  const std::shared_ptr<Access> accesses = hostMemory().take<Access>(total);
  parallelFor(std::ssize(recording.pieces), 1, [&](std::int64_t piece, std::int64_t /*end*/) {
    const std::vector<Access> taken = std::move(recording.pieces[piece]);
    std::ranges::copy(taken, accesses.get() + first[piece * blocksPerPiece * setup.threadsPerBlock]);
  });

  Outcome outcome = setup.finish(machine.faults, std::move(machine.prints), machine.printsAreCut);
  outcome.firstAccess = recording.counts;
  outcome.accesses = accesses;
  return outcome;
}

}  // namespace gridlens::ptx
