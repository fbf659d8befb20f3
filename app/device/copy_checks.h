#pragma once

// Whether a copy or a fill can be made. One that CUDA refuses is reported, and throws CallFailed.

#include "app/device/state.h"

namespace gridlens {

// One side of a copy or a fill.
struct CopyEnd : runtime::Side {
  LiveRegion* region;

  Count offset() const { return static_cast<Count>(address - region->address); }
  Count offsetOfRow(Word number, Word row) const { return offset() + static_cast<Count>(number * slice + row * pitch); }
  // From the box's first byte to its last.
  Word spanOf(const runtime::Box& box) const;
  bool isDeviceOnly() const { return region && !region->hostMayUse(); }
  // Whether the device has its bytes.
  bool isHere() const { return region && region->kind != MemoryKind::registered; }
};

void checkCopy(DeviceState& device, const CopyEnd& to, const CopyEnd& from, const runtime::Copy& command);
void checkFill(DeviceState& device, const CopyEnd& to, const runtime::Box& box);

}  // namespace gridlens
