#pragma once

#include <set>

#include "app/view/launch_result.h"

namespace gridlens {

// How much of a launch a view shows around a place.
enum class Span : std::uint8_t { automatic, row, block, warp };

// What the user points at. It names a place, so it outlives any one launch.
struct Target {
  enum class Kind : std::uint8_t { cell, element, thread };

  Kind kind = Kind::cell;
  Point at;                     // x alone for an element or a thread id
  Count which = 0;              // of the place's several threads, or of a thread's several writes
  Span span = Span::automatic;  // where the user has named a row, a block or a warp

  static Target cell(Point at) { return {Kind::cell, at}; }
  static Target element(Count index) { return {Kind::element, {index, 0}}; }
  static Target thread(Count id) { return {Kind::thread, {id, 0}}; }
  static Target record(const Trace& trace, Count number);

  friend bool operator==(const Target&, const Target&) = default;
};

// Reads "5,4" or "5,4,2" (a pixel), "41" or "index 41", "id 57", "block 1,2 thread 1,0", "block 1,2", "block 1,2 warp
// 0" or "row 1". Throws BadInput.
Target parseTarget(std::string_view text, const LaunchResult& result);
Phrase targetForms();

struct Visitor {
  Count number = 0;  // of the record
  Count id = 0;
  Record record{};

  Point at() const { return {record.x, record.y}; }
};

// Some of a place's records, and how many there are in all.
struct Visitors {
  std::vector<Visitor> first;
  Count count = 0;
  bool mayBeMore = false;  // the launch is too large to list them
};

struct Segment {
  Point from;
  Point to;
};

using CellSet = std::set<std::pair<Count, Count>>;
std::vector<Segment> outlineOf(const CellSet& cells);

// A target looked up in one result: all that lights up.
struct Focus {
  Target target;
  std::optional<Point> cell;  // a place on the coverage map; MapLayout knows where that is drawn
  std::optional<Count> element;
  std::optional<Visitor> thread;
  Visitors writers;                   // of the element
  Visitors owners;                    // those that have the cell's (x, y) and did not write its element
  std::vector<ptx::Access> accesses;  // of the thread
  bool accessesAreCut = false;
  bool accessesMayDiffer = false;  // see ptx::BlockAccesses
  ValueSources sources;            // of the element, if the user's kernel wrote it
  // The outlines of the thread's block, in cells: where its threads stand, and the pixels and elements that they write.
  std::vector<Segment> blockCells;
  std::vector<Segment> blockPixels;
  std::vector<Segment> blockElements;

  // Repeated clicks on a place step through this many threads.
  Count choices() const { return std::ssize(writers.first) + std::ssize(owners.first); }
};

// Nothing if the target lies outside this result.
std::optional<Focus> resolve(const LaunchResult& result, const Target& target);

}  // namespace gridlens
