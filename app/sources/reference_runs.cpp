#include "app/sources/reference_runs.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "app/sources/reference.h"

namespace gridlens {
namespace {

// A launch that does not end takes long to give up on.
constexpr int kMostUnfinishedAttempts = 4;

Scene withFittingLaunch(Scene scene, bool wasRefused) {
  scene.setGrid(GridRule::ceil);
  if (!wasRefused) return scene;
  scene.block = Scene().block;
  scene.editKernel().blockIsOpen = true;
  scene.sharedBytes.reset();
  return scene;
}

bool holdsOnlyFinite(const Buffer& buffer) {
  for (const Component& part : buffer.type.components) {
    for (Count i = 0; buffer.values && part.kind == NumberKind::floating && i < buffer.count(); ++i) {
      if (!std::isfinite(part.read(buffer.values.get() + i * buffer.type.bytes))) return false;
    }
  }
  return true;
}

bool repeatsOneValue(const Buffer& buffer) {
  const std::uint8_t* values = buffer.values.get();
  return buffer.count() > 1 && std::memcmp(values, values + buffer.type.bytes, buffer.bytes() - buffer.type.bytes) == 0;
}

template <class Rung>
Rung nextRung(Rung rung) {
  return static_cast<Rung>(static_cast<int>(rung) + 1);
}

std::optional<InputRecipe> withNextReals(InputRecipe recipe) {
  if (recipe.reals == Reals::greyLevels) return std::nullopt;
  recipe.reals = nextRung(recipe.reals);
  return recipe;
}

// A fault most often comes of an integer that serves as an index, and seldom of a real.
std::optional<InputRecipe> afterFault(InputRecipe recipe) {
  if (recipe.integers != Integers::bits) {
    recipe.integers = nextRung(recipe.integers);
    return recipe;
  }
  recipe.integers = Integers::bothSigns;
  recipe.variesIntegerScalars = !recipe.variesIntegerScalars;
  return recipe.variesIntegerScalars ? withNextReals(recipe) : recipe;
}

}  // namespace

ReferenceRuns::ReferenceRuns(Scene scene, KernelLaunch reference, Launch launch, std::stop_token stop)
    : scene_(std::move(scene)), reference_(std::move(reference)), launch_(std::move(launch)), stop_(std::move(stop)) {}

Binding ReferenceRuns::bind(const std::optional<InputRecipe>& recipe, const SeenChannels& seen) const {
  const Binding guessed = bindKernel(scene_, *reference_.program, *reference_.signature, seen);
  return recipe ? withTellingInputs(guessed, scene_, reference_, *recipe) : guessed;
}

// Recipes come to the same launch if they differ only in what the kernel does not take.
bool ReferenceRuns::isNew(const InputRecipe& recipe) {
  const Binding binding = bind(recipe, {});
  const auto isSame = [&](const Binding& other) {
    return other.buffers == binding.buffers && other.parameterBytes == binding.parameterBytes;
  };
  if (std::ranges::any_of(tried_, isSame)) return false;
  tried_.push_back(binding);
  return true;
}

ReferenceRuns::Suitability ReferenceRuns::suitabilityOf(const Trace& trace) const {
  if (trace.refusal || !trace.kernel->result.complete || !analyse(trace, stop_).clean()) return Suitability::faulty;
  if (!std::ranges::all_of(trace.buffers, holdsOnlyFinite)) return Suitability::notFinite;
  if (trace.output < 0) return Suitability::telling;  // no inputs would help
  const Buffer& output = trace.buffers[trace.output];
  const std::vector<std::uint8_t> before = bytesBeforeLaunch(trace, trace.output);
  if (std::equal(before.begin(), before.end(), output.values.get())) return Suitability::changesNothing;
  return repeatsOneValue(output) ? Suitability::allAlike : Suitability::telling;
}

Task<ReferenceRuns::Attempt> ReferenceRuns::attempt(std::optional<InputRecipe> recipe) {
  const Bind withRecipe = [&](const SeenChannels& seen) { return bind(recipe, seen); };
  const Trace trace = co_await launch_(scene_, withRecipe);
  co_return Attempt{trace, suitabilityOf(trace), recipe};
}

// Narrows the values until they are telling, and gives the earliest of the best attempts.
Task<ReferenceRuns::Attempt> ReferenceRuns::search() {
  const std::optional<InputRecipe> none;
  if (scene_.kernel().keepsInputsOf == scene_.kernel().file) co_return co_await attempt(none);
  tried_.clear();
  std::optional<Attempt> best;
  Suitability last = Suitability::faulty;
  int unfinished = 0;
  for (std::optional<InputRecipe> recipe = InputRecipe(); recipe && unfinished < kMostUnfinishedAttempts;
       recipe = last == Suitability::faulty ? afterFault(*recipe) : withNextReals(*recipe)) {
    if (!isNew(*recipe)) continue;
    const Attempt latest = co_await attempt(recipe);
    last = latest.suitability;
    if (last == Suitability::telling || latest.trace.refusal) co_return latest;
    if (!latest.trace.kernel->result.complete) ++unfinished;
    if (!best || last > best->suitability) best = latest;
  }
  if (best->suitability > Suitability::notFinite) co_return *best;
  const Attempt plain = co_await attempt(none);
  co_return plain.suitability > best->suitability || best->suitability == Suitability::faulty ? plain : *best;
}

// A short grid or a refused block is the user's mistake, so the reference then gets a launch that fits.
Task<Trace> ReferenceRuns::withUsualInputs() {
  while (true) {
    const Attempt best = co_await search();
    chosen_ = best.recipe;
    if (best.suitability != Suitability::faulty) co_return best.trace;
    const Scene fitted = withFittingLaunch(scene_, best.trace.refusal.has_value());
    if (fitted == scene_) throw referenceError(best.trace, analyse(best.trace, stop_));
    scene_ = fitted;
  }
}

Task<std::optional<Trace>> ReferenceRuns::with(Arrangement arrangement) {
  std::optional<InputRecipe> recipe = chosen_;
  if (recipe) recipe->arrangement = arrangement;
  if (!recipe || !isNew(*recipe)) co_return std::nullopt;
  const Attempt rearranged = co_await attempt(recipe);
  if (rearranged.suitability < Suitability::allAlike) co_return std::nullopt;
  co_return rearranged.trace;
}

}  // namespace gridlens
