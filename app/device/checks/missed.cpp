// A program may mean to leave a part of a buffer alone, so `missed` is a fault only with a proof: a larger grid does
// more of the kernel's own work, or blocks store to the same elements while others get nothing.

#include <algorithm>

#include "app/base/text.h"
#include "app/base/zeroed.h"
#include "app/checks/findings.h"
#include "app/checks/kernel_causes.h"
#include "app/checks/wording.h"
#include "app/device/checks/larger_grid.h"
#include "app/device/state.h"
#include "app/ptx/checks/checks.h"

namespace gridlens {
namespace {

// The launches of one step that have written a region, or a copy into a part of it.
struct Writer {
  std::shared_ptr<const PastLaunch> launch;  // the last of them; null for a copy
  ByteRange stores;                          // of all of them
  bool isPartial = true;
  bool hasAtomics = false;
  bool readsItToo = false;
  bool blocksCollide = false;
  bool threadsCollide = false;
};

// Since the region was last overwritten as a whole.
struct History {
  std::vector<Writer> writers;               // oldest first
  bool wasOutput = false;                    // of a kernel, which may have found nothing to write
  bool wasRead = false;                      // by a launch, since the last writer
  std::shared_ptr<const PastLaunch> reader;  // the last of those
  std::set<Word> fedBy;                      // the regions that its writers have read, and so on
  Count users = 0;
  std::shared_ptr<const PastLaunch> shortReader;  // its only user, if that has a grid that is rounded down
};

// A grid-stride loop covers the data with any grid.
bool stridesOverGrid(const PastLaunch& launch) {
  const ptx::Program code =
      ptx::link(launch.input.launch.module, launch.input.launch.entry, 0, &*launch.input.launch.resident);
  const auto isGridDim = [](const ptx::Slot& slot) {
    return slot.kind == ptx::Slot::special && ptx::kSpecialRegisters[slot.value].starts_with("%nctaid");
  };
  return std::ranges::any_of(code.slots, isGridDim) && std::ranges::count(ptx::repeatableOf(code), true) > 0;
}

bool storesByData(const PastLaunch& launch, const Region& region) {
  return std::ranges::any_of(launch.input.kernel.signature->parameters, [&](const Parameter& parameter) {
    return parameter.isPointer && parameter.use.byData && region.holds(launch.input.pointerOf(parameter));
  });
}

// Whether the kernel's guard is the region's length n, and its grid is n / blockDim with something left over.
bool isRoundedDownFor(const PastLaunch& launch, const Region& region) {
  const Count elements = region.size / region.type.bytes;
  const Count threads = volume(launch.scene.block);
  if (elements / threads != volume(launch.scene.gridByHand) || elements % threads == 0) return false;
  const std::vector<Count> values = launch.input.wholeNumbers();
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i] == elements && launch.input.kernel.signature->parameters[i].bounds.global) return true;
  }
  return false;
}

// An element counts as written if any of its bytes is, so that a struct's padding does not count. What is not copied is
// left out.
std::shared_ptr<std::uint8_t> marksOfWritten(const Region& region, const ByteRanges& copied) {
  const Count size = region.type.bytes;
  const auto marks = zeroedArray<std::uint8_t>(ceilDivide(region.size, size));
  std::fill_n(marks.get(), ceilDivide(region.size, size), kWritten);
  for (const ByteRange& gap : without(copied, rangesIn(*region.written, hullOf(copied)))) {
    std::fill(marks.get() + ceilDivide(gap.begin, size),
              marks.get() + std::max(gap.end / size, ceilDivide(gap.begin, size)), 0);
  }
  return marks;
}

class MissedCheck final : public RunCheck {
 public:
  explicit MissedCheck(DeviceState& device) : device_(device) {}

  void launched(const LaunchEvent& event, std::vector<Finding>& /*findings*/) override {
    const PastLaunch& launch = *event.launch;
    hasLaunched_ = true;
    std::set<Word> inputs;
    for (const LaunchEvent::Used& each : event.used) {
      if (!each.use->touches[Footprint::read] || each.use->isChanged) continue;
      History& history = histories_[each.region->address];
      history.reader = event.launch;
      inputs.insert(each.region->address);
      if (inputs.size() < kMostInputs) inputs.insert(history.fedBy.begin(), history.fedBy.end());
    }
    for (const LaunchEvent::Used& each : event.used) {
      History& history = histories_[each.region->address];
      const auto isOutput = [&](const Parameter& parameter) {
        return parameter.isPointer && parameter.use.stored && !parameter.isConst &&
               each.region->holds(launch.input.pointerOf(parameter));
      };
      const bool wasOutput = std::ranges::any_of(launch.input.kernel.signature->parameters, isOutput);
      if (each.use->isChanged) history.fedBy = inputs;
      history.wasOutput |= wasOutput || each.use->isChanged;
      if (each.use->isTouched() && (!history.shortReader || history.shortReader->number != launch.number)) {
        const bool isSuspect = ++history.users == 1 && !each.use->isChanged && isRoundedDownFor(launch, *each.region);
        history.shortReader = isSuspect ? event.launch : nullptr;
      }
      history.wasRead = !each.use->isChanged && (history.wasRead || each.use->isTouched());
      if (each.use->isChanged || (wasOutput && history.writers.empty())) addWriter(history, event, each);
    }
  }

  void transferred(const TransferEvent& transfer) override {
    if (transfer.reachesHost()) {
      checkCopyBack(*transfer.from.region, transfer.from.bytes);
      checkInputsOf(*transfer.from.region);
    }
    if (!transfer.to.region) return;
    std::vector<Writer>& writers = histories_[transfer.to.region->address].writers;
    const ByteRange bytes = hullOf(transfer.to.bytes);
    const auto isOverwritten = [&](const Writer& writer) {
      return bytesIn(transfer.to.bytes) >= transfer.to.region->payload() ||
             (!writer.stores.empty() && bytes.covers(writer.stores));
    };
    const bool isStartOfWork = std::erase_if(writers, isOverwritten) > 0 || bytes.begin == 0;
    if (!isStartOfWork && writers.size() < kMostWriters) writers.push_back({nullptr, bytes});
  }

  void released(LiveRegion& region) override {
    checkLastUse(region);
    histories_.erase(region.address);
  }

  void ended(std::optional<int> exitCode) override {
    for (auto& [address, region] : device_.heap.regions()) {
      if (exitCode) checkLastUse(region);
    }
  }

 private:
  static constexpr std::size_t kMostWriters = 64;
  static constexpr std::size_t kMostInputs = 16;
  // Of one kernel, so that a program with thousands of shapes does not run each again.
  static constexpr int kMostTrials = 16;

  static void addWriter(History& history, const LaunchEvent& event, const LaunchEvent::Used& used) {
    const Footprint::Use& use = *used.use;
    Writer writer{event.launch, use.stores,
                  use.storedBytes < used.region->payload() || use.stores.size() < used.region->payload(),
                  use.hasAtomics, use.touches[Footprint::read]};
    if (use.hasAtomics) writer.stores = {0, used.region->size};
    for (const ptx::Race& race : event.trace.kernel->observed->checks->races) {
      writer.threadsCollide |= race.allocation == used.allocation;
      writer.blocksCollide |= race.allocation == used.allocation && race.acrossBlocks;
    }
    std::vector<Writer>& writers = history.writers;
    if (!writer.isPartial && !writer.threadsCollide && !writer.readsItToo) writers.clear();
    const auto same = std::ranges::find_if(
        writers, [&](const Writer& other) { return other.launch && other.launch->number == event.launch->number; });
    if (same != writers.end()) {
      // Sums from several pieces of the input look alike, whichever piece each had.
      if (use.hasAtomics && same->launch->input.launch.parameters != event.launch->input.launch.parameters) {
        *same = {nullptr, writer.stores};
      } else {
        writer.stores.merge(same->stores);
        writers.erase(same);
      }
    }
    if (writers.size() == kMostWriters) {
      writers[1] = {nullptr,
                    {std::min(writers[0].stores.begin, writers[1].stores.begin),
                     std::max(writers[0].stores.end, writers[1].stores.end)}};
      writers.erase(writers.begin());
    }
    writers.push_back(std::move(writer));
  }

  // One that writes all of the region does a job of its own, such as setting it up.
  static bool isDoneElsewhere(const History& history, const Writer& writer, const ByteRange& work) {
    ByteRange others;
    for (const Writer& other : history.writers) {
      const bool isRepeat = &other == &writer && writer.hasAtomics;
      if (other.isPartial && !other.threadsCollide && !isRepeat &&
          (other.hasAtomics || !other.launch || !writer.hasAtomics))
        others.merge(other.stores);
    }
    return others.covers(work);
  }

  // As when a faster version of a kernel is tried on the buffer that the plain one has filled.
  static bool livesOffEarlierLaunch(const History& history, const Writer& writer, const ByteRange& work) {
    const auto hasDoneIt = [&](const Writer& other) { return other.launch && other.stores.covers(work); };
    return !writer.readsItToo && !writer.hasAtomics && std::any_of(history.writers.data(), &writer, hasDoneIt);
  }

  bool mayTry(const Writer& writer, const Region& region) {
    if (!writer.launch || device_.journal.allows(FindingCode::missed)) return false;
    const PastLaunch& launch = *writer.launch;
    if (launch.input.kernel.signature->fromLibrary || launch.input.launch.isCooperative()) return false;
    const bool mayLeaveGaps = writer.isPartial || writer.threadsCollide;
    return mayLeaveGaps && tried_.emplace(launch.number, region.place).second &&
           trials_[launch.input.kernel.signature]++ < kMostTrials;
  }

  // `taken` is where the bytes reach the host, if a call takes them there.
  bool checkWriters(const LiveRegion& region, const ByteRanges& reaching, const FileLine& taken, Severity severity) {
    const History& history = histories_[region.address];
    for (const Writer& writer : history.writers) {
      if (!mayTry(writer, region)) continue;
      std::optional<Finding> finding = proof(history, writer, region, reaching);
      if (!finding) continue;
      finding->severity = std::max(finding->severity, severity);
      if (taken.line > 0)
        finding->where = finding->where.then("{0} is copied to the host at {1}."_t(region.title(), taken.text()));
      report(*finding, *writer.launch, {taken});
      return true;
    }
    return false;
  }

  // What a short grid has left out reaches the host too if a later launch has read it.
  void checkInputsOf(const LiveRegion& result) {
    for (const Word address : histories_[result.address].fedBy) {
      const LiveRegion* region = device_.heap.find(address);
      if (!region || region == &result || !histories_[address].wasRead) continue;
      const History& history = histories_[address];
      for (const Writer& writer : history.writers) {
        const std::optional<Finding> finding =
            mayTry(writer, *region) ? proof(history, writer, *region, {{0, region->size}}) : std::nullopt;
        if (!finding) continue;
        const ByteRanges read =
            history.reader ? bytesTouched(*history.reader, *region, Footprint::read, device_.stop) : ByteRanges();
        const std::optional<Finding> ofRead = proof(history, writer, *region, read);
        report(ofRead.value_or(asWarning(*finding)), *writer.launch, {});
        break;
      }
    }
  }

  std::optional<Finding> proof(const History& history, const Writer& writer, const Region& region,
                               const ByteRanges& reaching) const {
    const std::optional<Finding> finding = collision(history, writer, region, reaching);
    return finding ? finding : shortGrid(history, writer, region, reaching);
  }

  std::optional<Finding> collision(const History& history, const Writer& writer, const Region& region,
                                   const ByteRanges& reaching) const {
    const PastLaunch& launch = *writer.launch;
    if (!writer.threadsCollide || writer.hasAtomics || storesByData(launch, region)) return std::nullopt;
    const std::optional<Trace> drawn = drawLaunch(launch, region.address, device_.stop);
    const CoverageCounts counts = drawn ? countCoverage(*drawn, {drawn->output}, device_.stop) : CoverageCounts();
    if (counts.missed.count == 0 || counts.duplicate.count < 2) return std::nullopt;
    const Count first = drawn->buffers[drawn->output].shape.elementAt(counts.missed.first);
    const ByteRange element{first * region.type.bytes, (first + 1) * region.type.bytes};
    const Cause cause = whyShared(*drawn);
    if (overlapOf(reaching, {element}).empty() || isDoneElsewhere(history, writer, element)) return std::nullopt;
    if (cause.blames != Part::index && cause.blames != Part::coords) return std::nullopt;
    Finding finding{FindingCode::missed, neverWritten(counts.missed.count, region),
                    "The first is element {0}."_t(first), cause.why, cause.blames};
    sayThatThreadsCollide(*drawn, counts, finding);
    if (const auto& store = drawn->kernel->observed->coverage.at({drawn->output}).firstStore())
      placeAt(finding, *drawn, {store->site});
    if (!writer.blocksCollide) finding.severity = Severity::warning;
    return finding;
  }

  std::optional<Finding> shortGrid(const History& history, const Writer& writer, const Region& region,
                                   const ByteRanges& reaching) const {
    const PastLaunch& launch = *writer.launch;
    if (stridesOverGrid(launch)) return std::nullopt;
    const LargerGrid larger = findLargerGrid(launch, device_.stop);
    if (!larger.isGuarded)
      return larger.nextBlockFitsInPart ? unguardedRest(history, writer, region, reaching) : std::nullopt;
    if (larger.grid == launch.scene.gridByHand) return std::nullopt;
    const ExtraWork work = extraWorkOf(launch, larger.grid, region, device_.stop);
    const ByteRanges extra = overlapOf(work.bytes, reaching);
    if (extra.empty() || isDoneElsewhere(history, writer, hullOf(extra))) return std::nullopt;
    if (!work.changesValues && !livesOffEarlierLaunch(history, writer, hullOf(extra))) return std::nullopt;

    const Count elements = ceilDivide(bytesIn(extra), region.type.bytes);
    Finding finding{FindingCode::missed,
                    writer.hasAtomics || storesByData(launch, region)
                        ? "The grid is too small, so a part of the input never reaches {0}"_t(region.title())
                        : "The launch leaves out {0} {0|element|elements} of {1}"_t(grouped(elements), region.title()),
                    "The kernel's own guard lets a grid of {0} work, but it has {1}."_t(
                        sizeText(larger.grid), sizeText(launch.scene.gridByHand)),
                    whyShort(launch, region, larger.grid), Part::grid};
    finding.addPlaces(device_.source.placesOfGrid(launch.place()));
    if (work.changesValues) return finding;
    finding.why = "They are right only because an earlier launch has left its results there."_t.then(finding.why);
    return asWarning(finding);
  }

  Phrase whyShort(const PastLaunch& launch, const Region& region, Dim3 larger) const {
    if (const std::string commas = device_.source.commaExpressionAt(launch.place()); !commas.empty()) {
      return "{0} is no dim3: the comma operator keeps only its last number. Write dim3{0}."_t(commas);
    }
    const std::optional<Trace> drawn = drawLaunch(launch, region.address, device_.stop);
    const Cause cause = drawn ? whyMissed(*drawn, countCoverage(*drawn, {drawn->output}, device_.stop)) : Cause();
    const Dim3 grid = launch.scene.gridByHand;
    const bool isRoundedDown = larger.x <= grid.x + 1 && larger.y <= grid.y + 1 && larger.z <= grid.z + 1;
    return (cause.blames == Part::grid || cause.blames == Part::block ? cause.why : "The grid is short."_t)
        .then(isRoundedDown ? "Round the grid up: (n + block - 1) / block."_t
                            : "Use a grid of {0}."_t(sizeText(larger)));
  }

  // Without a guard there is no proof, but less than a block is left over at the end.
  static std::optional<Finding> unguardedRest(const History& history, const Writer& writer, const Region& region,
                                              const ByteRanges& reaching) {
    const ByteRange rest{writer.stores.end, hullOf(reaching).end};
    const bool isUnderBlock = rest.size() < writer.stores.size() / volume(writer.launch->scene.gridByHand);
    if (rest.size() < region.type.bytes || !isUnderBlock || writer.stores.begin != 0 ||
        isDoneElsewhere(history, writer, rest))
      return std::nullopt;
    return asWarning({FindingCode::missed, "The launch does not reach the end of {0}"_t(region.title()),
                      "It stops after element {0} of {1}."_t(grouped(rest.begin / region.type.bytes - 1),
                                                             grouped(region.size / region.type.bytes)),
                      "Round the grid up, and guard against the threads that are left over."_t, Part::grid});
  }

  static Phrase neverWritten(Count elements, const Region& region) {
    return "{0} {0|element|elements} of {1} {0|is|are} never written"_t(grouped(elements), region.title());
  }

  void checkCopyBack(const LiveRegion& region, ByteRanges copied) {
    if (checkWriters(region, copied, device_.place(), Severity::fault) || !region.written) return;
    const History& history = histories_[region.address];
    const auto isWritten = [&](const ByteRange& range) { return region.written->hasAll(range.begin, range.size()); };
    // What a launch has stored counts as unwritten if it was undefined.
    ByteRange stored;
    for (const Writer& writer : history.writers) stored.merge(writer.stores);
    if (region.undefined) copied = stored.empty() ? ByteRanges() : without(copied, {stored});
    if (std::ranges::all_of(copied, isWritten)) return;
    const auto last = std::ranges::find_if(history.writers.rbegin(), history.writers.rend(),
                                           [](const Writer& each) { return each.launch != nullptr; });
    if (last == history.writers.rend()) return checkUnusedBuffer(region, history, copied);
    if (last->hasAtomics || last->launch->input.kernel.signature->fromLibrary ||
        !lookedForGaps_.insert(device_.place()).second)
      return;
    if (!explained_.contains(last->launch->number)) checkGaps(region, copied, *last->launch);
  }

  // Elements that nothing wrote, amid written ones or as whole rows. The end of a list may well be spare.
  void checkGaps(const LiveRegion& region, const ByteRanges& copied, const PastLaunch& launch) {
    const std::optional<Trace> drawn = drawLaunch(launch, region.address, device_.stop);
    const Count elements = region.size / region.type.bytes;
    const BufferShape shape = drawn ? drawn->buffers[drawn->output].shape : BufferShape{elements, 1, 1, elements};
    const CoverageCounts counts = countMarks(marksOfWritten(region, copied).get(), shape, device_.stop);
    if (counts.missed.count == 0) return;
    const Count first = shape.elementAt(counts.missed.first);
    const Count end = hullOf(copied).end;
    const bool isAmid = region.written->firstPresent(first * region.type.bytes, end - first * region.type.bytes) < end;
    const bool hasRows = launch.input.kernel.signature->axes > 1 && shape.rows() > 1;
    if (!isAmid && (!hasRows || counts.missed.count < shape.width || storesByData(launch, region))) return;
    const CoverageCounts own = drawn ? countCoverage(*drawn, {drawn->output}, device_.stop) : CoverageCounts();
    const Cause cause = own.missed.count == counts.missed.count ? whyMissed(*drawn, own) : Cause();
    Finding finding{FindingCode::missed, neverWritten(counts.missed.count, region),
                    "They are copied to the host at {0}. The first is element {1}."_t(device_.place().text(), first),
                    cause.why, cause.blames};
    finding.addPlaces({device_.place()});
    report(asWarning(finding), launch, {});
  }

  // The wrong pointer is copied back. A program that only times its copies launches nothing.
  void checkUnusedBuffer(const LiveRegion& region, const History& history, const ByteRanges& copied) const {
    const bool isUntouched = !history.wasOutput && region.written->firstPresent(0, region.size) == region.size;
    if (!isUntouched || bytesIn(copied) < region.payload() || !hasLaunched_ || !device_.journal.run.findings.empty())
      return;
    device_.journal.report(asWarning({FindingCode::missed, "Nothing has written {0}"_t(region.title()),
                                      "It is copied to the host at {0}."_t(device_.place().text()),
                                      "Check that this is the buffer which the kernel writes."_t}),
                           {device_.place(), region.place});
  }

  // The host takes managed and pinned memory without a call. What only another kernel has read may or may not reach it.
  void checkLastUse(const LiveRegion& region) {
    if (!histories_.contains(region.address)) return;
    const History& history = histories_[region.address];
    if (region.hostMayUse() || history.wasRead) {
      checkWriters(region, {{0, region.size}}, {}, region.hostMayUse() ? Severity::fault : Severity::warning);
    }
    if (region.hostMayUse()) checkInputsOf(region);
    if (history.shortReader) checkUnreadEnd(region, *history.shortReader);
  }

  // A reduction whose grid is rounded down has no room in its output for one more block.
  void checkUnreadEnd(const LiveRegion& region, const PastLaunch& reader) {
    if (explained_.contains(reader.number) || !tried_.emplace(reader.number, region.place).second) return;
    const std::optional<Trace> drawn = drawLaunch(reader, region.address, device_.stop);
    const Count unread = drawn ? countCoverage(*drawn, {drawn->output, true}, device_.stop).missed.count : 0;
    if (unread == 0 || unread != region.size / region.type.bytes - drawn->threads) return;
    Finding finding{FindingCode::missed,
                    "The last {0} {0|element|elements} of {1} {0|is|are} never read"_t(grouped(unread), region.title()),
                    {},
                    "Round the grid up: (n + block - 1) / block."_t,
                    Part::grid};
    finding.addPlaces(device_.source.placesOfGrid(reader.place()));
    report(asWarning(finding), reader, {});
  }

  void report(Finding finding, const PastLaunch& launch, std::vector<FileLine> places) {
    launch.sign(finding);
    places.insert(places.begin(), launch.place());
    if (Step* step = device_.journal.launch(launch.number)) step->scene.checks.allowed.erase(FindingCode::missed);
    explained_.insert(launch.number);
    device_.journal.report(std::move(finding), places);
  }

  DeviceState& device_;
  std::map<Word, History> histories_;  // by region
  std::set<std::pair<std::optional<std::size_t>, FileLine>>
      tried_;  // a launch and its output, so that a loop pays only once
  std::map<const Signature*, int> trials_;
  std::set<FileLine> lookedForGaps_;
  std::set<std::optional<std::size_t>> explained_;
  bool hasLaunched_ = false;
};

}  // namespace

std::unique_ptr<RunCheck> run_checks::missed(DeviceState& device) { return std::make_unique<MissedCheck>(device); }

}  // namespace gridlens
