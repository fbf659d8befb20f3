#include "app/device/copy_checks.h"

#include <algorithm>

#include "app/base/text.h"
#include "app/device/commands.h"

namespace gridlens {
namespace {

using runtime::Direction;

constexpr std::array kDirectionNames{"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice", "cudaMemcpyDeviceToHost",
                                     "cudaMemcpyDeviceToDevice"};

bool lacksSizeof(Word size, Word needed) {
  return needed % size == 0 && std::has_single_bit(needed / size) && needed / size <= 16;
}

// These have statuses of their own, and their caller names no direction.
bool isLibraryCall(const DeviceState& device) {
  return device.call.function.starts_with("cublas") || device.call.function.starts_with("curand");
}

// A GPU refuses only to take pageable memory for its own. Otherwise it goes by the pointers, whatever the kind says.
void checkDirection(DeviceState& device, const CopyEnd& to, const CopyEnd& from, Direction direction) {
  const Phrase what = "A copy has the wrong direction"_t;
  if (direction > Direction::inferred) refuseCopy(device, what, {}, runtime::kInvalidMemcpyDirection);
  if (direction == Direction::inferred) return;
  const bool toDevice = direction == Direction::hostToDevice || direction == Direction::deviceToDevice;
  const bool fromDevice = direction == Direction::deviceToHost || direction == Direction::deviceToDevice;
  const bool isRefused = (toDevice && !to.region) || (fromDevice && !from.region);
  if (!isRefused && (toDevice || !to.isDeviceOnly()) && (fromDevice || !from.isDeviceOnly())) return;
  if (isRefused && isLibraryCall(device)) {
    refuseCopy(
        device,
        "{0} is given no device memory for {1}"_t(device.function(), toDevice ? "its destination"_t : "its source"_t),
        "Allocate it with cudaMalloc."_t, runtime::kInvalidValue);
  }
  const auto describe = [](const CopyEnd& side) {
    return side.isDeviceOnly() ? "{0} on the device"_t(side.region->title()) : "host memory"_t;
  };
  const bool isReversed = toDevice != fromDevice && to.isDeviceOnly() == fromDevice && from.isDeviceOnly() == toDevice;
  const Phrase why = "It says {0}, but its destination is {1} and its source is {2}."_t(
                         kDirectionNames.at(static_cast<std::size_t>(direction)), describe(to), describe(from))
                         .then(isReversed ? "The destination comes first."_t : Phrase());
  if (isRefused) refuseCopy(device, what, why, runtime::kInvalidValue);
  Finding finding{FindingCode::invalidCopy, what,
                  "At {0}, {1} goes by its pointers, and returns no error."_t(device.place().text(), device.function()),
                  why};
  if (!isReversed) finding.severity = Severity::warning;
  device.journal.report(finding, {device.place()});
}

void checkExtent(DeviceState& device, const CopyEnd& side, const runtime::Box& box) {
  const Phrase what = "A copy or fill passes the end of a buffer"_t;
  const Word span = side.spanOf(box);
  if (side.region) {
    const Region& region = *side.region;
    if (region.address == device.kernelHeap.address) {
      refuseCopy(device, "A copy or fill is given memory from a kernel's malloc or new"_t,
                 "Only kernels can use that."_t, runtime::kInvalidValue);
    }
    if (span <= static_cast<Word>(region.size - side.offset())) return;
    const bool isElements = side.offset() == 0 && !region.isVariable && lacksSizeof(region.size, span);
    refuseCopy(device, what,
               "It needs {0} bytes, but {1} has {2}."_t(grouped(static_cast<Count>(span) + side.offset()),
                                                        region.title(), grouped(region.size))
                   .then(isElements ? "Is a sizeof missing at {0}?"_t(region.place.text()) : Phrase()),
               runtime::kInvalidValue, isElements ? region.place : FileLine());
  }
  const Phrase invalid = "A copy or fill is given a pointer to nothing"_t;
  if (side.address == 0) refuseCopy(device, invalid, "The pointer is null."_t, runtime::kInvalidValue);
  if (const Heap::Freed* freed = device.heap.findFreed(side.address)) {
    refuseCopy(device, invalid, "{0} was freed at {1}."_t(freed->region.title(), freed->place.text()),
               runtime::kInvalidValue);
  }
  if (device.heap.isOurs(side.address))
    refuseCopy(device, what, "It starts outside any allocation."_t, runtime::kInvalidValue);
}

// A GPU's runtime cannot know, so the copy goes ahead.
void checkHostExtent(DeviceState& device, const CopyEnd& side, const runtime::Box& box) {
  const Word span = side.spanOf(box);
  if (side.objectBytes == 0 || side.objectBytes >= span || side.region) return;
  const Phrase why = std::cmp_equal(side.objectBytes, device.options.pointerBytes)
                         ? "Is it given the address of a pointer? Pass the pointer itself, without the &."_t
                     : lacksSizeof(side.objectBytes, span) && span / side.objectBytes > 2
                         ? "Is a sizeof missing where it is allocated?"_t
                         : "Make the host's array larger, or copy less."_t;
  device.journal.report({FindingCode::invalidCopy, "A copy or fill passes the end of a buffer"_t,
                         "At {0}, {1} needs {2} bytes, but the host's buffer has {3}."_t(
                             device.place().text(), device.function(), grouped(static_cast<Count>(span)),
                             grouped(static_cast<Count>(side.objectBytes))),
                         why},
                        {device.place()});
}

void checkPitch(DeviceState& device, Word pitch, const runtime::Box& box, runtime::CudaError error) {
  if (box.rows == 1 || pitch >= box.bytes) return;
  refuseCopy(device, "A copy's rows are longer than their pitch"_t,
             "A row has {0} bytes, and the pitch is {1}."_t(box.bytes, pitch), error);
}

void checkSlices(DeviceState& device, const CopyEnd& side, const runtime::Box& box) {
  if (box.slices == 1 || side.slice >= side.spanOf({box.bytes, box.rows})) return;
  refuseCopy(device, "The slices of a copy or fill overlap"_t,
             "The extent's height must not be more than the pitched pointer's ysize."_t, runtime::kInvalidValue);
}

}  // namespace

Word CopyEnd::spanOf(const runtime::Box& box) const {
  const double span = static_cast<double>(box.slices - 1) * static_cast<double>(slice) +
                      static_cast<double>(box.rows - 1) * static_cast<double>(pitch) + static_cast<double>(box.bytes);
  return static_cast<Word>(std::min(span, 0x1p62));
}

void refuseCopy(DeviceState& device, const Phrase& what, const Phrase& why, runtime::CudaError error,
                const FileLine& cause) {
  device.journal.report({FindingCode::invalidCopy, what,
                         "At {0}, {1} does nothing and returns {2}."_t(
                             device.place().text(), device.function(),
                             isLibraryCall(device) ? "an error"_t : Phrase(runtime::wordsFor(error).name)),
                         why},
                        {device.place(), cause});
  throw CallFailed(error, true);
}

void checkCopy(DeviceState& device, const CopyEnd& to, const CopyEnd& from, const runtime::Copy& command) {
  checkPitch(device, std::min(to.pitch, from.pitch), command.box, runtime::kInvalidPitchValue);
  for (const CopyEnd& side : {to, from}) {
    if (!side.region) checkExtent(device, side, command.box);
  }
  checkDirection(device, to, from, command.direction);
  for (const CopyEnd& side : {to, from}) checkExtent(device, side, command.box);
  for (const CopyEnd& side : {to, from}) checkSlices(device, side, command.box);
  for (const CopyEnd& side : {to, from}) checkHostExtent(device, side, command.box);
}

void checkFill(DeviceState& device, const CopyEnd& to, const runtime::Box& box) {
  checkExtent(device, to, box);
  if (!to.region) refuseCopy(device, "A fill is given host memory"_t, "Use memset for that."_t, runtime::kInvalidValue);
  checkPitch(device, to.pitch, box, runtime::kInvalidValue);
  checkSlices(device, to, box);
}

}  // namespace gridlens
