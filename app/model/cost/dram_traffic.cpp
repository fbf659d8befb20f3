#include "app/model/cost/dram_traffic.h"

#include <numeric>

namespace gridlens {
namespace {

using ptx::SectorMap;
using ptx::Word;

constexpr Word kFirstOfPairs = 0x5555555555555555U;
constexpr Word kFirstOfLines = 0x1111111111111111U;

// By part of the grid: the sectors that all parts before it have touched, each part's counted apart.
using SectorsBefore = std::array<double, SectorMap::kParts + 1>;

// Most groups are used in full or not at all, and the usual build has no instruction for this.
int bitsIn(Word bits) {
  switch (bits) {
    case 0: return 0;
    case kFirstOfLines: return 16;
    case kFirstOfPairs: return 32;
    case ~Word{0}: return 64;
    default: return std::popcount(bits);
  }
}

Word pairsAmong(Word sectors) { return (sectors | sectors >> 1) & kFirstOfPairs; }
Word linesAmong(Word sectors) { return (pairsAmong(sectors) | pairsAmong(sectors) >> 2) & kFirstOfLines; }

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
  bool isReused = false;  // by another part of the grid
  for (const auto& [number, map] : costs.touched) {
    DramTraffic& traffic = use.byAllocation[number];
    map.forEachGroup([&](const SectorMap::Group& group) {
      traffic.touchedSectors += bitsIn(group.read | group.written);
      traffic.readSectors += bitsIn(group.read);
      traffic.writtenSectors += bitsIn(group.written);
      traffic.readPairs += bitsIn(pairsAmong(group.read));
      traffic.writtenPairs += bitsIn(pairsAmong(group.written));
      isReused |= (group.partsAtProbe & (group.partsAtProbe - 1)) != 0;
      // The cache makes room for whole lines.
      touched += ptx::kSectorsPerLine * bitsIn(linesAmong(group.read | group.written));
    });
  }
  const double capacity = gpu.l2Megabytes * 1e6 / ptx::kSectorBytes;
  // It fades from three quarters of the cache to five quarters.
  use.warmth = std::clamp(2.5 - 2 * touched / capacity, 0.0, 1.0);
  if (touched <= capacity) return use;

  const SectorsBefore before = isReused ? sectorsBeforeParts(costs) : SectorsBefore();
  const double threadsAtOnce = gpu.multiprocessors * static_cast<double>(gpu.sm.threads);
  const double partsAtOnce = SectorMap::kParts * threadsAtOnce / static_cast<double>(costs.setup->threads);
  for (auto& [number, traffic] : use.byAllocation) {
    const double filled = (1 - use.warmth) * partlyWritten(costs, number, traffic.writtenSectors);
    const double fetches = isReused ? fetchesOfSector(costs.touched.at(number), before, capacity, partsAtOnce) : 1;
    traffic.readSectors = fetches * std::max(traffic.readSectors, filled * traffic.writtenSectors);
    traffic.readPairs = fetches * std::max(traffic.readPairs, filled * traffic.writtenPairs);
    traffic.writtenSectors *= fetches;
    traffic.writtenPairs *= fetches;
  }
  return use;
}

}  // namespace gridlens
