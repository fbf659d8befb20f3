#include "app/model/cost/dram_traffic.h"

#include <numeric>

namespace gridlens {
namespace {

using ptx::SectorMap;
using ptx::Word;

// By part of the grid: the sectors that all parts before it have touched, each part's counted apart.
using SectorsBefore = std::array<double, SectorMap::kParts + 1>;

Word pairsAmong(Word sectors) { return (sectors | sectors >> 1) & 0x5555555555555555U; }
Word linesAmong(Word sectors) { return (pairsAmong(sectors) | pairsAmong(sectors) >> 2) & 0x1111111111111111U; }

template <class Visit>
void forEachPart(Word parts, Visit visit) {
  for (; parts != 0; parts &= parts - 1) visit(std::countr_zero(parts));
}

SectorsBefore sectorsBeforeParts(const ptx::Costs& costs) {
  SectorsBefore sectors{};
  for (const auto& [number, map] : costs.touched) {
    map.forEachGroup([&](const SectorMap::Group& group) {
      forEachPart(group.partsAtProbe, [&](int part) { sectors[part + 1] += SectorMap::kSectorsPerGroup; });
    });
  }
  std::partial_sum(sectors.begin(), sectors.end(), sectors.begin());
  return sectors;
}

// How often the average sector is fetched. Blocks that run at once share a fetch.
double fetchesOfSector(const SectorMap& map, const SectorsBefore& before, double capacity, double partsAtOnce) {
  double probes = 0;
  double fetches = 0;
  map.forEachGroup([&](const SectorMap::Group& group) {
    probes += group.partsAtProbe != 0;
    int last = -1;
    forEachPart(group.partsAtProbe, [&](int part) {
      fetches += last < 0 || (part - last > partsAtOnce && before[part] - before[last] > capacity);
      last = part;
    });
  });
  return probes > 0 ? fetches / probes : 1;
}

// A sector that is written only in part has to be fetched first.
double partlyWritten(const ptx::Costs& costs, int allocation, double writtenSectors) {
  double stored = 0;
  for (const auto& [number, traffic] : costs.global) {
    if (traffic.allocation == allocation && costs.setup->program.code[number].op == ptx::Op::store)
      stored += static_cast<double>(traffic.bytes);
  }
  return stored < 0.9 * writtenSectors * ptx::kSectorBytes ? 1 : 0;
}

}  // namespace

DramUse dramUseOf(const ptx::Costs& costs, const GpuModel& gpu) {
  DramUse use;
  double touched = 0;
  for (const auto& [number, map] : costs.touched) {
    DramTraffic& traffic = use.byAllocation[number];
    map.forEachGroup([&](const SectorMap::Group& group) {
      traffic.touchedSectors += std::popcount(group.read | group.written);
      traffic.readSectors += std::popcount(group.read);
      traffic.writtenSectors += std::popcount(group.written);
      traffic.readPairs += std::popcount(pairsAmong(group.read));
      traffic.writtenPairs += std::popcount(pairsAmong(group.written));
      // The cache makes room for whole lines.
      touched += ptx::kSectorsPerLine * std::popcount(linesAmong(group.read | group.written));
    });
  }
  const double capacity = gpu.l2Megabytes * 1e6 / ptx::kSectorBytes;
  // It fades from three quarters of the cache to five quarters.
  use.warmth = std::clamp(2.5 - 2 * touched / capacity, 0.0, 1.0);
  if (touched <= capacity) return use;

  const SectorsBefore before = sectorsBeforeParts(costs);
  const double threadsAtOnce = gpu.multiprocessors * static_cast<double>(gpu.sm.threads);
  const double partsAtOnce = SectorMap::kParts * threadsAtOnce / static_cast<double>(costs.setup->threads);
  for (auto& [number, traffic] : use.byAllocation) {
    const double filled = (1 - use.warmth) * partlyWritten(costs, number, traffic.writtenSectors);
    const double fetches = fetchesOfSector(costs.touched.at(number), before, capacity, partsAtOnce);
    traffic.readSectors = fetches * std::max(traffic.readSectors, filled * traffic.writtenSectors);
    traffic.readPairs = fetches * std::max(traffic.readPairs, filled * traffic.writtenPairs);
    traffic.writtenSectors *= fetches;
    traffic.writtenPairs *= fetches;
  }
  return use;
}

}  // namespace gridlens
