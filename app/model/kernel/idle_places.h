#pragma once

#include "app/model/trace.h"

namespace gridlens {

// Where the idle threads of a user's kernel would be. The kernel's x and y are not known, but the places of its active
// threads often move by one fixed step with each of threadIdx and blockIdx, and those steps lead on to the idle ones.
class IdlePlaces {
 public:
  // Nothing unless the active threads follow such steps, and no idle one would stand where another thread works.
  static std::optional<IdlePlaces> of(const Trace& trace);

  // The largest x, y and z that an idle thread has.
  Triple<Count> reach() const { return reach_; }
  // An idle thread at its first place. Nothing if it lies along an axis on which no two active threads lie.
  std::optional<Record> recordOf(const Trace& trace, Count thread) const;
  // Whether threads that only help their block, by loading a tile say, stand past the data's edge like idle ones.
  bool placesHelpers() const { return placesHelpers_; }
  // Calls visit(thread, record) for each place of each idle thread, and of each such helper.
  void forEach(const Trace& trace, const std::function<void(Count, const Record&)>& visit) const;

 private:
  using Position = std::array<Count, 3>;
  using Indices = std::array<Count, 6>;  // threadIdx, then blockIdx

  static Indices indicesOf(const Trace& trace, Count thread);
  Position positionOf(const Trace& trace, Count element) const;
  std::optional<Position> predict(const Trace& trace, Count thread) const;
  std::optional<Record> recordAt(const Trace& trace, Count thread, Position position) const;
  void fit(const Trace& trace, Count base, const std::vector<Count>& elements);
  bool holdsForActiveThreads(const Trace& trace) const;
  bool leavesOthersAlone(const Trace& trace);
  bool isPastEdge(const Trace& trace, Count thread) const;

  bool byElement_ = false;  // a position is an element's number, which runs on from row to row, and not x, y and z
  bool placesHelpers_ = false;
  Indices base_{};
  Position origin_{};  // of that thread
  std::array<std::optional<Position>, 6> steps_;
  std::vector<Position> footprint_;  // a thread's elements, from its first
  Triple<Count> reach_{0, 0, 0};
};

}  // namespace gridlens
