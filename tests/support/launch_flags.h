#pragma once

#include "app/base/text.h"
#include "app/io/scene_options.h"

namespace gridlens::test {

// "size=5x2 grid=floor" as options.
inline std::vector<Option> optionsFrom(std::string_view flags) {
  std::vector<Option> options;
  for (const std::string_view flag : split(flags, ' ')) {
    const std::size_t equals = std::min(flag.find('='), flag.size());
    if (!flag.empty())
      options.push_back(
          {std::string(flag.substr(0, equals)), std::string(flag.substr(std::min(equals + 1, flag.size())))});
  }
  return options;
}

inline Scene sceneFrom(std::string_view flags) { return applyOptions({}, optionsFrom(flags)); }

}  // namespace gridlens::test
