// The host's start and end, and the device as a whole.

#include <fmt/format.h>

#include "app/base/text.h"
#include "app/device/commands.h"
#include "app/device/modules.h"

namespace gridlens {
namespace {

std::optional<Finding> wrongPointer(DeviceState& device, Word address) {
  const FileLine place = device.place();
  const Heap::Freed* freed = device.heap.findFreed(address);
  const LiveRegion* region = device.heap.findNear(address);
  Finding finding{FindingCode::invalidPointer};
  if (freed && !device.heap.find(address)) {
    finding.what = "The host uses a freed pointer"_t;
    finding.where =
        "At {0} it uses {1}, which was freed at {2}."_t(place.text(), freed->region.title(), freed->place.text());
    finding.addPlaces({place, freed->place});
  } else if (region && !region->hostMayUse()) {
    finding.what = "The host uses a device pointer"_t;
    finding.where = "At {0} it uses {1}, which is in device memory."_t(place.text(), region->title());
    finding.why = address < region->address && region->address - address <= 16
                      ? "What comes from cudaMalloc is freed with cudaFree."_t  // free() looks just before its block
                      : "Copy the data with cudaMemcpy, or allocate it with cudaMallocManaged."_t;
    finding.addPlaces({place, region->place});
  } else if (region && !region->holds(address)) {
    finding.code = FindingCode::hostCrash;
    finding.what = "The host code crashes"_t;
    finding.where = "At {0} it reaches outside {1}."_t(place.text(), region->title());
    finding.why = "{0} got {1} bytes at {2}."_t(region->title(), grouped(region->size), region->place.text());
    finding.addPlaces({place, region->place});
  } else {
    return std::nullopt;
  }
  return finding;
}

Finding crashFinding(const runtime::Crash& crash, const FileLine& place) {
  constexpr Word kNearNull = 1 << 16;
  Finding finding{FindingCode::hostCrash, "The host code crashes"_t, "It ends at {0}."_t(place.text())};
  switch (crash.cause) {
    case runtime::Crash::stackOverflow:
      finding.what = "The host's stack overflows"_t;
      finding.why = "Take a large array from malloc or std::vector, and check that recursion ends."_t;
      break;
    case runtime::Crash::division: finding.why = "It divides a whole number by zero."_t; break;
    case runtime::Crash::illegalInstruction:
      finding.why = "It runs an illegal instruction. A function that lacks its return can do that."_t;
      break;
    case runtime::Crash::abort:
      finding.what = "The host code aborts"_t;
      finding.why =
          "An assert failed, an exception was not caught, or the C library found its memory overwritten. The program's own output says which."_t;
      break;
    default:
      finding.why = crash.address < kNearNull ? "It uses a null pointer."_t
                    : crash.address == runtime::kUnknownAddress
                        ? "It uses memory that is not its own."_t
                        : "It uses the address {0}, which is not its own. Check the index and the size of the array."_t(
                              fmt::format("{:#x}", crash.address));
  }
  return finding;
}

}  // namespace

void carryOut(DeviceState& device, const runtime::Connect& command) { device.connection = command; }

void carryOut(DeviceState& device, const runtime::Fail& command) {
  if (command.error == runtime::kNotSupported) {
    throw BadInput("{0}: gridlens cannot run {1}."_t(device.place().text(), device.function()));
  }
  if (command.error == runtime::kInvalidMemcpyDirection) {
    refuseCopy(device, "A copy has the wrong direction"_t, {}, command.error);
  }
  throw CallFailed(command.error);
}

void carryOut(DeviceState& device, const runtime::RandomFailure& command) {
  constexpr int kFirst = 101, kLengthNotMultiple = 105;
  constexpr std::array kNames{"NOT_INITIALIZED", "ALLOCATION_FAILED", "TYPE_ERROR", "OUT_OF_RANGE",
                              "LENGTH_NOT_MULTIPLE"};
  const auto number = static_cast<std::size_t>(command.status - kFirst);
  const std::string name = number < kNames.size() ? std::string("CURAND_STATUS_") + kNames[number] : "curandStatus_t";
  device.journal.report(
      {FindingCode::apiError, "{0} fails"_t(device.function()),
       "At {0} it returns {1} ({2})."_t(device.place().text(), name, command.status),
       command.status == kLengthNotMultiple
           ? "The count must be even for normal numbers, and a multiple of the dimensions for quasirandom ones."_t
           : Phrase()},
      {device.place()});
}

void carryOut(DeviceState& /*device*/, const runtime::DoNothing& /*command*/) {}

void carryOut(DeviceState& device, const runtime::HostAccess& command) {
  for (const auto& check : device.checks) check->hostAccessed(command);
}

void carryOut(DeviceState& device, const runtime::Crash& command) {
  const bool hasAddress = command.cause == runtime::Crash::badAddress;
  if (const std::optional<Finding> finding = hasAddress ? wrongPointer(device, command.address) : std::nullopt) {
    device.journal.report(*finding);
  } else if (!device.journal.hasFault()) {
    device.journal.report(crashFinding(command, device.place()), {device.place()});
  } else {
    device.journal.note("The host code then crashed, at {0}."_t(device.place().text()));
  }
  throw CallFailed(runtime::kIllegalAddress, true);
}

runtime::DeviceFacts carryOut(DeviceState& device, const runtime::DescribeDevice& /*command*/) {
  const Multiprocessor& sm = device.options.sm;
  const Count memory = device.options.memoryBytes;
  const auto narrow = [](Count value) { return static_cast<int>(value); };
  return {sm.number() / 10,
          sm.number() % 10,
          narrow(device.multiprocessors()),
          narrow(sm.threads),
          narrow(sm.blocks),
          narrow(sm.registers),
          narrow(sm.registersPerBlock()),
          narrow(sm.sharedBytes),
          narrow(sm.sharedBytesPerBlock()),
          narrow(sm.reservedSharedBytes),
          static_cast<Word>(memory),
          static_cast<Word>(std::max<Count>(0, memory - device.heap.usedBytes()))};
}

void carryOut(DeviceState& device, const runtime::SetLimits& command) {
  carryOut(device, runtime::WaitForDevice());
  // Once a kernel has had the heap, its size is fixed.
  const ptx::KernelHeap& heap = device.kernelHeap;
  if (heap.address != 0 && command.heapBytes > heap.bytes) throw CallFailed(runtime::kInvalidValue);
  device.limits = command;
}

void carryOut(DeviceState& device, const runtime::Reset& /*command*/) {
  for (UnseenLaunch& launch : device.unseen) launch.error = runtime::kSuccess;
  device.sticky = runtime::kSuccess;
  carryOut(device, runtime::WaitForDevice());
  for (auto next = device.heap.regions().begin(); next != device.heap.regions().end();) {
    LiveRegion& region = next++->second;
    if (!region.isVariable) releaseRegion(device, region);
  }
  for (const auto& [handle, module] : device.modules) initialiseVariables(device, module);
  for (auto& [handle, kernel] : device.kernels)
    kernel->mostDynamicShared = kSharedBytesWithoutOptIn - kernel->signature->sharedBytes;
  device.streams.reset();
  device.textures.clear();
  device.limits = {};
  device.kernelHeap = {};
}

}  // namespace gridlens
