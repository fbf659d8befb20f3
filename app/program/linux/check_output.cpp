// Whether the launches have left out a part of a buffer.

#include <algorithm>

#include "app/base/text.h"
#include "app/model/kernel/causes.h"
#include "app/program/linux/server.h"

namespace gridlens {
namespace {

struct Unwritten {
  Count count = 0;
  Count first = 0;
  Count leading = -1;  // how many of them come before the first written one, if there is one, and after the last
  Count trailing = 0;
};

// Counts the elements with no byte in the set, so that a struct's padding does not count. Nor does that of rows.
void addUnwritten(const LiveRegion& region, Count begin, Count end, Unwritten& found) {
  const Count size = region.type.bytes;
  const Count pitch = region.isPitched() ? region.rows.pitch : region.size;
  const Count width = region.isPitched() ? region.rows.width : region.size;
  for (Count at = begin; at < end;) {
    const Count row = at / pitch * pitch;
    const Count stop = std::min(end, row + width);
    const Count from = at < stop ? region.produced->firstMissing(at, stop - at) : stop;
    if (from > at && at < stop) {
      if (found.leading < 0) found.leading = found.count;
      found.trailing = 0;
    }
    if (from >= stop) {
      at = row + pitch;
      continue;
    }
    at = region.produced->firstPresent(from, stop - from);
    const Count first = ceilDivide(from - row, size);
    const Count whole = std::max<Count>(0, (at - row) / size - first);
    if (found.count == 0) found.first = row / size + first;
    found.count += whole;
    found.trailing += whole;
  }
}

// A wrong grid, guard or stride hardly ever leaves out the first element, but a stencil leaves out a border, and a
// table its first row. A mask is set only where the data says, and a compacted list ends where the data does.
bool looksIntended(const LiveRegion& region, const Unwritten& unwritten) {
  const PointerUse& use = region.lastWriter->use;
  if (!region.written->hasAll(unwritten.first * region.type.bytes, region.type.bytes))
    return use.byData && unwritten.trailing == unwritten.count;
  return use.byData || use.storedIfData || (unwritten.leading > 0 && unwritten.trailing <= unwritten.leading);
}

// It makes up for rounding down, and for x and y in each other's place. The spare block shows whether a guard stops it.
Dim3 largerGrid(Dim3 grid, Dim3 block, int axes) {
  const Count reach = axes > 1 ? std::max(Count{grid.x} * block.x, Count{grid.y} * block.y) : Count{grid.x} * block.x;
  const auto blocksOf = [&](Count threads) { return static_cast<std::uint32_t>(ceilDivide(reach, threads) + 2); };
  return {blocksOf(block.x), axes > 1 ? blocksOf(block.y) : grid.y, axes > 2 ? grid.z + 2 : grid.z};
}

Finding missedWarning(const Phrase& what, const Phrase& where, const Phrase& why) {
  Finding finding{FindingCode::missed, what, where, why};
  finding.severity = Severity::warning;
  return finding;
}

}  // namespace

// Runs a launch again, this time with the shadow memory that shows its pattern in the region.
std::optional<Server::Trial> Server::tryAgain(const PastLaunch& launch, const Region& region, bool withLargerGrid) {
  const auto input = std::make_shared<LaunchInput>(*launch.input);
  const Step* step = journal_.stepAt(launch.step);
  if (!step || input->launch.isCooperative()) return std::nullopt;
  input->output = region.address;
  input->launch.limits = {};  // its input has changed since, and it may now never end
  Scene scene = step->scene;
  scene.kernel.checksAll = false;
  if (withLargerGrid) scene.gridByHand = largerGrid(scene.gridByHand, scene.block, input->kernel.signature->axes);
  try {
    const Trace trace = launchAgain(input, scene, {}, stop_).finish();
    if (trace.refusal || !trace.kernel->result.complete) return std::nullopt;
    if (withLargerGrid && trace.tally.outOfBounds.count > 0) return std::nullopt;
    return Trial{trace, countCoverage(trace, {trace.output}, stop_)};
  } catch (const BadInput&) {
    return std::nullopt;  // too large to draw
  }
}

// A buffer that is changed in place, or that the host fills, has a value in every element. What shows that some were
// left out is that the kernel's own guard lets a larger grid write all of it, and no more.
void Server::checkShortGrid(LiveRegion& region, const FileLine& taken) {
  if (!region.lastWriter || region.tookAtomics) return;
  const LastWriter& writer = *region.lastWriter;
  if (!writer.stopsEarly || journal_.hasReported(FindingCode::missed, taken)) return;
  if (!triedLarger_.emplace(writer.step, region.place).second) return;
  const std::optional<Trial> larger = tryAgain(writer, region, true);
  if (!larger || larger->counts.missed.count > 0) return;
  const std::optional<Trial> same = tryAgain(writer, region, false);
  if (!same || same->counts.missed.count == 0) return;
  journal_.stepAt(writer.step)->scene.kernel.allowed.erase(FindingCode::missed);
  const Cause cause = whyMissed(same->trace, same->counts);
  journal_.report(missedWarning("The last launch leaves out {0} {0|element|elements} of {1}"_t(
                                    grouped(same->counts.missed.count), region.title()),
                                "The launch of {0} at {1} does not reach that far."_t(
                                    writer.input->kernel.signature->name, writer.place.text()),
                                (cause.blames == Part::grid ? cause.why : Phrase()).then("Round the grid up."_t)),
                  {taken, writer.place});
}

// A reduction whose grid is rounded down leaves no gap in its output.
void Server::checkUnreadEnd(const LiveRegion& region) {
  const auto isMissed = [](const Finding& finding) { return finding.code == FindingCode::missed; };
  if (!region.shortReader || std::ranges::any_of(journal_.run.findings, isMissed)) return;
  const PastLaunch& reader = *region.shortReader;
  if (!triedLarger_.emplace(reader.step, region.place).second) return;
  const std::optional<Trial> same = tryAgain(reader, region, false);
  if (!same) return;
  const Trace& trace = same->trace;
  const Count elements = region.size / region.type.bytes;
  const Count unread = countCoverage(trace, {trace.output, true}, stop_).missed.count;
  if (unread != elements - trace.threads) return;
  journal_.report(
      missedWarning("The last {0} {0|element|elements} of {1} {0|is|are} never read"_t(grouped(unread), region.title()),
                    "The launch of {0} at {1} does not reach that far."_t(reader.input->kernel.signature->name,
                                                                          reader.place.text()),
                    "Round the grid up."_t),
      {reader.place});
}

// When the region is freed or the program ends. The host takes managed and pinned memory without a call.
void Server::checkLastUse(LiveRegion& region) {
  if (region.isMappedByHost() && region.lastWriter) checkShortGrid(region, region.lastWriter->place);
  checkUnreadEnd(region);
}

bool isRoundedDownFor(const LaunchInput& input, const Region& region, Dim3 grid, Dim3 block) {
  const Count elements = region.size / region.type.bytes;
  if (elements / volume(block) != volume(grid) || elements % volume(block) == 0) return false;
  return std::ranges::any_of(input.kernel.signature->parameters, [&](const Parameter& parameter) {
    return !parameter.isPointer && parameter.bounds.global &&
           parameter.type.components.front().read(input.bytesOf(parameter)) == static_cast<double>(elements);
  });
}

// The wrong pointer is copied back. A program that only times its copies launches nothing, and a launch that failed has
// been told of.
void Server::checkUnusedBuffer(const LiveRegion& region) {
  if (region.wasOutput || !region.written || region.written->firstPresent(0, region.size) < region.size) return;
  if (journal_.launchCount() == 0 || !journal_.run.findings.empty()) return;
  journal_.report(
      missedWarning("Nothing has written {0}"_t(region.title()), "It is copied to the host at {0}."_t(place().text()),
                    "Check that this is the buffer which the kernel writes."_t),
      {place(), region.place});
}

void Server::reportShortCopy(LiveRegion& region) {
  if (const auto copy = std::exchange(region.shortCopy, {}))
    journal_.report(copy->finding, {copy->place, copy->launch});
}

void Server::checkCopyBack(const Side& from, const Box& box) {
  LiveRegion& region = *from.region;
  if (!region.produced) return;
  const bool isWhole = static_cast<Count>(box.bytes * box.rows * box.slices) == region.payload();
  if (!region.lastWriter && isWhole) checkUnusedBuffer(region);
  if (!region.lastWriter) return;
  if (from.offset() > 0) region.shortCopy.reset();  // it comes back in pieces
  const LastWriter& writer = *region.lastWriter;
  const std::string& kernel = writer.input->kernel.signature->name;
  const Count size = region.type.bytes;
  const auto bytes = static_cast<Count>(box.bytes);
  if (size > 1 && bytes != size && box.rows == 1 && from.offset() == writer.begin &&
      bytes * size == writer.end - writer.begin) {
    region.shortCopy = {{FindingCode::shortCopy, "Only a part of {0} is copied back"_t(region.title()),
                         "At {0} the copy takes {1} bytes, but {2} wrote {1} elements of {3} bytes."_t(
                             place().text(), grouped(bytes), kernel, size),
                         "Multiply by sizeof({0})."_t(region.type.name)},
                        place(),
                        writer.place};
  }
  if (region.tookAtomics || journal_.hasReported(FindingCode::missed, place())) return;
  Unwritten unwritten;
  box.forEachRow([&](Word slice, Word row) {
    const Count at = from.offsetOfRow(slice, row);
    addUnwritten(region, at, at + bytes, unwritten);
  });
  if (unwritten.count == 0) {
    if (isWhole) checkShortGrid(region, place());
    return;
  }
  // A lone value that was cleared first is a flag, which the kernel sets only if it has something to say.
  if (region.size == size && region.written->hasAll(0, size)) return;
  const bool isIntended = region.written && looksIntended(region, unwritten);
  if (isIntended && !triedLarger_.emplace(writer.step, region.place).second) return;
  const std::optional<Trial> same = tryAgain(writer, region, false);
  Cause cause = same && same->counts.missed.count == unwritten.count ? whyMissed(same->trace, same->counts) : Cause();
  // Both sides of a branch on data may store, and then a wrong index leaves the same gaps as anywhere.
  const bool hasWrongIndex = !writer.use.byData && unwritten.leading == 0 && cause.blames == Part::index;
  if (isIntended && !hasWrongIndex) {
    const std::optional<Trial> larger = tryAgain(writer, region, true);
    if (!same || !larger || larger->counts.missed.count >= same->counts.missed.count) return;
    if (cause.blames != Part::grid) cause = {"The grid is short."_t, Part::grid};
  }
  if (Step* step = journal_.stepAt(writer.step)) step->scene.kernel.allowed.erase(FindingCode::missed);
  journal_.report(
      missedWarning(
          "{0} {0|element|elements} of {1} {0|is|are} never written"_t(grouped(unwritten.count), region.title()),
          "They are copied to the host at {0}, after the launch of {1} at {2}. The first is element {3}."_t(
              place().text(), kernel, writer.place.text(), unwritten.first),
          cause.why.then(cause.blames == Part::grid ? "Round the grid up."_t : Phrase())),
      {place(), writer.place});
}

}  // namespace gridlens
