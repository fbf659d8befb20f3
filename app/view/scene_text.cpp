#include "app/view/scene_text.h"

#include "app/base/text.h"

namespace gridlens {
namespace {

Phrase joined(const Phrase& list, const Phrase& next) {
  return list.empty() ? next : next.empty() ? list : "{0} · {1}"_t(list, next);
}

// All three without `other`.
Phrase launchDifferences(const Trace& own, const Trace* other) {
  const auto sizeOf = [](const Trace& trace) { return sizeText(trace.shape().width, trace.shape().rows()); };
  Phrase list;
  if (!other || sizeOf(own) != sizeOf(*other)) list = "image {0}"_t(sizeOf(own));
  if (!other || own.grid != other->grid) list = joined(list, "grid {0}"_t(sizeText(own.grid)));
  if (!other || own.block != other->block) list = joined(list, "block {0}"_t(sizeText(own.block)));
  return list;
}

Phrase kernelDifferences(const Scene& own, const Scene& other) {
  Phrase list;
  const auto add = [&](bool differs, const Phrase& text) { list = differs ? joined(list, text) : list; };
  if (own.kernel.chosen()) return own.kernel.file != other.kernel.file ? excerpt(utf8(own.kernel.file.filename())) : "";
  add(own.chosenPitch != other.chosenPitch, "pitch {0}"_t(own.pitch()));
  add(own.coords != other.coords,
      own.coords == Coords::stride ? "grid-stride loops"_t : "x = " + xExpression(own.coords));
  add(own.guard != other.guard,
      own.guard == Guard::none ? "no guard"_t : "return if {0}"_t(guardExpression(own.guard, own.coords)));
  add(own.index != other.index, "index = " + indexExpression(own.index));
  add(own.threshold != other.threshold, "threshold {0}"_t(own.threshold));
  return list;
}

}  // namespace

Phrase differences(const Trace& own, const Trace& other) {
  Phrase list = joined(launchDifferences(own, &other), kernelDifferences(own.scene, other.scene));
  if (own.scene.input != other.scene.input) list = joined(list, "another input"_t);
  return own.scene.engine != other.scene.engine ? joined(list, "engine {0}"_t(nameOf(own.scene.engine))) : list;
}

Phrase launchCaption(const Trace& trace) {
  return joined(launchDifferences(trace, nullptr), kernelDifferences(trace.scene, {}));
}

Phrase shortVerdict(const LaunchResult& result) {
  const Analysis& analysis = result.analysis;
  const Phrase what = analysis.findings.empty() ? cleanVerdict(result.trace, analysis) : analysis.findings.front().what;
  if (!analysis.comparesValues) return what;
  return joined(!analysis.passes() ? Phrase("FAIL") : analysis.clean() ? Phrase("PASS") : "PASS only by luck"_t, what);
}

Phrase engineName(const Provenance& provenance) {
  return provenance.onGpu ? "run with CUDA on {0}"_t(provenance.device) : "run on the CPU"_t;
}

Color toneOf(const Palette& palette, const Analysis& analysis) {
  return analysis.findings.empty() ? palette.good : analysis.clean() ? palette.warning : palette.bad;
}

}  // namespace gridlens
