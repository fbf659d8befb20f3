#include "app/course/quantities.h"

namespace gridlens {

const std::vector<Quantity>& allQuantities() {
  static const std::vector<Quantity> quantities = [] {
    std::vector<Quantity> all;
    for (const auto& table : {launchQuantities(), threadQuantities(), hardwareQuantities(), kernelQuantities()})
      all.insert(all.end(), table.begin(), table.end());
    return all;
  }();
  return quantities;
}

const Quantity& quantityNamed(std::string_view name) {
  std::vector<std::string> names;
  for (const Quantity& quantity : allQuantities()) names.push_back(quantity.name);
  return allQuantities()[findChoice(name, names)];
}

}  // namespace gridlens
