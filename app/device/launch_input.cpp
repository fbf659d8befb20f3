#include "app/device/launch_input.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "app/base/text.h"
#include "app/device/perform.h"
#include "app/model/cost/gpu_file.h"
#include "app/model/coverage.h"
#include "app/model/guess/shapes.h"

namespace gridlens {
namespace {

BufferShape shapeInElements(const Region& region, Count elementBytes) {
  const BufferShape& rows = region.rows;
  if (!region.isPitched() || rows.pitch % elementBytes != 0 || rows.width < elementBytes) {
    return shapeOfRows(region.size / elementBytes, region.size / elementBytes);
  }
  return {rows.width / elementBytes, rows.height, rows.depth, rows.pitch / elementBytes};
}

BufferShape shapeByArguments(const LaunchInput& input, const Buffer& buffer, int number) {
  const Signature& kernel = *input.kernel.signature;
  const Count count = buffer.count();
  for (const Parameter& parameter : kernel.parameters) {
    const bool hasRows = parameter.rowLength > 1 && count % parameter.rowLength == 0;
    if (hasRows && input.regionOf(parameter) == number) return shapeOfRows(count, parameter.rowLength);
  }
  return shapeAmong(count, hintsAmong(kernel, input.wholeNumbers(), buffer.type.bytes))
      .value_or(kernel.axes > 1 ? shapeOfRows(count, count)
                                : foldedShape(count, std::max<Count>(input.launch.block[0], 1)));
}

int bufferCalled(const Binding& binding, const std::string& name, int otherwise) {
  const auto found = std::ranges::find(binding.buffers, name, &Buffer::name);
  return found == binding.buffers.end() ? otherwise : static_cast<int>(found - binding.buffers.begin());
}

// The threads that one for each pixel of the output would take.
void fitWorkToOutput(Binding& binding, const Signature& kernel) {
  const BufferShape shape =
      binding.buffers.empty() ? BufferShape() : binding.buffers[std::max(binding.output, 0)].shape;
  binding.extent = binding.work = {shape.width / shape.channels, shape.height, shape.depth};
  if (kernel.axes == 1) binding.work = {binding.work.x * shape.rows(), 1, 1};
}

Dim3 gridFor(const Scene& scene, const Triple<Count>& work) {
  if (scene.gridRule == GridRule::byHand) return scene.gridByHand;
  const auto blocks = [&](Count threads, Count perBlock) {
    perBlock = std::max<Count>(perBlock, 1);
    const Count wanted = scene.gridRule == GridRule::ceil ? ceilDivide(threads, perBlock) : threads / perBlock;
    return static_cast<std::uint32_t>(threads == 1 ? 1 : std::min<Count>(wanted, UINT32_MAX));
  };
  return {blocks(work.x, scene.block.x), blocks(work.y, scene.block.y), blocks(work.z, scene.block.z)};
}

}  // namespace

const std::uint8_t* LaunchInput::bytesOf(const Parameter& parameter) const {
  return launch.parameters.data() + kernel.offsetOf(parameter);
}

Word LaunchInput::pointerOf(const Parameter& parameter) const {
  Word address = 0;
  std::memcpy(&address, bytesOf(parameter), launch.module.pointerBytes);
  return address;
}

int LaunchInput::regionOf(const Parameter& parameter) const {
  if (!parameter.isPointer) return -1;
  const Word address = pointerOf(parameter);
  const auto after = std::ranges::upper_bound(regions, address, {}, [](const auto& region) { return region->address; });
  return after != regions.begin() && after[-1]->holds(address) ? static_cast<int>(after - regions.begin() - 1) : -1;
}

std::vector<Count> LaunchInput::wholeNumbers() const {
  std::vector<Count> values;
  for (const Parameter& parameter : kernel.signature->parameters) {
    const Component& number = parameter.type.components.front();
    const double value = parameter.isPointer || !number.isInteger() ? 0 : number.read(bytesOf(parameter));
    values.push_back(static_cast<Count>(std::clamp(value, -0x1p62, 0x1p62)));
  }
  return values;
}

Binding LaunchInput::bind(Dim3 grid, Dim3 block, Count sharedBytes) const {
  Binding binding{.block = block, .grid = grid, .sharedBytes = sharedBytes, .parameterBytes = launch.parameters};
  binding.extent = binding.work = {Count{grid.x} * block.x, Count{grid.y} * block.y, Count{grid.z} * block.z};
  for (const auto& region : regions) {
    const DataType type = region->size >= region->type.bytes ? region->type : DataType();
    const std::string name =
        region->name.empty() ? fmt::format("({}:{})", excerpt(utf8(region->place.file.filename())), region->place.line)
                             : region->name;
    binding.buffers.push_back({name, type, shapeInElements(*region, type.bytes)});
  }
  std::set<int> named;
  for (const Parameter& parameter : kernel.signature->parameters) {
    const int number = regionOf(parameter);
    const std::string value = !parameter.isPointer ? valueText(parameter.type, bytesOf(parameter))
                              : number < 0         ? "?"
                                                   : std::to_string(binding.buffers[number].count());
    binding.parameters.push_back({value, false, number});
    // The views show a buffer with contents as an input.
    if (number >= 0 && parameter.use.loaded) binding.buffers[number].contents = Contents::seeded;
    // The kernel's indices are right for its own name only if that means the start.
    const bool isStart = number >= 0 && pointerOf(parameter) == regions[number]->address;
    const bool hasName = std::isdigit(static_cast<unsigned char>(parameter.name.front())) == 0;
    if (isStart && hasName && !kernel.signature->fromLibrary && named.insert(number).second) {
      binding.buffers[number].name = parameter.name;
    }
  }
  return binding;
}

ptx::Device LaunchInput::device() const {
  ptx::Device device;
  for (const auto& region : regions) device.allocations.push_back(*region);
  return device;
}

Provenance programProvenance() { return {"cpu", "the program's own data"_t}; }

Task<Trace> launchAgain(std::shared_ptr<const LaunchInput> input, Scene scene, RowLengths rows, std::stop_token stop) {
  if (volume(scene.block) == 0) throw BadInput(refusalOf(scene)->why);
  LaunchInput own = *input;
  KernelLaunch& kernel = own.kernel;
  kernel.gpu = loadGpu(scene.gpu);
  Binding& binding = kernel.binding = own.bind(scene.gridByHand, scene.block, scene.sharedBytes.value_or(0));
  std::vector<Projection> followed;
  std::vector<int> guessed;
  for (int i = 0; i < std::ssize(own.regions); ++i) {
    Buffer& buffer = binding.buffers[i];
    if (buffer.count() > kMostElements) {
      throw BadInput("{0} has {1} elements: gridlens draws up to {2}."_t(buffer.name, grouped(buffer.count()),
                                                                         grouped(kMostElements)));
    }
    own.regions[i] = std::make_shared<const Region>(own.regions[i]->copy());
    if (own.regions[i]->address == own.output) binding.output = i;
    if (own.followsAll || i == 0 || binding.output == i ||
        std::ranges::count(binding.parameters, i, &BoundParameter::buffer) > 0)
      followed.insert(followed.end(), {{i, false}, {i, true}});
    const Count chosen = rows.contains(buffer.name) ? rows.at(buffer.name) : 0;
    if (chosen > 0 && buffer.count() % chosen == 0) {
      buffer.shape = shapeOfRows(buffer.count(), chosen);
    } else if (!own.regions[i]->isPitched()) {
      buffer.shape = shapeByArguments(own, buffer, i);
      if (!followed.empty() && followed.back().buffer == i) guessed.push_back(i);
    }
  }
  binding.output = bufferCalled(binding, scene.checks.output, binding.output);
  binding.shown = {
      bufferCalled(binding, scene.checks.reads, binding.buffers.empty() ? -1 : std::max(binding.output, 0)),
      !scene.checks.reads.empty() || binding.output < 0};
  fitWorkToOutput(binding, *kernel.signature);
  binding.grid = gridFor(scene, binding.work);

  ptx::Device device = own.device();
  if (!refusalOf(scene, kernel)) {
    requireDrawableGrid(binding.grid, binding.block);
    own.launch.goesOn = [](ptx::Waiting waiting) { return waiting != ptx::Waiting::certainly; };
    const Watching watching{.checksAll = scene.checks.all, .followed = followed};
    kernel = co_await perform(kernel, own.launch, device, watching, stop);
    // A wrong stride must not pass for the length of a row, so the accesses count only where nothing is amiss.
    const Trace first = traceOf(scene, kernel, device, programProvenance());
    const bool isWhole = countCoverage(first, {first.output}, stop).missed.count == 0;
    for (const int number : guessed) {
      BufferShape& shape = binding.buffers[number].shape;
      if (shape.pitch == shape.width && (isWhole || shape.rows() == 1))
        shape = shapeByAccesses(first, number).value_or(shape);
    }
    fitWorkToOutput(binding, *kernel.signature);
  }
  scene.width = binding.extent.x;
  scene.height = binding.extent.y;
  scene.depth = binding.extent.z;
  co_return traceOf(scene, kernel, device, programProvenance());
}

}  // namespace gridlens
