#pragma once

#include "app/cli/command.h"
#include "app/view/lenses/lens_data.h"

namespace gridlens {

// The flags that set up the lenses, for `report` and `export`.
std::vector<Flag> withLensFlags(std::vector<Flag> flags);

// Those flags, checked before anything is launched.
class LensOptions {
 public:
  // Throws BadInput.
  explicit LensOptions(const Invocation& invocation);

  // Fills in what occupancy, schedule or measure needs; the last two run on the GPU. Returns why that could not be
  // done, if it could not.
  Phrase gather(Lens lens, const Trace& trace, LensData& data) const;
  // The same for a figure, which has no place for an excuse. Throws EngineFailure or BadInput.
  LensData forViews(const std::vector<std::string>& views, const Trace& trace) const;

 private:
  std::optional<Count> registers_;
  bool recorded_;
  BlockColors colors_ = LensData().colors;
};

}  // namespace gridlens
