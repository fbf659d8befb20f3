#pragma once

// Writes a Program out as PTX that checks every access before it is made, records those to buffers, and can always be
// stopped. The fixed parts are in assets/ptx. It has two entries: "instrumented" and "sortRecords".

#include "app/ptx/setup.h"

namespace gridlens::ptx {

enum class Halt : std::uint32_t { no, forSteps, forTime, quietly };

// In device memory, where the threads and the host both write it.
struct Control {
  Halt halt = Halt::no;
  std::uint32_t prints = 0;
  alignas(128) std::uint32_t records = 0;  // goes on counting when the log is full
  alignas(128) std::uint32_t blocksStarted = 0;
  FaultSites faults;
};

struct DeviceBuffer {
  const void* start;
  Word bytes;
};

// Where a record of the log belongs.
struct RecordOwner {
  std::uint32_t thread;
  std::uint32_t position;
};

// `capability` is 90 for compute capability 9.0; it must be 70 or more.
std::string instrument(const Program& program, std::size_t buffers, int capability);

}  // namespace gridlens::ptx
