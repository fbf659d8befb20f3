#pragma once

// The kinds of instruction that the interpreter knows, and what each does.

#include <cstdint>

namespace gridlens::ptx {

enum class Op : std::uint8_t {
  compute,
  pack,
  unpack,
  clock,
  load,
  store,
  atomic,
  loadParameter,  // these three were checked when the program was made
  loadFrame,
  storeFrame,
  fence,
  sleep,
  branch,
  branchByTable,  // an index beyond the table is a trap
  exit,
  fault,
  notice,  // only tells the observers
  print,
  launch,  // of a child, which the observers are told of
  barrier,
  activeMask,
  // These wait for the lanes in sources[3].
  warpBarrier,
  shuffle,
  vote,
  match,
  reduce,
};

struct OpTraits {
  bool calculates = false;     // its results follow from its lane's sources alone
  bool hasAddress = false;     // in memory of any kind
  bool isAccess = false;       // which is checked as it runs, and observed
  bool jumps = false;          // the next instruction does not follow, unless a guard skips it
  bool combinesLanes = false;  // each lane's result depends on the sources of all
};

// A switch, so that the compiler asks for the row of a new one.
constexpr OpTraits traitsOf(Op op) {
  switch (op) {
    case Op::compute:
    case Op::pack:
    case Op::unpack: return {.calculates = true};
    case Op::load:
    case Op::store:
    case Op::atomic: return {.hasAddress = true, .isAccess = true};
    case Op::loadParameter:
    case Op::loadFrame:
    case Op::storeFrame: return {.hasAddress = true};
    case Op::branch:
    case Op::branchByTable:
    case Op::exit: return {.jumps = true};
    case Op::vote:
    case Op::match:
    case Op::reduce: return {.combinesLanes = true};
    case Op::clock:
    case Op::fence:
    case Op::sleep:
    case Op::fault:
    case Op::notice:
    case Op::print:
    case Op::launch:
    case Op::barrier:
    case Op::activeMask:
    case Op::warpBarrier:
    case Op::shuffle: break;
  }
  return {};
}

}  // namespace gridlens::ptx
