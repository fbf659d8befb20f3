#pragma once

// Inputs on which a wrong kernel is likely to differ from its reference, and a right one is not.

#include "app/model/kernel/launch.h"

namespace gridlens {

// Both are in the order in which they are tried.
enum class Reals : std::uint8_t { bothSigns, notZero, notNegative, positive, belowOne, greyLevels };
enum class Integers : std::uint8_t { bothSigns, notNegative, indices, digits, permutation, bits };

struct InputRecipe {
  Reals reals = Reals::bothSigns;
  Integers integers = Integers::bothSigns;
  bool variesIntegerScalars = true;
  std::optional<Arrangement> arrangement;  // in place of the usual one
};

// The reference's binding with made-up values for all that the user has not given.
Binding withTellingInputs(Binding binding, const Scene& scene, const KernelLaunch& reference,
                          const InputRecipe& recipe);

// What else to try on a reference that boils many values down to few, where one set of inputs shows little.
std::vector<Arrangement> furtherArrangements(const KernelLaunch& reference);

}  // namespace gridlens
