#include "app/ptx/checks/unwritten.h"

#include <algorithm>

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

}  // namespace

class Unwritten::OnCore final : public Observer {
 public:
  OnCore(Unwritten& all, const Setup& setup)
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
    if (event.isRepeat) return;
    if (event.allocation != kSharedMemory) return check(event, *device_.allocations[event.allocation].written);
    if (!shared_.isFull()) check(event, shared_);
  }

  void accessTogether(const AccessEvent& event) override { access(event); }

  void notice(const Instruction& instruction, std::uint32_t /*warp*/, LaneMask /*lanes*/) override {
    if (instruction.op == Op::shuffle) noteBlock();
  }

  void finish() override {
    all_.inShared |= inShared_;
    const auto added = all_.blocks.insert(all_.blocks.end(), blocks_.begin(), blocks_.end());
    std::inplace_merge(all_.blocks.begin(), added, all_.blocks.end());
  }

 private:
  void noteBlock() {
    if (blocks_.empty() || blocks_.back() != running.block) blocks_.push_back(running.block);
  }

  void noteRead(int allocation, std::int64_t offset, std::int64_t bytes) {
    noteBlock();
    inShared_ |= allocation == kSharedMemory;
    if (allocation == kSharedMemory) return;
    ByteSet*& read = inGlobal_[allocation];
    if (!read) {
      const std::scoped_lock lock(all_.mutex_);
      read = &all_.inGlobal.try_emplace(allocation, device_.allocations[allocation].size).first->second;
    }
    read->add(offset, bytes);
  }

  template <class Written>
  void checkRange(const AccessEvent& event, Written& written, std::int64_t offset, std::int64_t size) {
    const Instruction& instruction = event.instruction;
    const bool exchanges =
        instruction.op == Op::atomic && instruction.mode.atomic == AtomicOp::exchange && !instruction.polls;
    const std::int64_t known = instruction.op == Op::store || exchanges ? size : written.count(offset, size);
    const std::int64_t bytes = known == 0 ? size : instruction.mode.type.bytes();
    for (std::int64_t at = offset; known < size && at < offset + size; at += bytes) {
      if (known == 0 || written.count(at, bytes) == 0) noteRead(event.allocation, at, bytes);
    }
    if (instruction.op != Op::load) written.add(offset, size);
  }

  template <class Written>
  [[gnu::noinline]] void check(const AccessEvent& event, Written& written) {
    event.forEachRun([&](const AccessEvent::Run& run) { checkRange(event, written, run.offset, run.bytes); });
  }

  Unwritten& all_;
  const Device& device_;
  WrittenShared shared_;
  std::vector<std::optional<bool>> hasGaps_;
  std::vector<std::int64_t> blocks_;
  bool inShared_ = false;
  std::map<int, ByteSet*> inGlobal_;
};

std::unique_ptr<Observer> Unwritten::observer(const Setup& setup) { return std::make_unique<OnCore>(*this, setup); }

}  // namespace gridlens::ptx
