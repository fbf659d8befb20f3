#pragma once

#include "app/base/task.h"
#include "app/model/kernel/telling_inputs.h"

namespace gridlens {

// Finds made-up inputs that suit a reference, by launching it.
class ReferenceRuns {
 public:
  using Bind = std::function<Binding(const SeenChannels&)>;
  using Launch = std::function<Task<Trace>(const Scene&, const Bind&)>;

  // `reference` has its program and signature, and `scene` launches it by itself.
  ReferenceRuns(Scene scene, KernelLaunch reference, Launch launch, std::stop_token stop);

  // On the widest values for which it has no fault and stays finite. Throws BadInput if it always has a fault.
  Task<Trace> withUsualInputs();
  // After that, on the same values in another arrangement. None if they do not suit it, or are the user's.
  Task<std::optional<Trace>> with(Arrangement arrangement);

 private:
  // The worst first.
  enum class Suitability : std::uint8_t { faulty, notFinite, changesNothing, allAlike, telling };
  struct Attempt {
    Trace trace;
    Suitability suitability;
    std::optional<InputRecipe> recipe;  // none for the inputs of a kernel without a reference
  };

  Binding bind(const std::optional<InputRecipe>& recipe, const SeenChannels& seen) const;
  bool isNew(const InputRecipe& recipe);
  Suitability suitabilityOf(const Trace& trace) const;
  Task<Attempt> attempt(std::optional<InputRecipe> recipe);
  Task<Attempt> search();

  Scene scene_;
  KernelLaunch reference_;
  Launch launch_;
  std::stop_token stop_;
  std::vector<Binding> tried_;
  std::optional<InputRecipe> chosen_;
};

}  // namespace gridlens
