#pragma once

#include "app/ptx/events.h"

namespace gridlens::ptx {

inline constexpr std::int64_t kLineBytes = 128;
inline constexpr int kSectorsPerLine = kLineBytes / kSectorBytes;

// The sectors of one allocation that a launch has touched. Its pages are made as they are needed.
class SectorMap {
 public:
  // The blocks are cut into this many parts, in their order.
  static constexpr int kParts = 64;
  static constexpr int kSectorsPerGroup = 64;

  struct Group {
    Word read = 0;
    Word written = 0;
    Word partsAtProbe = 0;  // those that have touched one chosen sector of the group
  };

  bool isOpen() const { return !pages_.empty(); }
  void open(std::int64_t bytes) { pages_.resize(bytes / kSectorBytes / kSectorsPerGroup / kGroupsPerPage + 1); }

  void mark(Word offset, Word bytes, bool writes, int part) {
    const Word first = offset / kSectorBytes;
    const Word last = (offset + bytes - 1) / kSectorBytes;
    Word sectors = ~Word{0} << first % kSectorsPerGroup;
    for (Word number = first / kSectorsPerGroup; number < last / kSectorsPerGroup; ++number)
      markGroup(number, std::exchange(sectors, ~Word{0}), writes, part);
    markGroup(last / kSectorsPerGroup, sectors & ~Word{0} >> ~last % kSectorsPerGroup, writes, part);
  }

  void merge(SectorMap&& other);
  void forEachGroup(const std::function<void(const Group&)>& visit) const;

 private:
  static constexpr std::size_t kGroupsPerPage = 64;
  using Page = std::array<Group, kGroupsPerPage>;

  void markGroup(Word number, Word sectors, bool writes, int part) {
    std::unique_ptr<Page>& page = pages_[number / kGroupsPerPage];
    if (!page) [[unlikely]]
      page = std::make_unique<Page>();
    Group& group = (*page)[number % kGroupsPerPage];
    (writes ? group.written : group.read) |= sectors;
    group.partsAtProbe |= (sectors >> (number * kGoldenRatio >> 58) & 1) << part;
  }

  static constexpr Word kGoldenRatio = 0x9E3779B97F4A7C15U;
  std::vector<std::unique_ptr<Page>> pages_;
};

}  // namespace gridlens::ptx
