#pragma once

// A replayed block in the source's terms: arrays and elements in place of allocations and bytes.

#include <unordered_map>

#include "app/model/trace.h"
#include "app/ptx/block/history.h"

namespace gridlens {

// A __shared__ array, or a buffer that the block touches.
struct BlockArray {
  std::string name;
  DataType type;
  std::vector<Count> shape;  // as declared; a buffer has one length
  int allocation = ptx::kSharedMemory;
  Count firstByte = 0;
  Count count = 0;
  bool isRead = false;
  bool isWritten = false;

  bool isShared() const { return allocation == ptx::kSharedMemory; }
  Count elementAt(Count offset) const { return (offset - firstByte) / type.bytes; }
  Count offsetOf(Count element) const { return firstByte + element * type.bytes; }
  // "tile[32][33]"
  std::string declaration() const;
  // "tile[2][5]"
  std::string elementName(Count element) const;
};

// The kernel's __shared__ arrays as they are declared. Without debug information each is a list of 4-byte words.
std::vector<BlockArray> sharedArraysOf(const Trace& trace);

// Who used an element in one phase. Threads are numbered within the block.
struct ElementUse {
  struct Threads {
    int first = -1;
    bool several = false;

    void add(int thread);
    explicit operator bool() const { return first >= 0; }
    // Whether one of these and one of the others are different threads.
    bool differFrom(const Threads& others) const;
  };

  Threads readers;
  Threads writers;
};
using ArrayUse = std::unordered_map<Count, ElementUse>;

// The elements that one thread uses before a barrier and another after it.
struct BarrierWork {
  Count writtenThenRead = 0;
  Count readThenWritten = 0;
  Count writtenTwice = 0;
};

class ReplayedBlock {
 public:
  ReplayedBlock(const Trace& trace, ptx::BlockHistory recorded);

  Count phases() const { return std::ssize(history.phases); }
  // A position in `arrays`, or -1.
  int arrayAt(int allocation, Count offset) const;
  // Calls visit(array, element) for what a lane of the request touches.
  template <class Visit>
  void forEachElement(const ptx::Request& request, int lane, Visit visit) const {
    const Count offset = request.offset(lane);
    const int array = arrayAt(request.allocation, offset);
    if (array < 0) return;
    const Count last =
        std::min(arrays[array].elementAt(offset + request.instruction->accessBytes() - 1), arrays[array].count - 1);
    for (Count element = arrays[array].elementAt(offset); element <= last; ++element) visit(array, element);
  }

  // By array.
  const std::vector<ArrayUse>& useIn(Count phase) const;
  // The elements of a buffer that the block touches in any phase.
  const std::vector<Count>& footprint(int array) const;
  BarrierWork barrierAfter(Count phase) const;
  // An element of shared memory at the end of a phase; null if nothing has written it.
  const std::uint8_t* sharedValue(const BlockArray& array, Count element, Count phase) const;

  const ptx::BlockHistory history;
  std::vector<BlockArray> arrays;  // the shared ones first

 private:
  void adoptAccessTypes(const Trace& trace);

  mutable std::map<Count, std::vector<ArrayUse>> uses_;
  mutable std::map<int, std::vector<Count>> footprints_;
};

}  // namespace gridlens
