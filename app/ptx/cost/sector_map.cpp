#include "app/ptx/cost/sector_map.h"

namespace gridlens::ptx {

void SectorMap::merge(SectorMap&& other) {
  if (!isOpen()) {
    pages_ = std::move(other.pages_);
    return;
  }
  for (std::size_t number = 0; number < other.pages_.size(); ++number) {
    if (!pages_[number]) pages_[number] = std::move(other.pages_[number]);
    for (std::size_t i = 0; other.pages_[number] && i < kGroupsPerPage; ++i) {
      Group& own = (*pages_[number])[i];
      const Group& added = (*other.pages_[number])[i];
      own = {own.read | added.read, own.written | added.written, own.partsAtProbe | added.partsAtProbe};
    }
  }
}

void SectorMap::forEachGroup(const std::function<void(const Group&)>& visit) const {
  for (const std::unique_ptr<Page>& page : pages_) {
    for (std::size_t i = 0; page && i < kGroupsPerPage; ++i) {
      if (((*page)[i].read | (*page)[i].written) != 0) visit((*page)[i]);
    }
  }
}

}  // namespace gridlens::ptx
