#pragma once

// The members of a ProgramRun's parts. What they share by pointer is left to RunPacker.

#include "app/device/launch_input.h"
#include "app/program/parcel/fields.h"

namespace gridlens::parcel {

GRIDLENS_FIELDS(Finding, code, what, where, why, blames, firstPixel, firstRecord, severity, places, mainFile, launch,
                lineNotes);
GRIDLENS_FIELDS(ProgramLaunch, file, entry);
GRIDLENS_FIELDS(WarpCounts, total, uniform, divergent, idle);
GRIDLENS_FIELDS(RequestCounts, requests, sectors, bytesUsed);
GRIDLENS_FIELDS(WarpAnalysis, warps, kinds, stores, loads);
GRIDLENS_FIELDS(WarpCosts, loadRequests, loadPasses, storeRequests, storePasses, branches, divergentBranches);
GRIDLENS_FIELDS(GpuRoofs, name, title, source, floatGigaflops, doubleGigaflops, tensorGigaflops,
                dramGigabytesPerSecond);
GRIDLENS_FIELDS(CostCounts, flops, doubleFlops, tensorFlops, dramBytes, l2Bytes, instructions, activeLanes,
                globalRequests, globalSectors, sharedRequests, sharedPasses, atomicRequests, barriers,
                divergentBranches, blocks, warpsPerSm);
GRIDLENS_FIELDS(LineShare, place, share, mostly);
GRIDLENS_FIELDS(LaunchCost, gpu, counts, estimateMs, measuredMs, bottleneck, milliseconds, waves, busyMs, lines);
GRIDLENS_FIELDS(TimeSpan, kind, lane, name, place, step, isPageable, queued, start, end, after);
GRIDLENS_FIELDS(BufferShape, width, height, depth, pitch, channels);
GRIDLENS_FIELDS(Component, kind, bytes, offset);
GRIDLENS_FIELDS(DataType, name, bytes, components);
GRIDLENS_FIELDS(Multiprocessor, capability, name, threads, blocks, registers, sharedBytes, reservedSharedBytes,
                sharedUnit);
GRIDLENS_FIELDS(ptx::KernelHeap, address, bytes);
GRIDLENS_FIELDS(ptx::Resident, variables, textures, gridWorkspace, stackBytes, heap);

// Its format has bit fields, to which nothing can refer.
template <>
struct Fields<ptx::Texture> {
  using Raw = std::array<std::uint8_t, sizeof(ptx::Texture)>;
  static auto of(ptx::Texture& texture) { return std::tie(reinterpret_cast<Raw&>(texture)); }
  static auto of(const ptx::Texture& texture) { return std::tie(reinterpret_cast<const Raw&>(texture)); }
};

template <>
struct Fields<Step> {
  static auto of(auto& step) {
    auto& [kind, place, name, bytes, times, launch, scene, figures, costs, cost, input] = step;
    return std::tie(kind, place, name, bytes, times, launch, scene, figures, costs, cost);
  }
};

template <>
struct Fields<Region> {
  static auto of(auto& region) {
    return std::tie(region.address, region.size, region.kind, region.name, region.place, region.rows, region.type,
                    region.isVariable);
  }
};

template <>
struct Fields<LaunchInput> {
  static auto of(auto& input) {
    auto& [kernel, launch, regions, output, followsAll] = input;
    return std::tie(kernel.sm, kernel.filledConstants, launch.entry, launch.grid, launch.block,
                    launch.dynamicSharedBytes, launch.parameters, launch.limits.steps, launch.limits.printedBytes,
                    launch.constants, launch.resident, launch.keepsInput, output, followsAll);
  }
};

// The rest is read from the PTX again.
template <>
struct Fields<KernelProgram> {
  static auto of(auto& program) {
    return std::tie(program.sources, program.hasTypes, program.options, program.capability, program.notes, program.ptx);
  }
};

template <>
struct Fields<Signature> {
  static auto of(auto& kernel) { return std::tie(kernel.name, kernel.place, kernel.registers, kernel.sharedBytes); }
};

// What is small enough to travel whole each time.
template <>
struct Fields<ProgramRun> {
  static auto of(auto& run) {
    auto& [timeline, streams, findings, hints, notes, output, progress, exitCode] = run;
    return std::tie(streams.gpuTitle, streams.gpuSource, streams.isCut, findings, hints, notes, progress, exitCode);
  }
};

}  // namespace gridlens::parcel
