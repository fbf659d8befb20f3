#pragma once

// Which threads of a part of the launch touch which elements, with both laid out in a line.

#include "app/view/launch_part.h"

namespace gridlens {

// Lengths are in boxes, from the left.
struct Mapping {
  struct Thread {
    Count id = 0;
    Record record{};
    Count row = 0;  // of the grid's threads
    double x = 0;
  };
  struct Element {
    Count index = 0;
    Look look = Look::none;
    Count lines = 0;
    Count others = 0;  // threads that touch it and are not shown
    double x = 0;
  };
  struct Line {
    std::size_t thread;
    std::size_t element;
  };

  LaunchPart part;
  std::vector<Thread> threads;
  std::vector<Element> elements;  // in rising order
  std::vector<Line> lines;
  std::vector<double> threadGaps;  // where some are left out
  std::vector<double> elementGaps;
  double width = 1;
  bool isCut = false;  // a thread touches more elements than it has lines
};

// All of a small launch. Of a large one, the chosen span; or else a row if something is wrong, and a warp if not.
LaunchPart mappedPart(const DrawContext& context);
std::shared_ptr<const Mapping> mappingOf(const DrawContext& context);

}  // namespace gridlens
