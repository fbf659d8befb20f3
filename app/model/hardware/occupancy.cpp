#include "app/model/hardware/occupancy.h"

#include <algorithm>

#include "app/base/text.h"

namespace gridlens {
namespace {

// Each of an SM's four schedulers has a quarter of the registers, and hands them to whole warps in units of 256.
constexpr Count kSchedulers = 4;
constexpr Count kRegisterUnit = 256;

Count roundUp(Count amount, Count unit) { return ceilDivide(amount, unit) * unit; }

Count howManyFit(Count room, Count each) { return room == kUnlimited || each == 0 ? kUnlimited : room / each; }

Count blocksByRegisters(const Multiprocessor& sm, Count threads, Count perThread) {
  if (sm.madeUp() || perThread == 0) return howManyFit(sm.registers, threads * perThread);
  const Count warps = ceilDivide(threads, kWarpSize);
  const Count perWarp = roundUp(perThread * kWarpSize, kRegisterUnit);
  if (roundUp(warps, kSchedulers) * perWarp > sm.registersPerBlock()) return 0;
  // The P100 has two, but launches only what the other Pascals can.
  const Count schedulers = sm.number() == 60 ? 2 : kSchedulers;
  return sm.registers / schedulers / perWarp * schedulers / warps;
}

Count blocksByShared(const Multiprocessor& sm, Count bytes) {
  if (!sm.madeUp() && bytes > sm.sharedBytesPerBlock()) return 0;
  return howManyFit(sm.sharedBytes, roundUp(bytes + sm.reservedSharedBytes, sm.sharedUnit));
}

}  // namespace

Occupancy occupancyOf(const Multiprocessor& sm, Count threadsPerBlock, KernelNeeds needs) {
  if (threadsPerBlock > kMostThreadsPerBlock) return {.blocksByResource = {0, sm.blocks, kUnlimited, kUnlimited}};
  const Count slots = sm.madeUp() ? threadsPerBlock : roundUp(threadsPerBlock, kWarpSize);
  Occupancy found;
  found.blocksByResource = {sm.threads / slots, sm.blocks, blocksByRegisters(sm, threadsPerBlock, needs.registers),
                            blocksByShared(sm, needs.sharedBytes)};
  found.blocks = std::ranges::min(found.blocksByResource);
  found.warps = found.blocks * ceilDivide(threadsPerBlock, kWarpSize);
  found.threads = found.blocks * threadsPerBlock;
  found.fraction = static_cast<double>(found.blocks * slots) / static_cast<double>(sm.threads);
  return found;
}

std::optional<Refusal> refusalOf(const Multiprocessor& sm, Count threadsPerBlock, KernelNeeds needs) {
  if (blocksByShared(sm, needs.sharedBytes) == 0) {
    return Refusal{"A block asks for {0} bytes of shared memory, and compute capability {1} allows {2}."_t(
                       grouped(needs.sharedBytes), sm.capability, grouped(sm.sharedBytesPerBlock())),
                   false};
  }
  Count most = kMostThreadsPerBlock;
  while (most > kWarpSize && blocksByRegisters(sm, most, needs.registers) == 0) most -= kWarpSize;
  if (threadsPerBlock <= most) return std::nullopt;
  return Refusal{
      "Each thread needs {0} registers, so compute capability {1} allows blocks of up to {2} threads, not {3}. Use a smaller block, or __launch_bounds__."_t(
          needs.registers, sm.capability, most, threadsPerBlock),
      true};
}

}  // namespace gridlens
