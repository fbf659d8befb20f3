#include "app/view/scene_text.h"

#include "app/base/text.h"
#include "app/view/kernel/kernel_text.h"

namespace gridlens {
namespace {

Phrase joined(const Phrase& list, const Phrase& next) {
  return list.empty() ? next : next.empty() ? list : "{0} · {1}"_t(list, next);
}

Phrase launchDifferences(const Scene& own, const Scene* other) {
  Phrase list;
  if (!other || own.width != other->width || own.height != other->height)
    list = "image {0}"_t(sizeText(own.width, own.height));
  if (!other || own.grid() != other->grid()) list = joined(list, "grid {0}"_t(sizeText(own.grid())));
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

Phrase differences(const Scene& own, const Scene& other) {
  Phrase list = joined(launchDifferences(own, &other), kernelDifferences(own, other));
  if (own.input != other.input) list = joined(list, "another input"_t);
  return own.engine != other.engine ? joined(list, "engine {0}"_t(nameOf(own.engine))) : list;
}

Phrase launchCaption(const Scene& scene) {
  return joined(launchDifferences(scene, nullptr), kernelDifferences(scene, {}));
}

Phrase shortVerdict(const LaunchResult& result) {
  const Analysis& analysis = result.analysis;
  if (result.trace.kernel)
    return analysis.findings.empty() ? cleanVerdict(*result.trace.kernel) : analysis.findings.front().what;
  const Phrase verdict = !analysis.passes() ? Phrase("FAIL")
                         : analysis.clean() ? Phrase("PASS")
                                            : "PASS only by luck"_t;
  return joined(verdict,
                analysis.findings.empty() ? "Every pixel is written exactly once"_t : analysis.findings.front().what);
}

Phrase engineName(const Provenance& provenance) {
  return provenance.onGpu ? "run with CUDA on {0}"_t(provenance.device) : "run on the CPU"_t;
}

Color toneOf(const Palette& palette, const Analysis& analysis) {
  return analysis.findings.empty() ? palette.good : analysis.clean() ? palette.warning : palette.bad;
}

}  // namespace gridlens
