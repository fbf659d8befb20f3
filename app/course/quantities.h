#pragma once

// The numbers that a lesson can ask for. To add one, add a row to a table and a line to docs/lessons.md.

#include "app/checks/analysis.h"
#include "app/course/place.h"

namespace gridlens {

struct OccupancyBasis;

// What a quantity is worked out from.
struct Question {
  const Trace& trace;
  const Analysis& analysis;
  MapCell cell;                           // what the question is about; set for the quantities that need it
  const OccupancyBasis* shown = nullptr;  // in the occupancy lens; the scene's own if null
};

enum class Subject : std::uint8_t { launch, pixel, thread };

struct Quantity {
  using Value = std::optional<Count>;

  std::string name;  // as lesson files spell it
  Phrase label;
  Subject subject;
  // Nothing if this launch has no such number, as a launch that passes has no mismatch.
  Value (*value)(const Question&);
  // The way to the value in the launch's own numbers, given a wrong guess from 0 to kLargestGuess.
  Phrase (*hint)(const Question&, Count guess);
  // Students often give one of these instead, and are then told which.
  std::vector<std::string> mistakenFor;
};

constexpr Count kLargestGuess = INT32_MAX;

const std::vector<Quantity>& allQuantities();
// Throws BadInput that lists the names.
const Quantity& quantityNamed(std::string_view name);

// The tables that allQuantities() joins.
std::vector<Quantity> launchQuantities();
std::vector<Quantity> threadQuantities();
std::vector<Quantity> hardwareQuantities();
std::vector<Quantity> kernelQuantities();

}  // namespace gridlens
