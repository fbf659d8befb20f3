// Undefined values that launches leave in device memory: a warning while they lie there, and a fault once what was
// computed from them reaches the host.

#include "app/base/text.h"
#include "app/checks/undefined_wording.h"
#include "app/device/state.h"
#include "app/ptx/checks/checks.h"

namespace gridlens {
namespace {

using State = ptx::UndefinedValue::State;

bool isAboutUndefined(const Finding& finding) {
  return finding.code == FindingCode::uninitialized || finding.code == FindingCode::inactiveLane;
}

ByteRanges computedIn(const Region& region, const ByteRanges& bytes) {
  if (!region.computed || bytes.empty()) return {};
  return without(overlapOf(bytes, rangesIn(*region.computed, hullOf(bytes))), rangesIn(*region.written, hullOf(bytes)));
}

class UndefinedMemoryCheck final : public RunCheck {
 public:
  explicit UndefinedMemoryCheck(DeviceState& device) : device_(device) {}

  void launched(const LaunchEvent& event, std::vector<Finding>& findings) override {
    const bool hasFinding = std::erase_if(findings, isAboutUndefined) > 0;
    const ptx::Undefined& undefined = event.trace.kernel->observed->checks->undefined;
    if (undefined.use) return findings.push_back(explain(event, *undefined.use));
    // All are explained before any changes, since one may have been read.
    std::map<int, Finding> explained;
    for (const auto& [allocation, bytes] : undefined.stored)
      explained.emplace(allocation, explain(event, *bytes.store, allocation));
    for (const auto& [region, allocation, use] : event.used) {
      if (!explained.contains(allocation)) continue;
      const ptx::UndefinedBytes& bytes = undefined.stored.at(allocation);
      const Finding& finding = explained.at(allocation);
      const bool isComputed = bytes.store->value.state == State::computed;
      if (region->written) leave(*region, bytes, finding);
      if (hasFinding) findings.push_back(isComputed && region->hostMayUse() ? finding : asWarning(finding));
    }
  }

  void transferred(const TransferEvent& transfer) override {
    LiveRegion* const from = transfer.from.region;
    const ByteRanges computed = from ? computedIn(*from, transfer.from.bytes) : ByteRanges();
    if (transfer.reachesHost() && !computed.empty()) return reportCopyBack(*from, computed);
    LiveRegion* const to = transfer.to.region;
    if (!to || !to->written) return;
    for (const ByteRange& range : to->computed ? transfer.to.bytes : ByteRanges())
      to->computed->remove(range.begin, range.size());
    if (computed.empty()) return;
    if (!to->computed) to->computed = std::make_shared<ptx::ByteSet>(to->size);
    to->undefined = from->undefined;
    if (to->type.bytes == 1) to->type = from->type;
    const ByteRange target = hullOf(transfer.to.bytes);
    const ByteRange source = hullOf(transfer.from.bytes);
    // Between two pitches the bytes move apart, and all that arrive unwritten count.
    for (const ByteRange& range :
         target.size() == source.size() ? computed : ByteRanges{{source.begin, source.begin + target.size()}})
      to->computed->add(range.begin - source.begin + target.begin, range.size());
  }

 private:
  // Goes back to the first read, if an earlier launch has left the value.
  Finding explain(const LaunchEvent& event, const ptx::UndefinedUse& use, int allocation = 0) const {
    Finding finding = undefinedFinding(event.trace, use, allocation);
    finding.firstRecord.reset();
    event.launch->sign(finding);
    const auto source = std::ranges::find(event.used, use.value.allocation, &LaunchEvent::Used::allocation);
    const LiveRegion* region = source == event.used.end() ? nullptr : source->region;
    if (region && region->undefined) {
      Finding first = *region->undefined;
      first.addPlaces(finding.places);
      if (use.kind != ptx::UndefinedUse::Kind::store)
        first.where = first.where.then("Then a later launch reads it."_t).then(finding.where);
      return first;
    }
    if (region && region->partFill) explainPartFill(finding, *region);
    finding.addPlaces({event.launch->place()});
    return finding;
  }

  // A buffer that was filled in part needs a longer copy, and not one more.
  static void explainPartFill(Finding& finding, const LiveRegion& region) {
    const auto& [place, bytes] = *region.partFill;
    finding.why =
        "At {0}, only the first {1} of its {2} bytes are filled."_t(place.text(), grouped(bytes), grouped(region.size));
    finding.addPlaces({place});
    if (bytes * region.type.bytes == region.size)
      finding.why = finding.why.then("Multiply by sizeof({0})."_t(region.type.name));
  }

  static void leave(LiveRegion& region, const ptx::UndefinedBytes& bytes, const Finding& finding) {
    if (bytes.store->value.state == State::timesZero) return;
    if (!region.computed) region.computed = std::make_shared<ptx::ByteSet>(region.size);
    for (const ByteRange& range : rangesIn(bytes.all, {0, region.size})) {
      region.written->remove(range.begin, range.size());
      region.computed->copy(range.begin, bytes.computed, range.begin, range.size());
    }
    if (!region.undefined || bytes.store->value.state == State::computed)
      region.undefined = std::make_shared<const Finding>(finding);
  }

  void reportCopyBack(const LiveRegion& region, const ByteRanges& computed) const {
    Finding finding = *region.undefined;
    finding.where = finding.where.then("At {0} it reaches the host, in element {1} of {2}."_t(
        device_.place().text(), grouped(computed.front().begin / region.type.bytes), region.title()));
    device_.journal.report(finding, {device_.place()});
  }

  DeviceState& device_;
};

}  // namespace

std::unique_ptr<RunCheck> run_checks::undefinedMemory(DeviceState& device) {
  return std::make_unique<UndefinedMemoryCheck>(device);
}

}  // namespace gridlens
