// cudaMemset sets bytes. A kernel that reads them as wider numbers does not find the value that was passed.

#include <algorithm>

#include "app/checks/wording.h"
#include "app/device/state.h"

namespace gridlens {
namespace {

// A value such as 0x3f3f3f3f says in each of its bytes what the fill does.
bool looksMeantForElements(int value) {
  const bool fitsByte = value >= INT8_MIN && value <= UINT8_MAX;
  return value == 1 || (!fitsByte && static_cast<std::uint32_t>(value) != (value & 0xFFU) * 0x01010101U);
}

struct SuspectFill {
  FileLine place;
  int value;
  ByteRange bytes;
  std::optional<ptx::Sighting> read;
};

class WideReads final : public ptx::Observer {
 public:
  explicit WideReads(std::map<int, SuspectFill*> fills) : fills_(std::move(fills)) {}

  bool watches(const ptx::Instruction& instruction, int allocation) override {
    return instruction.op != ptx::Op::store && instruction.mode.type.bytes() > 1 && fills_.contains(allocation);
  }

  void access(const ptx::AccessEvent& event) override {
    const SuspectFill& fill = *fills_.at(event.allocation);
    if (event.performed == 0 || found_.contains(event.allocation)) return;
    const int lane = std::countr_zero(event.performed);
    const ByteRange read{event.offset(lane), event.offset(lane) + event.pattern.bytes()};
    if (fill.bytes.covers(read)) found_[event.allocation].emplace(running, event, lane);
  }

  void finish() override {
    for (const auto& [allocation, read] : found_) keepLowest(fills_.at(allocation)->read, read);
  }

 private:
  std::map<int, SuspectFill*> fills_;  // by allocation
  std::map<int, std::optional<ptx::Sighting>> found_;
};

class MemsetCheck final : public RunCheck {
 public:
  explicit MemsetCheck(DeviceState& device) : device_(device) {}

  void transferred(const TransferEvent& transfer) override {
    if (!transfer.to.region) return;
    fills_.erase(transfer.to.region->address);
    if (!transfer.fillValue || !looksMeantForElements(*transfer.fillValue)) return;
    fills_[transfer.to.region->address] = {device_.place(), *transfer.fillValue, hullOf(transfer.to.bytes)};
  }

  void released(LiveRegion& region) override { fills_.erase(region.address); }

  std::unique_ptr<ptx::Observer> observer(const std::vector<LiveRegion*>& regions) override {
    std::map<int, SuspectFill*> watched;
    for (int i = 0; !fills_.empty() && i < std::ssize(regions); ++i) {
      if (fills_.contains(regions[i]->address) && regions[i]->type.bytes > 1) watched[i] = &fills_[regions[i]->address];
    }
    if (watched.empty()) return nullptr;
    return std::make_unique<WideReads>(watched);
  }

  void launched(const LaunchEvent& launch, std::vector<Finding>& findings) override {
    for (const auto& [region, allocation, use] : launch.used) {
      const auto fill = fills_.find(region->address);
      if (fill == fills_.end()) continue;
      if (fill->second.read) report(launch, *region, fill->second, findings);
      if (fill->second.read || use->isChanged) fills_.erase(fill);
    }
  }

 private:
  static void report(const LaunchEvent& launch, const Region& region, const SuspectFill& fill,
                     std::vector<Finding>& findings) {
    const ptx::Sighting& read = *fill.read;
    const std::uint8_t* before = launch.trace.kernel->result.accesses->input().allocations[read.allocation].data.get();
    const auto byte = static_cast<std::uint8_t>(fill.value);
    // The host may have stored something else into managed memory.
    if (std::count(before + read.offset, before + read.offset + read.elementBytes, byte) < Count{read.elementBytes})
      return;
    const ptx::Bytes element(region.type.bytes, byte);
    Finding finding{FindingCode::memsetValue,
                    "cudaMemset does not set the elements of {0} to {1}"_t(region.title(), fill.value),
                    "At {0} it sets each byte to {1}, so at {2} the kernel reads {3}."_t(
                        fill.place.text(), Count{byte}, launch.trace.kernel->lineText(read.site),
                        valueText(region.type, element.data())),
                    "Fill it with a kernel, or copy the values from the host."_t};
    finding.addPlaces({fill.place});
    finding.addPlaces(launch.trace.kernel->placesOf(read.site));
    finding.launch = launch.launch->number;
    findings.push_back(finding);
  }

  DeviceState& device_;
  std::map<Word, SuspectFill> fills_;  // by region
};

}  // namespace

std::unique_ptr<RunCheck> run_checks::memsetValue(DeviceState& device) { return std::make_unique<MemsetCheck>(device); }

}  // namespace gridlens
