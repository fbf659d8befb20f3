#include "app/compile/loading.h"
#include "app/program/parcel/run_fields.h"
#include "app/program/parcel/run_packer.h"

namespace gridlens::parcel {
namespace {

std::shared_ptr<const KernelProgram> programOf(const Encoded& encoded) {
  const auto program = std::make_shared<KernelProgram>(decode<KernelProgram>(encoded.at(0)));
  program->module = ptx::parse(program->ptx.optimised);
  describeKernels(*program, program->ptx.debug);
  for (Signature& kernel : program->kernels) decodeInto(encoded.at(1).at(program->numberOf(kernel)), kernel);
  decodeInto(encoded.at(2), program->sourceOfFile);
  return program;
}

std::shared_ptr<ptx::ByteSet> byteSetOf(const Encoded& number, const Parcel& parcel, Count size) {
  if (number.is_null()) return nullptr;
  const Attachment& attached = parcel.attachments.at(number.get<std::size_t>());
  const std::span runs(reinterpret_cast<const std::uint32_t*>(attached.data.get()),
                       attached.size / sizeof(std::uint32_t));
  const auto set = std::make_shared<ptx::ByteSet>(size);
  for (std::size_t i = 0; i < runs.size(); i += 2) set->add(runs[i], runs[i + 1]);
  return set;
}

std::shared_ptr<const Region> regionOf(const Encoded& encoded, const Parcel& parcel) {
  const auto region = std::make_shared<Region>(decode<Region>(encoded.at(0)));
  region->data = parcel.attachments.at(encoded.at(1).get<std::size_t>()).data;
  region->written = byteSetOf(encoded.at(2), parcel, region->size);
  region->computed = byteSetOf(encoded.at(3), parcel, region->size);
  return region;
}

}  // namespace

std::shared_ptr<const LaunchInput> RunUnpacker::inputOf(const Encoded& encoded) const {
  const auto input = std::make_shared<LaunchInput>(decode<LaunchInput>(encoded.at(0)));
  const auto& program = input->kernel.program = programs_.at(encoded.at(1).get<std::size_t>());
  input->kernel.signature = &program->kernels.at(input->launch.entry);
  input->launch.module = program->module;
  for (const Encoded& number : encoded.at(2)) input->regions.push_back(regions_.at(number.get<std::size_t>()));
  return input;
}

void RunUnpacker::add(const Parcel& parcel) {
  const Encoded& news = parcel.contents;
  for (const Encoded& program : news.at("programs")) programs_.push_back(programOf(program));
  for (const Encoded& region : news.at("regions")) regions_.push_back(regionOf(region, parcel));
  for (const Encoded& input : news.at("inputs")) inputs_.push_back(inputOf(input));
  for (const Encoded& changed : news.at("steps")) {
    auto [position, step, source, input] =
        decode<std::tuple<std::size_t, Step, std::optional<ProgramLaunch>, std::optional<std::size_t>>>(changed);
    if (source) step.scene.source = *source;
    if (input) step.input = inputs_.at(*input);
    run.timeline.resize(std::max(run.timeline.size(), position + 1));
    run.timeline[position] = std::move(step);
  }
  for (const Encoded& span : news.at("spans")) run.streams.spans.push_back(decode<TimeSpan>(span));
  run.output += decode<std::string>(news.at("output"));
  decodeInto(news.at("rest"), run);
}

}  // namespace gridlens::parcel
