#include <algorithm>
#include <cstring>

#include "app/base/text.h"
#include "app/device/commands.h"
#include "app/device/copy_checks.h"

namespace gridlens {
namespace {

using runtime::Box;

// Up to this size, a copy from pageable memory to the device is queued like a launch.
constexpr Word kLargestQueuedCopy = 64 << 10;

bool isEmpty(const Box& box) { return box.bytes == 0 || box.rows == 0 || box.slices == 0; }
Word bytesIn(const Box& box) { return box.bytes * box.rows * box.slices; }

// Calls visit(slice, row).
template <class Visit>
void forEachRow(const Box& box, Visit visit) {
  for (Word slice = 0; slice < box.slices; ++slice) {
    for (Word row = 0; row < box.rows; ++row) visit(slice, row);
  }
}

TransferEvent::End eventEnd(const CopyEnd& side, const Box& box) {
  TransferEvent::End end{side.region};
  if (!side.region) return end;
  forEachRow(box, [&](Word slice, Word row) {
    const ByteRange range{side.offsetOfRow(slice, row), side.offsetOfRow(slice, row) + static_cast<Count>(box.bytes)};
    end.bytes.empty() || end.bytes.back().end < range.begin ? end.bytes.push_back(range)
                                                            : end.bytes.back().merge(range);
  });
  return end;
}

TransferEvent eventOf(const DeviceState& device, const CopyEnd& to, const Box& box, Streams::Ticket ticket,
                      bool hostWaits) {
  TransferEvent event{.to = eventEnd(to, box), .ticket = ticket, .hostWaits = hostWaits};
  if (to.isHere() && device.streams.canRace() && !device.checks.empty()) {
    const ByteRange hull = hullOf(event.to.bytes);
    event.overwritten.assign(to.region->data.get() + hull.begin, to.region->data.get() + hull.end);
  }
  return event;
}

// Managed memory counts as the device's.
bool isOnHost(const CopyEnd& side) {
  return !side.region || (side.region->hostMayUse() && side.region->kind != MemoryKind::managed);
}

// As "API synchronization behavior" in CUDA's documentation has it.
bool hostWaitsFor(const runtime::Copy& command, const CopyEnd& to, const CopyEnd& from) {
  if (!to.region || (isOnHost(to) && isOnHost(from))) return true;
  if (command.isAsync) return false;
  return !to.isDeviceOnly() || (from.region ? !from.isDeviceOnly() : bytesIn(command.box) > kLargestQueuedCopy);
}

// One slice. It goes in pieces, since only the host can tell whether it has that much memory.
void moveWithinHost(Host& host, const runtime::Side& to, const runtime::Side& from, const Box& box) {
  constexpr Word kPiece = 1 << 20;
  const Word rowsAtOnce = std::clamp<Word>(kPiece / box.bytes, 1, box.rows);
  ptx::Bytes between(std::min(kPiece, box.bytes) * rowsAtOnce);
  for (Word row = 0; row < box.rows; row += rowsAtOnce) {
    for (Word column = 0; column < box.bytes; column += kPiece) {
      const Word bytes = std::min(kPiece, box.bytes - column);
      const Word rows = std::min(rowsAtOnce, box.rows - row);
      host.read({from.address + row * from.pitch + column, bytes, rows, from.pitch, bytes}, between.data());
      host.write({to.address + row * to.pitch + column, bytes, rows, to.pitch, bytes}, between.data());
    }
  }
}

void moveBytes(Host& host, const CopyEnd& to, const CopyEnd& from, const Box& box) {
  const auto bytesAt = [](const CopyEnd& side, Word slice, Word row) {
    return side.region->data.get() + side.offsetOfRow(slice, row);
  };
  for (Word slice = 0; slice < box.slices; ++slice) {
    const Word source = from.address + slice * from.slice;
    const Word target = to.address + slice * to.slice;
    if (to.isHere() && from.isHere()) {
      for (Word row = 0; row < box.rows; ++row)
        std::memmove(bytesAt(to, slice, row), bytesAt(from, slice, row), box.bytes);
    } else if (to.isHere()) {
      host.read({source, box.bytes, box.rows, from.pitch, to.pitch}, bytesAt(to, slice, 0));
    } else if (from.isHere()) {
      host.write({target, box.bytes, box.rows, to.pitch, from.pitch}, bytesAt(from, slice, 0));
    } else {
      moveWithinHost(host, {target, to.pitch}, {source, from.pitch}, box);
    }
  }
}

void moveOrReport(DeviceState& device, const CopyEnd& to, const CopyEnd& from, const Box& box) {
  try {
    moveBytes(device.host, to, from, box);
  } catch (const HostGone&) {
    if (device.stop.stop_requested()) throw;
    const auto span = static_cast<Count>((to.isHere() ? from : to).spanOf(box));
    device.journal.report({FindingCode::invalidCopy, "A copy or fill passes the end of a buffer"_t,
                           "At {0}, {1} crashes: the host's buffer does not have {2} bytes."_t(
                               device.place().text(), device.function(), grouped(span))},
                          {device.place()});
    throw;
  }
}

// `from` is null for a fill.
void noteWritten(const FileLine& place, const CopyEnd& to, const CopyEnd* from, const Box& box) {
  LiveRegion& region = *to.region;
  const auto bytes = static_cast<Count>(box.bytes);
  forEachRow(box, [&](Word slice, Word row) {
    const Count at = to.offsetOfRow(slice, row);
    if (region.filled) region.filled->add(at, bytes);
    if (!region.written) return;
    if (!from || !from->region || !from->region->written) return region.written->add(at, bytes);
    region.written->copy(at, *from->region->written, from->offsetOfRow(slice, row), bytes);
  });
  region.unchangedCopy.reset();
  const auto span = static_cast<Count>(to.spanOf(box));
  const bool isStart = to.offset() == 0 && !region.isPitched() && span < region.size;
  region.partFill = isStart ? std::optional(PartFill{place, span}) : std::nullopt;
}

// A call that waits gives the error of a kernel before it, and then does nothing.
void waitIfItDoes(DeviceState& device, Streams::Handle stream, bool hostWaits) {
  if (!hostWaits) return;
  device.streams.waitFor(device.streams.pastOf(stream));
  device.settle();
}

void timeTransfer(DeviceState& device, const TimeSpan& span, Streams::Ticket ticket, const Box& box, bool hostWaits) {
  device.clock.transfer(ticket, span, static_cast<double>(bytesIn(box)));
  // The host itself feeds a large copy from pageable memory, though it may not count on its end.
  if (hostWaits || (span.isPageable && bytesIn(box) > kLargestQueuedCopy))
    device.clock.waitFor({{ticket.stream, ticket.number}}, device.call.function, device.place());
}

}  // namespace

void carryOut(DeviceState& device, const runtime::Copy& command) {
  const CopyEnd to{command.to, device.heap.find(command.to.address)};
  const CopyEnd from{command.from, device.heap.find(command.from.address)};
  const Box& box = command.box;
  if (isEmpty(box)) return;
  checkCopy(device, to, from, command);
  const Streams::Handle stream = device.streamOf(command.stream);
  // With nothing to queue behind, a small copy has arrived before any later call can matter.
  const bool arrivesAtOnce =
      !command.isAsync && !from.region && device.streams.isFinished(device.streams.pastOf(stream));
  const bool hostWaits = hostWaitsFor(command, to, from) || arrivesAtOnce || device.connection.launchesBlock;
  const Streams::Ticket ticket = device.enqueue(stream, hostWaits);
  waitIfItDoes(device, stream, hostWaits);

  const Step::Kind kind = to.isDeviceOnly() == from.isDeviceOnly() ? Step::Kind::copy
                          : to.isDeviceOnly()                      ? Step::Kind::copyIn
                                                                   : Step::Kind::copyOut;
  const Region* subject = kind == Step::Kind::copyOut || !to.region ? from.region : to.region;
  const std::string name = subject ? subject->name : "";
  const Journal::Entry entry =
      device.journal.add({kind, device.place(), name, static_cast<Count>(bytesIn(box))}, device.call.site);
  const TimeSpan::Kind way = isOnHost(to)     ? TimeSpan::Kind::copyOut
                             : isOnHost(from) ? TimeSpan::Kind::copyIn
                                              : TimeSpan::Kind::copy;
  TimeSpan span = device.spanOf(way, name, device.call.site, entry.position);
  span.isPageable = !to.region || !from.region;
  timeTransfer(device, span, ticket, box, hostWaits);
  TransferEvent event = eventOf(device, to, box, ticket, hostWaits);
  event.from = eventEnd(from, box);
  moveOrReport(device, to, from, box);
  if (to.region) noteWritten(device.place(), to, &from, box);
  for (const auto& check : device.checks) check->transferred(event);
}

void carryOut(DeviceState& device, const runtime::Fill& command) {
  const CopyEnd to{command.to, device.heap.find(command.to.address)};
  const Box& box = command.box;
  if (isEmpty(box)) return;
  checkFill(device, to, box);
  LiveRegion& region = *to.region;
  const Streams::Handle stream = device.streamOf(command.stream);
  const bool hostWaits = (!command.isAsync && region.hostMayUse()) || device.connection.launchesBlock;
  const Streams::Ticket ticket = device.enqueue(stream, hostWaits);
  waitIfItDoes(device, stream, hostWaits);

  const Journal::Entry entry = device.journal.add(
      {Step::Kind::fill, device.place(), region.name, static_cast<Count>(bytesIn(box))}, device.call.site);
  timeTransfer(device, device.spanOf(TimeSpan::Kind::fill, region.name, device.call.site, entry.position), ticket, box,
               hostWaits);
  TransferEvent event = eventOf(device, to, box, ticket, hostWaits);
  event.fillValue = command.value;
  for (const ByteRange& range : event.to.bytes) {
    std::uint8_t* const bytes = region.data.get() + range.begin;
    std::memset(bytes, command.value, range.size());
    if (!to.isHere()) device.host.write({region.address + range.begin, static_cast<Word>(range.size())}, bytes);
  }
  noteWritten(device.place(), to, nullptr, box);
  for (const auto& check : device.checks) check->transferred(event);
}

}  // namespace gridlens
