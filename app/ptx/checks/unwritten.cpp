#include "app/ptx/checks/unwritten.h"

namespace gridlens::ptx {
namespace {

// The written bytes of a block's shared memory.
class WrittenShared {
 public:
  explicit WrittenShared(const Setup& setup) : atStart_(setup.sharedBytes, 1) {
    for (const SharedArray& array : setup.program.sharedArrays) {
      std::fill(atStart_.begin() + std::min(array.bounds.first, setup.sharedBytes),
                atStart_.begin() + std::min(array.bounds.end, setup.sharedBytes), 0);
    }
    missingAtStart_ = std::ranges::count(atStart_, 0);
  }

  void reset() {
    bytes_ = atStart_;
    missing_ = missingAtStart_;
  }
  bool isFull() const { return missing_ == 0; }

  std::int64_t count(std::int64_t offset, std::int64_t bytes) const {
    std::uint32_t written = 0;
    for (std::int64_t at = offset; at < offset + bytes; ++at) written += bytes_[at];
    return written;
  }
  void add(std::int64_t offset, std::int64_t bytes) {
    missing_ -= bytes - count(offset, bytes);
    std::fill_n(bytes_.begin() + offset, bytes, 1);
  }

 private:
  Bytes atStart_;
  Bytes bytes_;
  std::int64_t missingAtStart_ = 0;
  std::int64_t missing_ = 0;
};

class UnwrittenWatcher final : public Observer {
 public:
  UnwrittenWatcher(Unwritten& all, const Setup& setup)
      : all_(all), device_(setup.device), shared_(setup), hasGaps_(device_.allocations.size()) {}

  bool watches(const Instruction& /*instruction*/, int allocation) override {
    const Allocation& memory = device_.allocations[allocation];
    if (!hasGaps_[allocation]) hasGaps_[allocation] = memory.written && !memory.written->isFull();
    return *hasGaps_[allocation];
  }
  bool watchesShared(const Instruction& /*instruction*/) override { return true; }

  // What was written for the first of them stays written.
  bool takesRepeatsAtOnce() const override { return true; }

  void startBlock() override { shared_.reset(); }

  void access(const AccessEvent& event) override {
    if (event.allocation != kSharedMemory)
      return check(event, *device_.allocations[event.allocation].written, own_.inGlobal);
    if (!shared_.isFull()) check(event, shared_, own_.inShared);
  }

  void finish() override {
    keepLowest(all_.inShared, own_.inShared);
    keepLowest(all_.inGlobal, own_.inGlobal);
  }

 private:
  template <class Written>
  [[gnu::noinline]] void check(const AccessEvent& event, Written& written, std::optional<Sighting>& first) {
    const Instruction& instruction = event.instruction;
    const bool exchanges =
        instruction.op == Op::atomic && instruction.mode.atomic == AtomicOp::exchange && !instruction.polls;
    const std::int64_t bytes = event.pattern.bytes();
    for (const AddressPattern::Run& run : event.pattern.runs()) {
      const auto lanes = static_cast<LaneMask>(lowBits(run.count) << run.lane);
      const bool isWhole = (event.performed & lanes) == lanes;
      const std::int64_t size = run.sameAddress ? bytes : bytes * run.count;
      if (instruction.op != Op::store && !exchanges &&
          !(isWhole && written.count(event.offset(run.lane), size) == size)) {
        forEachLane(event.performed & lanes, [&](int lane) {
          if (written.count(event.offset(lane), bytes) == 0)
            keepLowest(first, std::optional(Sighting(running, event, lane)));
        });
      }
      if (instruction.op == Op::load) continue;
      if (isWhole) written.add(event.offset(run.lane), size);
      forEachLane(isWhole ? 0 : event.performed & lanes, [&](int lane) { written.add(event.offset(lane), bytes); });
    }
  }

  Unwritten& all_;
  const Device& device_;
  Unwritten own_;
  WrittenShared shared_;
  std::vector<std::optional<bool>> hasGaps_;
};

}  // namespace

std::unique_ptr<Observer> Unwritten::observer(const Setup& setup) {
  return std::make_unique<UnwrittenWatcher>(*this, setup);
}

}  // namespace gridlens::ptx
