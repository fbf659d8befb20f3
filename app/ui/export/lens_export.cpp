#include "app/ui/lenses/lenses.h"

namespace gridlens {
namespace {

bool holds(const std::vector<std::string>& views, Lens lens) { return std::ranges::count(views, nameOf(lens)) > 0; }

template <class Recording>
bool isShipped(const Recording& recording) {
  return !recording || recording->origin.shipped;
}

}  // namespace

void addLensFlags(std::vector<Option>& flags, const std::vector<std::string>& views, const LensData& data,
                  const Scene& scene) {
  if (holds(views, Lens::occupancy)) flags.push_back({"registers", std::to_string(data.needs.registers)});
  if (holds(views, Lens::occupancy) && scene.isLesson()) {
    flags.insert(flags.end(), {{"arch", textOf(data.sm)}, {"shared", std::to_string(data.needs.sharedBytes)}});
  }
  if (holds(views, Lens::schedule) && data.colors != LensData().colors)
    flags.push_back({"colors", nameOf(data.colors)});
  if ((holds(views, Lens::schedule) && isShipped(data.schedule)) ||
      (holds(views, Lens::measure) && isShipped(data.measurement))) {
    flags.push_back({"recorded", ""});
  }
}

bool comparesLenses(const std::vector<std::string>& views) {
  return std::ranges::any_of(allOf<Lens>(), [&](Lens lens) { return isModel(lens) && holds(views, lens); });
}

}  // namespace gridlens
