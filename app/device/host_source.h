#pragma once

// What only the text of the host's code tells.

#include "app/device/host.h"

namespace gridlens {

class HostSource {
 public:
  explicit HostSource(Host& host) : host_(host) {}

  // The "d_out" of cudaMalloc((void**)&d_out, n). Empty if the source does not show it.
  std::string nameAllocatedAt(const CallSite& site);
  // Where the grid of a launch is worked out, the lines that divide first.
  std::vector<FileLine> placesOfGrid(const FileLine& launch);
  // The first "(4, 1)" between <<< and >>>, which is no dim3 but the comma operator. Empty if there is none.
  std::string commaExpressionAt(const FileLine& launch);

 private:
  // The nearest above, or 0.
  int lineThatSets(const std::string& name, const FileLine& before);
  const std::vector<std::string>& linesOf(const Path& file);
  std::string statementAt(const FileLine& place);
  std::string configurationAt(const FileLine& launch);

  Host& host_;
  std::map<Path, std::vector<std::string>> files_;
  std::map<runtime::Word, std::string> names_;
  std::map<FileLine, std::size_t> allocationsOn_;
};

}  // namespace gridlens
