#pragma once

#include "app/ptx/events.h"

namespace gridlens::ptx {

// By how often its lanes write to global memory: never, equally often, or not.
enum class WarpKind : std::uint8_t { idle, uniform, divergent };

constexpr WarpKind warpKindOf(std::int64_t fewestWrites, std::int64_t mostWrites) {
  if (mostWrites == 0) return WarpKind::idle;
  return fewestWrites == mostWrites ? WarpKind::uniform : WarpKind::divergent;
}

struct RequestCounts {
  std::int64_t requests = 0;
  std::int64_t sectors = 0;
  std::int64_t bytesUsed = 0;

  void add(const AddressPattern& pattern, std::int64_t base) { merge({1, pattern.sectors(base), pattern.bytesUsed()}); }
  void add(const AccessEvent& event) {
    merge({event.warps, event.sectors(), std::int64_t{event.warps} * event.pattern.bytesUsed()});
  }
  void merge(const RequestCounts& other) {
    requests += other.requests;
    sectors += other.sectors;
    bytesUsed += other.bytesUsed;
  }
};

// What the warps ask of global memory. An atomic counts as a store.
struct Requests {
  explicit Requests(std::int64_t warps) : kinds(warps) {}
  std::unique_ptr<Observer> observer();

  std::vector<WarpKind> kinds;  // block after block
  RequestCounts loads;
  RequestCounts stores;
};

}  // namespace gridlens::ptx
