#include "app/model/kernel/telling_inputs.h"

#include <algorithm>

#include "app/model/guess/roles.h"

namespace gridlens {
namespace {

constexpr double kEighth = 0.125;
constexpr Count kFewestTermsOfReduction = 8;
// A float holds a sum of this many products of eighths up to 8 exactly.
constexpr Count kMostTermsInEighths = 1 << 13;
// What an output holds where a kernel does not write, or adds in place of writing.
constexpr MadeUpValues kLeftovers{{3 * kEighth, 19 * kEighth, kEighth}, {3, 19}};

// How many elements of the largest input go into one of the output.
Count termsPerResult(const Binding& binding) {
  Count largest = 0;
  for (const Buffer& buffer : binding.buffers) {
    if (buffer.contents != Contents::zeros) largest = std::max(largest, buffer.count());
  }
  return binding.output < 0 ? 0 : largest / binding.buffers[binding.output].count();
}

ValueRange realRange(Reals reals, const Buffer& buffer, Count terms) {
  const bool isLongSum = terms > kMostTermsInEighths;
  const bool isHalf = buffer.type.components.front().bytes == 2;
  const double step = isLongSum ? 0.5 : kEighth;
  const double most = isLongSum || isHalf ? 2 : 8;
  switch (reals) {
    case Reals::bothSigns: return {-most, most, step};
    case Reals::notZero: return {-most, most, step, true};
    case Reals::notNegative: return {0, most, step};
    case Reals::positive: return {step, most, step};
    case Reals::belowOne: return {kEighth, 1 - kEighth, kEighth};
    default: return {0, 255, 0.5};
  }
}

// The last index that every buffer has, single numbers aside.
double lastCommonIndex(const Binding& binding) {
  Count count = 256;
  for (const Buffer& buffer : binding.buffers) {
    if (buffer.count() > 1) count = std::min(count, buffer.count());
  }
  return static_cast<double>(count - 1);
}

ValueRange integerRange(Integers integers, const Binding& binding) {
  switch (integers) {
    case Integers::bothSigns: return {-255, 255};
    case Integers::notNegative: return {0, 255};
    case Integers::indices: return {0, lastCommonIndex(binding)};
    case Integers::digits: return {1, 9};
    default: return {0, 1};
  }
}

// A range that the type has no use for stays empty, so that recipes which come to the same values are equal.
MadeUpValues inputValues(const Buffer& buffer, const Binding& binding, const Signature& kernel,
                         const InputRecipe& recipe) {
  const Count terms = termsPerResult(binding);
  const Arrangement usual = terms < kFewestTermsOfReduction ? Arrangement::withRunsOfOneSign : Arrangement::scattered;
  MadeUpValues values{.arrangement = recipe.arrangement.value_or(usual)};
  for (const Component& part : buffer.type.components) {
    if (part.kind == NumberKind::floating) values.reals = realRange(recipe.reals, buffer, terms);
    if (!part.isInteger()) continue;
    values.integers = integerRange(recipe.integers, binding);
    // A division by 0 gives some integer and no fault, so a launch would not show it.
    values.integers.skipsZero = kernel.dividesByData;
    if (recipe.integers == Integers::permutation) values.arrangement = Arrangement::permutation;
  }
  return values;
}

// What a host puts where results are gathered. None stands for zeros.
std::optional<MadeUpValues> neutralValues(const Parameter& pointer) {
  if (pointer.use.atomicMin == pointer.use.atomicMax || !pointer.type.components.front().isInteger()) return {};
  const double start = pointer.use.atomicMin ? INT32_MAX : INT32_MIN;
  return MadeUpValues{.integers = {start, start}};
}

// Atomics, or the plain += of a serial reference into one total or into bins.
bool gathersResults(const Parameter& pointer, const Buffer& buffer) {
  const PointerUse& use = pointer.use;
  if (buffer.contents != Contents::zeros) return false;  // the input of a kernel that works in place
  return use.atomic || (use.loaded && (use.byData || !use.indexed));
}

void makeUpBuffer(Buffer& buffer, const Parameter& pointer, const Scene& scene, const MadeUpValues& input) {
  if (buffer.contents == Contents::pixels && scene.input != Input()) return;
  if (gathersResults(pointer, buffer)) {
    buffer.madeUp = neutralValues(pointer);
    return;
  }
  if (pointer.use.loaded && buffer.contents == Contents::zeros) buffer.contents = Contents::seeded;
  buffer.madeUp = buffer.contents == Contents::zeros ? kLeftovers : input;
}

// Sizes keep their values, and so does a threshold for grey levels.
bool isFreeScalar(const Parameter& scalar, Role role, const Scene& scene, const InputRecipe& recipe) {
  const Component& number = scalar.type.components.front();
  if (number.isInteger()) return recipe.variesIntegerScalars && (role == Role::other || role == Role::offset);
  const bool meetsGreyLevels =
      scene.input != Input() || scene.threshold != Scene().threshold || recipe.reals == Reals::greyLevels;
  return number.kind == NumberKind::floating && (role != Role::threshold || !meetsGreyLevels);
}

// They rise, since a lower limit comes before an upper one. The first real is below 1, as a rate or a weight must be.
void makeUpScalars(Binding& binding, const Scene& scene, const KernelLaunch& reference, const InputRecipe& recipe) {
  const std::vector<Role> roles = rolesOf(*reference.signature);
  double nextReal = 6 * kEighth;
  double nextInteger = 3;
  for (std::size_t i = 0; i < roles.size(); ++i) {
    const Parameter& parameter = reference.signature->parameters[i];
    if (parameter.isPointer || !isFreeScalar(parameter, roles[i], scene, recipe)) continue;
    const Component& number = parameter.type.components.front();
    const double value = number.isInteger() ? std::exchange(nextInteger, nextInteger + 2)
                                            : std::exchange(nextReal, nextReal + 7 * kEighth);
    if (!binding.parameters[i].inferred) continue;
    std::uint8_t* bytes = &binding.parameterBytes[reference.offsetOf(parameter)];
    number.write(bytes, value);
    binding.parameters[i].value = valueText(parameter.type, bytes);
  }
}

}  // namespace

Binding withTellingInputs(Binding binding, const Scene& scene, const KernelLaunch& reference,
                          const InputRecipe& recipe) {
  const Binding guessed = binding;
  for (std::size_t i = 0; i < binding.parameters.size(); ++i) {
    const int number = binding.parameters[i].buffer;
    if (number < 0) continue;
    Buffer& buffer = binding.buffers[number];
    makeUpBuffer(buffer, reference.signature->parameters[i], scene,
                 inputValues(buffer, guessed, *reference.signature, recipe));
  }
  makeUpScalars(binding, scene, reference, recipe);
  return binding;
}

// Values of one sign do not cancel, so a longer sum of them would depend on its order.
std::vector<Arrangement> furtherArrangements(const KernelLaunch& reference) {
  const Count terms = termsPerResult(reference.binding);
  if (terms < kFewestTermsOfReduction || terms > kMostTermsInEighths) return {};
  return {Arrangement::largestFirst, Arrangement::largestLast};
}

}  // namespace gridlens
