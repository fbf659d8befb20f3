#include "app/program/parcel/run_packer.h"

#include <utility>

#include "app/program/parcel/run_fields.h"

namespace gridlens::parcel {

std::size_t RunPacker::numberOf(const std::shared_ptr<const KernelProgram>& program) {
  const auto [known, isNew] = programs_.try_emplace(program, programs_.size());
  if (isNew) news_.contents["programs"].push_back(encode(std::tie(*program, program->kernels, program->sourceOfFile)));
  return known->second;
}

// As the first byte and the length of each run.
Encoded RunPacker::attach(const std::shared_ptr<ptx::ByteSet>& set, Count size) {
  if (!set) return {};
  const auto runs = std::make_shared<std::vector<std::uint32_t>>();
  for (Count first = set->firstPresent(0, size); first < size;) {
    const Count end = set->firstMissing(first, size - first);
    runs->insert(runs->end(), {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(end - first)});
    first = set->firstPresent(end, size - end);
  }
  news_.attachments.push_back(
      {{runs, reinterpret_cast<std::uint8_t*>(runs->data())}, runs->size() * sizeof(std::uint32_t)});
  return news_.attachments.size() - 1;
}

std::size_t RunPacker::numberOf(const std::shared_ptr<const Region>& region) {
  const auto [known, isNew] = regions_.try_emplace(region, regions_.size());
  if (!isNew) return known->second;
  const std::size_t data = news_.attachments.size();
  news_.attachments.push_back({region->data, region->bytes().size()});
  news_.contents["regions"].push_back(Encoded::array(
      {encode(*region), data, attach(region->written, region->size), attach(region->computed, region->size)}));
  return known->second;
}

std::size_t RunPacker::numberOf(const std::shared_ptr<const LaunchInput>& input) {
  const auto [known, isNew] = inputs_.try_emplace(input, inputs_.size());
  if (!isNew) return known->second;
  std::vector<std::size_t> regions;
  regions.reserve(input->regions.size());
  for (const auto& region : input->regions) regions.push_back(numberOf(region));
  const std::size_t program = numberOf(input->kernel.program);
  news_.contents["inputs"].push_back(encode(std::tie(*input, program, regions)));
  return known->second;
}

Parcel RunPacker::pack(const ProgramRun& run) {
  for (const char* list : {"programs", "regions", "inputs", "steps"}) news_.contents[list] = Encoded::array();
  steps_.resize(run.timeline.size());
  for (std::size_t position = 0; position < steps_.size(); ++position) {
    const Step& step = run.timeline[position];
    const auto* launch = std::get_if<ProgramLaunch>(&step.scene.source);
    const auto source = launch ? std::optional(*launch) : std::nullopt;
    const auto input = step.input ? std::optional(numberOf(step.input)) : std::nullopt;
    Encoded now = encode(std::tie(position, step, source, input));
    if (now != steps_[position]) news_.contents["steps"].push_back(steps_[position] = std::move(now));
  }
  const std::span spans(run.streams.spans);
  news_.contents["spans"] = encode(spans.subspan(std::exchange(spans_, spans.size())));
  news_.contents["output"] = encode(run.output.substr(std::exchange(outputBytes_, run.output.size())));
  news_.contents["rest"] = encode(run);
  return std::exchange(news_, {});
}

}  // namespace gridlens::parcel
