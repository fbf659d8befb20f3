#pragma once

// Most accesses cover a rectangle of a matrix, and the next one of the same instruction lies beside it. To join them
// costs far less than to mark each row.

#include <optional>

#include "app/ptx/events.h"

namespace gridlens::ptx {

// Rows of bytes in one allocation. It may hold gaps that are too small to skip a sector.
struct Patch {
  std::int64_t start = 0;
  std::int64_t width = 0;
  std::int64_t rows = 0;
  std::int64_t pitch = 0;  // 0 with one row

  // Of all the event's warps, if they make one.
  static std::optional<Patch> of(const AccessEvent& event) {
    const AddressPattern& pattern = event.pattern;
    if (!pattern.runPitch() || event.performed != pattern.lanes()) return std::nullopt;
    const AddressPattern::Run& run = pattern.runs().front();
    Patch patch{event.offset(run.lane), std::int64_t{pattern.bytes()} * (run.sameAddress ? 1 : run.count), 1};
    if (!patch.repeat(std::ssize(pattern.runs()), *pattern.runPitch()) || !patch.repeat(event.warps, event.stride))
      return std::nullopt;
    return patch;
  }

  // Grows by the other, if both together make a patch.
  bool join(const Patch& other) {
    const std::int64_t shift = other.start - start;
    if (other.pitch != pitch) return false;
    if (other.rows == rows && shift <= width && -shift <= other.width) {
      width = std::max(width, shift + other.width) - std::min<std::int64_t>(shift, 0);
      start = std::min(start, other.start);
      return true;
    }
    if (other.width != width || pitch == 0 || shift < 0 || shift > rows * pitch || shift % pitch != 0) return false;
    rows = std::max(rows, shift / pitch + other.rows);
    return true;
  }

 private:
  bool repeat(std::int64_t times, std::int64_t step) {
    if (times == 1 || step == 0) return true;
    if (step > 0 && step < width + kSectorBytes) {
      width += (times - 1) * step;
      return true;
    }
    if (step < 0 || (rows > 1 && step != rows * pitch)) return false;
    if (rows == 1) pitch = step;
    rows *= times;
    return true;
  }
};

}  // namespace gridlens::ptx
