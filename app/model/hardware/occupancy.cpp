#include "app/model/hardware/occupancy.h"

#include <algorithm>

#include "app/model/limits.h"

namespace gridlens {
namespace {

// Each of an SM's four schedulers has a quarter of the registers, and hands them to whole warps in units of 256.
constexpr Count kSchedulers = 4;
constexpr Count kRegisterUnit = 256;

Count roundUp(Count amount, Count unit) { return ceilDivide(amount, unit) * unit; }

Count howManyFit(Count room, Count each) { return room == kUnlimited || each == 0 ? kUnlimited : room / each; }

Count blocksByRegisters(const Multiprocessor& sm, Count threads, Count perThread) {
  if (sm.madeUp() || perThread == 0) return howManyFit(sm.registers, threads * perThread);
  const Count warpsPerScheduler = sm.registers / kSchedulers / roundUp(perThread * kWarpSize, kRegisterUnit);
  return warpsPerScheduler * kSchedulers / ceilDivide(threads, kWarpSize);
}

}  // namespace

Occupancy occupancyOf(const Multiprocessor& sm, Count threadsPerBlock, KernelNeeds needs) {
  if (threadsPerBlock > kMostThreadsPerBlock) return {.blocksByResource = {0, sm.blocks, kUnlimited, kUnlimited}};
  const Count slots = sm.madeUp() ? threadsPerBlock : roundUp(threadsPerBlock, kWarpSize);
  Occupancy found;
  found.blocksByResource = {
      sm.threads / slots, sm.blocks, blocksByRegisters(sm, threadsPerBlock, needs.registers),
      howManyFit(sm.sharedBytes, roundUp(needs.sharedBytes + sm.reservedSharedBytes, sm.sharedUnit))};
  found.blocks = std::ranges::min(found.blocksByResource);
  found.warps = found.blocks * ceilDivide(threadsPerBlock, kWarpSize);
  found.threads = found.blocks * threadsPerBlock;
  found.fraction = static_cast<double>(found.blocks * slots) / static_cast<double>(sm.threads);
  return found;
}

}  // namespace gridlens
