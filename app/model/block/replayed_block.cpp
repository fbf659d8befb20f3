#include "app/model/block/replayed_block.h"

#include <fmt/format.h>

#include "app/model/code/debug_info.h"
#include "app/model/kernel/launch.h"

namespace gridlens {
namespace {

const SharedDeclaration* declarationOf(const KernelProgram& program, const ptx::SharedArray& array) {
  if (!program.debug) return nullptr;
  const auto found = std::ranges::find_if(program.debug->shared, [&](const SharedDeclaration& declared) {
    return stablePart(declared.symbol) == stablePart(array.symbol);
  });
  return found == program.debug->shared.end() ? nullptr : &*found;
}

// PTX may move a float as plain bits, so a buffer with elements of that size has the last word.
DataType typeOfAccess(const ptx::Type& type, const Trace& trace) {
  Component number{type.kind == ptx::Type::ieee ? NumberKind::floating : NumberKind::signedInteger, type.bits / 8};
  const auto alike = std::ranges::find_if(trace.buffers, [&](const Buffer& buffer) {
    return buffer.type.bytes == number.bytes && buffer.type.components.size() == 1;
  });
  if (number.isInteger() && alike != trace.buffers.end()) number = alike->type.components.front();
  return {{}, number.bytes, {number}};
}

void giveType(BlockArray& array, DataType type, Count bytes) {
  array.type = std::move(type);
  array.count = bytes / array.type.bytes;
  array.shape = {array.count};
}

}  // namespace

std::string BlockArray::declaration() const {
  std::string text = name;
  for (const Count length : shape) text += fmt::format("[{}]", length);
  return text;
}

std::string BlockArray::elementName(Count element) const {
  std::string indices;
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    indices.insert(0, fmt::format("[{}]", axis == 0 ? element : element % shape[axis]));
    if (axis > 0) element /= shape[axis];
  }
  return name + indices;
}

std::vector<BlockArray> sharedArraysOf(const Trace& trace) {
  std::vector<BlockArray> arrays;
  for (const ptx::SharedArray& linked : trace.kernel->observed->sharedArrays) {
    const Count bytes = linked.isDynamic() ? trace.sharedBytes : linked.bounds.end - linked.bounds.first;
    BlockArray& array = arrays.emplace_back(BlockArray{.name = linked.name, .firstByte = linked.bounds.first});
    const SharedDeclaration* declared = declarationOf(*trace.kernel->program, linked);
    giveType(array, declared ? declared->type : typeOfAccess({ptx::Type::integer, 32}, trace), bytes);
    if (!declared) continue;
    array.name = declared->name;
    array.shape = declared->shape;
    Count rowLength = 1;
    for (std::size_t axis = 1; axis < array.shape.size(); ++axis) rowLength *= array.shape[axis];
    if (!array.shape.empty()) array.shape.front() = ceilDivide(array.count, rowLength);
  }
  return arrays;
}

void ElementUse::Threads::add(int thread) {
  several |= first >= 0 && first != thread;
  if (first < 0) first = thread;
}

bool ElementUse::Threads::differFrom(const Threads& others) const {
  return *this && others && (several || others.several || first != others.first);
}

ReplayedBlock::ReplayedBlock(const Trace& trace, ptx::BlockHistory recorded)
    : history(std::move(recorded)), arrays(sharedArraysOf(trace)) {
  adoptAccessTypes(trace);
  std::set<int> touched;
  for (const ptx::Request& request : history.requests) touched.insert(request.allocation);
  for (const int allocation : touched) {
    if (allocation < 0 || allocation >= std::ssize(trace.buffers)) continue;
    const Buffer& buffer = trace.buffers[allocation];
    arrays.push_back({buffer.name, buffer.type, {buffer.count()}, allocation, 0, buffer.count()});
  }
  for (const ptx::Request& request : history.requests) {
    const int array = arrayAt(request.allocation, request.offset(std::countr_zero(request.lanes)));
    if (array < 0) continue;
    arrays[array].isRead |= request.instruction->op == ptx::Op::load;
    arrays[array].isWritten |= request.writes();
  }
}

// An array of unknown type, or an extern one of bytes that the kernel casts, is taken to hold what is put there.
void ReplayedBlock::adoptAccessTypes(const Trace& trace) {
  for (BlockArray& array : arrays) {
    const bool isRaw = array.type.bytes == 1 && array.firstByte >= history.setup->program.staticSharedBytes;
    if (!array.type.name.empty() && !isRaw) continue;
    const auto first = std::ranges::find_if(history.requests, [&](const ptx::Request& request) {
      return arrayAt(request.allocation, request.offset(std::countr_zero(request.lanes))) == &array - arrays.data();
    });
    if (first == history.requests.end() || (isRaw && first->instruction->mode.type.bits == 8)) continue;
    giveType(array, typeOfAccess(first->instruction->mode.type, trace), array.count * array.type.bytes);
  }
}

int ReplayedBlock::arrayAt(int allocation, Count offset) const {
  const auto found = std::ranges::find_if(arrays, [&](const BlockArray& array) {
    return array.allocation == allocation && offset >= array.firstByte && offset < array.offsetOf(array.count);
  });
  return found == arrays.end() ? -1 : static_cast<int>(found - arrays.begin());
}

const std::vector<ArrayUse>& ReplayedBlock::useIn(Count phase) const {
  const auto [known, isNew] = uses_.try_emplace(phase, arrays.size());
  std::vector<ArrayUse>& uses = known->second;
  if (!isNew) return uses;
  for (const ptx::Request& request : history.requestsOf(phase)) {
    ptx::forEachLane(request.lanes, [&](int lane) {
      const int thread = static_cast<int>(request.warp) * ptx::kLanes + lane;
      forEachElement(request, lane, [&](int array, Count element) {
        ElementUse& use = uses[array][element];
        if (request.reads()) use.readers.add(thread);
        if (request.writes()) use.writers.add(thread);
      });
    });
  }
  return uses;
}

const std::vector<Count>& ReplayedBlock::footprint(int array) const {
  const auto [known, isNew] = footprints_.try_emplace(array);
  std::vector<Count>& elements = known->second;
  if (!isNew) return elements;
  std::vector<bool> isListed(arrays[array].count);
  for (const ptx::Request& request : history.requests) {
    ptx::forEachLane(request.allocation == arrays[array].allocation ? request.lanes : 0, [&](int lane) {
      forEachElement(request, lane, [&](int /*array*/, Count element) {
        if (!isListed[element]) elements.push_back(element);
        isListed[element] = true;
      });
    });
  }
  return elements;
}

BarrierWork ReplayedBlock::barrierAfter(Count phase) const {
  BarrierWork work;
  for (std::size_t array = 0; array < arrays.size(); ++array) {
    const ArrayUse& before = useIn(phase)[array];
    for (const auto& [element, after] : useIn(phase + 1)[array]) {
      const auto found = before.find(element);
      if (found == before.end()) continue;
      work.writtenThenRead += found->second.writers.differFrom(after.readers);
      work.readThenWritten += found->second.readers.differFrom(after.writers);
      work.writtenTwice += found->second.writers.differFrom(after.writers);
    }
  }
  return work;
}

const std::uint8_t* ReplayedBlock::sharedValue(const BlockArray& array, Count element, Count phase) const {
  const ptx::Phase& at = history.phases[phase];
  const Count offset = array.offsetOf(element);
  return offset + array.type.bytes <= std::ssize(at.shared) && at.isWritten[offset] ? &at.shared[offset] : nullptr;
}

}  // namespace gridlens
