#include <fmt/format.h>

#include <algorithm>

#include "app/base/text.h"
#include "app/model/kernel/launch.h"
#include "app/model/listing.h"

namespace gridlens {
namespace {

constexpr int kMostKernelLines = 120;

}  // namespace

Listing sourceListing(const SourceFile& source, int first, int last) {
  const std::vector<std::string_view> lines = source.lines();
  Listing listing;
  for (int number = std::max(first, 1); number <= std::min<Count>(last, std::ssize(lines)); ++number) {
    listing.push_back({.text = excerpt(replaceAll(lines[number - 1], "\t", "    "), 2000), .number = number});
  }
  return listing;
}

Listing kernelListing(const KernelLaunch& launch) {
  const int first = std::max(launch.signature->place.line, 1);
  Listing listing = sourceListing(launch.source(), first, first + kMostKernelLines);
  Count depth = 0;
  const auto last = std::ranges::find_if(listing, [&](const CodeLine& line) {
    const Count closed = std::ranges::count(line.text, '}');
    depth += std::ranges::count(line.text, '{') - closed;
    return depth <= 0 && closed > 0;
  });
  if (last != listing.end()) listing.erase(last + 1, listing.end());
  return listing;
}

Listing hostListing(const KernelLaunch& launch) {
  const Binding& binding = launch.binding;
  Listing listing;
  std::vector<std::string> arguments;
  for (const BoundParameter& parameter : binding.parameters) {
    arguments.push_back(parameter.buffer < 0 ? parameter.value : binding.buffers[parameter.buffer].name);
    if (parameter.buffer < 0) continue;
    const Buffer& buffer = binding.buffers[parameter.buffer];
    listing.push_back(
        {fmt::format("cudaMalloc(&{}, {} * sizeof({}));", buffer.name, buffer.count(), buffer.type.name)});
  }
  listing.push_back(
      {fmt::format("dim3 block({}, {}, {});", binding.block.x, binding.block.y, binding.block.z), Part::block});
  listing.push_back(
      {fmt::format("dim3 grid({}, {}, {});", binding.grid.x, binding.grid.y, binding.grid.z), Part::grid});
  listing.push_back(
      {fmt::format("{}<<<grid, block{}>>>({});", launch.signature->name,
                   binding.sharedBytes > 0 ? fmt::format(", {}", binding.sharedBytes) : "", join(arguments, ", ")),
       Part::launch});
  return listing;
}

}  // namespace gridlens
