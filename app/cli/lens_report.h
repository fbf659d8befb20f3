#pragma once

#include "app/cli/lens_options.h"
#include "app/cli/report.h"

namespace gridlens {

// What `report --lens` adds.
class LensReport {
 public:
  // Throws BadInput.
  explicit LensReport(const Invocation& invocation);

  // Both may run on the GPU, and add nothing unless a lens was asked for.
  std::string text(const Report& report, const Language& language) const;
  std::string addedTo(const std::string& json, const Report& report, const Language& language) const;

 private:
  std::vector<Lens> lenses_;
  LensOptions options_;
};

}  // namespace gridlens
