#include <algorithm>
#include <cstring>

#include "app/base/text.h"
#include "app/program/linux/server.h"

namespace gridlens {
namespace {

enum CopyKind : std::uint8_t { kHostToHost, kHostToDevice, kDeviceToHost, kDeviceToDevice, kInferred };
constexpr std::array kCopyKindNames{"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice", "cudaMemcpyDeviceToHost",
                                    "cudaMemcpyDeviceToDevice"};

bool lacksSizeof(Word size, Word needed) {
  return needed % size == 0 && std::has_single_bit(needed / size) && needed / size <= 16;
}

}  // namespace

Word Server::Box::spanAt(const Side& side) const {
  const double span = static_cast<double>(slices - 1) * static_cast<double>(side.slice) +
                      static_cast<double>(rows - 1) * static_cast<double>(side.pitch) + static_cast<double>(bytes);
  return static_cast<Word>(std::min(span, 0x1p62));
}

Server::Side Server::sideAt(std::size_t position) {
  return {argument(position), argument(position + 1), argument(position + 2), heap_.find(argument(position))};
}

void Server::refuseCopy(const Phrase& what, const Phrase& why, runtime::CudaError error) {
  journal_.report(
      {FindingCode::invalidCopy, what,
       "At {0}, {1} does nothing and returns {2}."_t(place().text(), function(), runtime::wordsFor(error).name), why},
      {place()});
  throw CallFailed(error, true);
}

// A GPU refuses only to take pageable memory for its own. Otherwise it goes by the pointers, whatever the kind says.
void Server::checkDirection(const Side& to, const Side& from, Word kind) {
  const Phrase what = "A copy has the wrong direction"_t;
  if (kind > kInferred) refuseCopy(what, {}, runtime::kInvalidMemcpyDirection);
  if (kind == kInferred) return;
  const bool toDevice = (kind & kHostToDevice) != 0;
  const bool fromDevice = (kind & kDeviceToHost) != 0;
  const bool isRefused = (toDevice && !to.region) || (fromDevice && !from.region);
  if (!isRefused && (toDevice || !to.isDeviceOnly()) && (fromDevice || !from.isDeviceOnly())) return;
  const auto describe = [](const Side& side) {
    return side.isDeviceOnly() ? "{0} on the device"_t(side.region->title()) : "host memory"_t;
  };
  const bool isReversed = toDevice != fromDevice && to.isDeviceOnly() == fromDevice && from.isDeviceOnly() == toDevice;
  const Phrase why = "It says {0}, but its destination is {1} and its source is {2}."_t(kCopyKindNames.at(kind),
                                                                                        describe(to), describe(from))
                         .then(isReversed ? "The destination comes first."_t : Phrase());
  if (isRefused) refuseCopy(what, why, runtime::kInvalidValue);
  Finding finding{FindingCode::invalidCopy, what,
                  "At {0}, {1} goes by its pointers, and returns no error."_t(place().text(), function()), why};
  if (!isReversed) finding.severity = Severity::warning;
  journal_.report(finding, {place()});
}

void Server::checkExtent(const Side& side, const Box& box) {
  const Phrase what = "A copy or fill passes the end of a buffer"_t;
  const Word span = box.spanAt(side);
  if (side.region) {
    const Region& region = *side.region;
    if (span <= static_cast<Word>(region.size - side.offset())) return;
    const bool isElements = side.offset() == 0 && !region.isVariable && lacksSizeof(region.size, span);
    refuseCopy(what,
               "It needs {0} bytes, but {1} has {2}."_t(grouped(static_cast<Count>(span) + side.offset()),
                                                        region.title(), grouped(region.size))
                   .then(isElements ? "Is a sizeof missing at {0}?"_t(region.place.text()) : Phrase()),
               runtime::kInvalidValue);
  }
  const Phrase invalid = "A copy or fill is given a pointer to nothing"_t;
  if (side.address == 0) refuseCopy(invalid, "The pointer is null."_t, runtime::kInvalidValue);
  if (const Heap::Freed* freed = heap_.findFreed(side.address)) {
    refuseCopy(invalid, "{0} was freed at {1}."_t(freed->region.title(), freed->place.text()), runtime::kInvalidValue);
  }
  if (Heap::isOurs(side.address)) refuseCopy(what, "It starts outside any allocation."_t, runtime::kInvalidValue);
}

// A GPU's runtime cannot know, so the copy goes ahead.
void Server::checkHostExtent(const Side& side, const Box& box, Word size) {
  if (size == 0 || side.region) return;
  const Word span = box.spanAt(side);
  journal_.report(
      {FindingCode::invalidCopy, "A copy or fill passes the end of a buffer"_t,
       "At {0}, {1} needs {2} bytes, but the host's buffer has {3}."_t(
           place().text(), function(), grouped(static_cast<Count>(span)), grouped(static_cast<Count>(size))),
       lacksSizeof(size, span) ? "Is a sizeof missing where it is allocated?"_t : Phrase()},
      {place()});
}

void Server::copy() {
  const Side to = sideAt(0);
  const Side from = sideAt(3);
  const Box box{argument(6), argument(7), argument(8)};
  const Word stream = argument(10);
  if (box.bytes == 0 || box.rows == 0 || box.slices == 0) return;
  if (box.rows > 1 && std::min(to.pitch, from.pitch) < box.bytes) {
    refuseCopy("A copy's rows are longer than their pitch"_t,
               "A row has {0} bytes, and the pitch is {1}."_t(box.bytes, std::min(to.pitch, from.pitch)),
               runtime::kInvalidPitchValue);
  }
  for (const Side& side : {to, from}) {
    if (!side.region) checkExtent(side, box);
  }
  checkDirection(to, from, argument(9));
  for (const Side& side : {to, from}) checkExtent(side, box);
  checkHostExtent(to, box, argument(12));
  checkHostExtent(from, box, argument(13));

  const bool isAsynchronous = argument(11) != 0 ? to.region != nullptr : to.isDeviceOnly() && from.isDeviceOnly();
  const Streams::Ticket ticket = streams_.submit(stream);
  if (!isAsynchronous) {
    streams_.waitForStream(stream);
    settle();
  }
  const Step::Kind kind = to.isDeviceOnly() == from.isDeviceOnly() ? Step::Kind::copy
                          : to.isDeviceOnly()                      ? Step::Kind::copyIn
                                                                   : Step::Kind::copyOut;
  const Region* subject = kind == Step::Kind::copyOut || !to.region ? from.region : to.region;
  journal_.add({kind, place(), subject ? subject->name : "", static_cast<Count>(box.bytes * box.rows * box.slices)},
               site());
  if (kind == Step::Kind::copyOut && checksAll()) checkCopyBack(from, box);
  try {
    transfer(to, from, box);
  } catch (const HostGone&) {
    if (stop_.stop_requested()) throw;
    journal_.report({FindingCode::invalidCopy, "A copy or fill passes the end of a buffer"_t,
                     "At {0}, {1} crashes: the host's buffer does not have {2} bytes."_t(
                         place().text(), function(), grouped(static_cast<Count>(box.spanAt(to.isHere() ? from : to))))},
                    {place()});
    throw;
  }
  if (!to.region) return;
  to.region->unchangedCopy.reset();
  if (to.region->lastWriter) to.region->lastWriter->stopsEarly = false;  // this copy may bring the rest
  noteFill(to, box);
  box.forEachRow([&](Word slice, Word row) {
    const Count at = to.offsetOfRow(slice, row);
    const auto bytes = static_cast<Count>(box.bytes);
    if (to.region->produced) to.region->produced->add(at, bytes);
    if (!to.region->written) return;
    if (!from.region || !from.region->written) return to.region->written->add(at, bytes);
    to.region->written->copy(at, *from.region->written, from.offsetOfRow(slice, row), bytes);
  });
  // Between the rows of a pitched copy lies what the host may rightly use.
  const bool isSolid = box.spanAt(to) == box.bytes * box.rows * box.slices;
  if (isAsynchronous && to.region->hostMayUse() && isSolid && checksAll()) {
    guard_.add({ticket, to.address, to.address + box.spanAt(to), "the copy"_t, place()}, to.region->isMappedByHost());
  }
}

void Server::transfer(const Side& to, const Side& from, const Box& box) {
  const auto bytesAt = [](const Side& side, Word slice, Word row) {
    return side.region->data.get() + side.offsetOfRow(slice, row);
  };
  const auto move = [&] {
    for (Word slice = 0; slice < box.slices; ++slice) {
      const Word source = from.address + slice * from.slice;
      const Word target = to.address + slice * to.slice;
      if (to.isHere() && from.isHere()) {
        for (Word row = 0; row < box.rows; ++row)
          std::memmove(bytesAt(to, slice, row), bytesAt(from, slice, row), box.bytes);
      } else if (to.isHere()) {
        host_.read(source, bytesAt(to, slice, 0), box.bytes, box.rows, from.pitch, to.pitch);
      } else if (from.isHere()) {
        host_.write(target, bytesAt(from, slice, 0), box.bytes, box.rows, to.pitch, from.pitch);
      } else {
        ptx::Bytes between(box.bytes * box.rows);
        host_.read(source, between.data(), box.bytes, box.rows, from.pitch, box.bytes);
        host_.write(target, between.data(), box.bytes, box.rows, to.pitch, box.bytes);
      }
    }
  };
  const auto endOf = [&](const Side& side) { return side.address + (side.isHere() ? 0 : box.spanAt(side)); };
  guard_.lifted(to.address, endOf(to), [&] { guard_.lifted(from.address, endOf(from), move); });
}

void Server::fill() {
  const Side to = sideAt(0);
  const Box box{argument(3), argument(4), argument(5)};
  if (box.bytes == 0 || box.rows == 0 || box.slices == 0) return;
  checkExtent(to, box);
  if (!to.region) {
    refuseCopy("A fill is given host memory"_t, "Use memset for that."_t, runtime::kInvalidValue);
  }
  if (box.rows > 1 && to.pitch < box.bytes) {
    refuseCopy("A copy's rows are longer than their pitch"_t,
               "A row has {0} bytes, and the pitch is {1}."_t(box.bytes, to.pitch), runtime::kInvalidValue);
  }
  streams_.submit(argument(7));
  LiveRegion& region = *to.region;
  const auto bytes = static_cast<Count>(box.bytes);
  journal_.add({Step::Kind::fill, place(), region.name, static_cast<Count>(box.bytes * box.rows * box.slices)}, site());
  box.forEachRow([&](Word slice, Word row) {
    const Count at = to.offsetOfRow(slice, row);
    std::memset(region.data.get() + at, static_cast<int>(argument(6)), bytes);
    if (region.written) region.written->add(at, bytes);
    if (region.produced) region.isVariable ? region.produced->add(at, bytes) : region.produced->remove(at, bytes);
    if (to.isHere()) return;
    const Word address = region.address + at;
    guard_.lifted(address, address + bytes, [&] { host_.write(address, region.data.get() + at, bytes); });
  });
  region.unchangedCopy.reset();
  region.lastWriter.reset();
  noteFill(to, box);
}

void Server::noteFill(const Side& to, const Box& box) {
  const auto bytes = static_cast<Count>(box.spanAt(to));
  if (to.offset() == 0 && !to.region->isPitched() && bytes < to.region->size) {
    to.region->partFill = {place(), bytes};
  } else {
    to.region->partFill.reset();
  }
}

}  // namespace gridlens
