#include "app/cli/lens_options.h"

#include "app/base/error.h"
#include "app/base/text.h"
#include "app/engine/probe.h"
#include "app/model/hardware/recordings.h"

namespace gridlens {
namespace {

std::optional<Count> numberOf(const Invocation& invocation, const char* flag, Count most) {
  if (!invocation.has(flag)) return std::nullopt;
  const std::optional<Count> number = parseInteger(trim(narrowed(invocation.value(flag))));
  if (number && *number >= 0 && *number <= most) return number;
  throw BadInput(
      "--{0} takes a whole number from 0 to {1}, not \"{2}\"."_t(flag, most, excerpt(invocation.value(flag))));
}

}  // namespace

std::vector<Flag> withLensFlags(std::vector<Flag> flags) {
  flags.insert(flags.end(),
               {{"registers", "N", "For occupancy: registers of each thread (as compiled for the GPU, else 16)"},
                {"recorded", "", "For schedule and measure: use the built-in recordings, if there are any"}});
  return flags;
}

LensOptions::LensOptions(const Invocation& invocation)
    : registers_(numberOf(invocation, "registers", kMostRegistersPerThread)), recorded_(invocation.has("recorded")) {
  if (invocation.has("colors")) colors_ = parseChoice<BlockColors>(invocation.value("colors"));
}

Phrase LensOptions::gather(Lens lens, const Trace& trace, LensData& data) const {
  if (lens == Lens::occupancy) {
    const GpuFacts gpu = factsOf(
        trace, trace.scene.arch.empty() && trace.provenance.onGpu ? std::optional(askGpu(trace.scene)) : std::nullopt);
    data.sm = gpu.sm;
    data.needs = {registers_.value_or(gpu.needs.registers),
                  gpu.needs.sharedBytes + trace.scene.sharedBytes.value_or(0)};
  }
  try {
    if (lens == Lens::schedule) {
      data.schedule = recorded_ ? shippedSchedule() : std::make_shared<Schedule>(recordSchedule(trace.scene));
    } else if (lens == Lens::measure) {
      data.measurement =
          recorded_ ? shippedMeasurement() : std::make_shared<Measurement>(measure(trace.scene).finish());
    }
  } catch (const Error& failure) {
    if (trace.provenance.onGpu) return failure.message();
    return "This needs a GPU."_t.then(failure.message())
        .then(shippedSchedule() ? "--recorded shows a recording from an H100."_t : Phrase());
  }
  return isModel(lens) || data.serves(lens) ? Phrase() : "This build holds no recording."_t;
}

LensData LensOptions::forViews(const std::vector<std::string>& views, const Trace& trace) const {
  LensData data{.colors = colors_};
  for (const Lens lens : allOf<Lens>()) {
    if (std::ranges::count(views, nameOf(lens)) == 0) continue;
    const Phrase why = gather(lens, trace, data);
    if (!why.empty() && trace.provenance.onGpu) throw BadInput(why);
    if (!why.empty()) throw EngineFailure(why);
  }
  return data;
}

}  // namespace gridlens
