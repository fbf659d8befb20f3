#include "app/base/text.h"
#include "app/course/quantities.h"

namespace gridlens {
namespace {

using Value = Quantity::Value;

std::string product(Dim3 size) { return replaceAll(sizeText(size), "x", " × "); }
std::string imageSize(const Question& q) { return sizeText(q.trace.scene.shape()); }

Phrase gridHint(const Scene& scene, Count guess, Count length, Count perBlock) {
  if (scene.gridRule == GridRule::byHand) return "Read it from dim3 grid(…); a dimension that is left out is 1."_t;
  if (scene.gridRule == GridRule::floor) return "{0} / {1} on integers drops the remainder."_t(length, perBlock);
  const Phrase reach = "{0} × {1} = {2} threads, and {3} are needed."_t(guess, perBlock, guess * perBlock, length);
  return guess * perBlock < length ? reach : reach.then("The last block would have nothing to do."_t);
}

Phrase gridXHint(const Question& q, Count guess) {
  const Scene& scene = q.trace.scene;
  if (scene.coords != Coords::flat) return gridHint(scene, guess, scene.width, scene.block.x);
  return gridHint(scene, guess, scene.pixels(), std::min(volume(scene.block), kLargestGuess));
}

Phrase gridYHint(const Question& q, Count guess) {
  const Scene& scene = q.trace.scene;
  if (scene.coords == Coords::flat) return "Read it from dim3 grid(…); a dimension that is left out is 1."_t;
  return gridHint(scene, guess, scene.height, scene.block.y);
}

Phrase threadsHint(const Question& q, Count /*guess*/) {
  if (q.trace.refusal) return q.trace.refusal->why;
  return "Each of the {0} blocks has {1} threads, whether or not they find work."_t(product(q.trace.grid),
                                                                                    product(q.trace.block));
}

Phrase reachHint(const Question& q, Count /*guess*/) {
  if (q.trace.refusal) return q.trace.refusal->why;
  return "The threads reach x = {0} and y = {1}, and the image is {2}."_t(q.trace.tally.maxX, q.trace.reach().y,
                                                                          imageSize(q));
}

Phrase idleHint(const Question& q, Count guess) {
  if (guess > q.trace.threads) return "The launch has only {0} threads."_t(q.trace.threads);
  return "That would leave {0} − {1} = {2} threads at work, for {3} pixels."_t(
      q.trace.threads, guess, q.trace.threads - guess, q.trace.scene.pixels());
}

Phrase outOfBoundsHint(const Question& q, Count guess) {
  return reachHint(q, guess).then(
      "Count those that get past the guard with an index of {0} or more."_t(q.trace.scene.elements()));
}

// The cause in a finding's words, which leave its count out.
template <FindingCode code>
Phrase causeHint(const Question& q, Count guess) {
  for (const Finding& finding : q.analysis.findings) {
    if (finding.code == code) return finding.where.then(finding.why);
  }
  return reachHint(q, guess);
}

Phrase mismatchHint(const Question& q, Count /*guess*/) {
  const Count highest = q.trace.tally.maxWrittenIndex;
  Phrase rule = "The check walks row by row and stops at the first pixel that no thread wrote."_t;
  if (highest < 0 || q.analysis.coverage.missed.first != q.trace.scene.pixelOf(highest + 1)) return rule;
  return rule.then("The highest index written is {0}, and a row holds {1}."_t(highest, q.trace.scene.pitch()));
}

template <Count Triple<Count>::* axis>
Value mismatchAt(const Question& q) {
  const std::optional<Mismatch>& mismatch = q.analysis.firstMismatch;
  return mismatch ? Value(q.trace.shape().coordinatesOf(mismatch->at).*axis) : std::nullopt;
}

template <ThreadGroup Tally::* group>
Value threadsIn(const Question& q) {
  return (q.trace.tally.*group).count;
}

}  // namespace

std::vector<Quantity> launchQuantities() {
  constexpr Subject kLaunch = Subject::launch;
  // clang-format off
  return {
      {"grid-x", "gridDim.x", kLaunch, [](const Question& q) -> Value { return q.trace.grid.x; }, gridXHint, {}},
      {"grid-y", "gridDim.y", kLaunch, [](const Question& q) -> Value { return q.trace.grid.y; }, gridYHint, {}},
      {"grid-z", "gridDim.z", kLaunch, [](const Question& q) -> Value { return q.trace.grid.z; },
       [](const Question&, Count) { return "Read it from dim3 grid(…); a dimension that is left out is 1."_t; }, {}},
      {"blocks", "blocks in the grid"_t, kLaunch, [](const Question& q) -> Value { return volume(q.trace.grid); },
       [](const Question& q, Count) { return "Multiply the dimensions: {0}."_t(product(q.trace.grid)); },
       {"threads-per-block", "threads"}},
      {"threads-per-block", "threads in a block"_t, kLaunch,
       [](const Question& q) -> Value { return q.trace.threadsPerBlock(); },
       [](const Question& q, Count) { return "Multiply the dimensions: {0}."_t(product(q.trace.block)); },
       {"blocks", "threads"}},
      {"threads", "threads launched"_t, kLaunch, [](const Question& q) -> Value { return q.trace.threads; },
       threadsHint, {"threads-per-block", "blocks", "pixels"}},
      {"valid", "valid threads"_t, kLaunch, threadsIn<&Tally::valid>, reachHint, {"threads", "idle"}},
      {"idle", "idle threads"_t, kLaunch, threadsIn<&Tally::idle>, idleHint, {"valid", "threads"}},
      {"stray", "stray threads"_t, kLaunch, threadsIn<&Tally::stray>, causeHint<FindingCode::stray>, {}},
      {"misplaced", "misplaced threads"_t, kLaunch, threadsIn<&Tally::misplaced>, causeHint<FindingCode::misplaced>, {}},
      {"out-of-bounds", "threads out of bounds"_t, kLaunch, threadsIn<&Tally::outOfBounds>, outOfBoundsHint, {}},
      {"pixels", "pixels in the image"_t, kLaunch, [](const Question& q) -> Value { return q.trace.scene.pixels(); },
       [](const Question& q, Count) { return "Multiply the dimensions: {0}."_t(imageSize(q)); }, {"threads"}},
      {"elements", "bytes in a buffer"_t, kLaunch, [](const Question& q) -> Value { return q.trace.scene.elements(); },
       [](const Question& q, Count) {
         return "Each of the {0} rows takes {1} bytes."_t(q.trace.scene.rows(), q.trace.scene.pitch());
       }, {"pixels"}},
      {"missed", "missed pixels"_t, kLaunch, [](const Question& q) -> Value { return q.analysis.coverage.missed.count; },
       causeHint<FindingCode::missed>, {}},
      {"duplicate", "pixels written twice or more"_t, kLaunch,
       [](const Question& q) -> Value { return q.analysis.coverage.duplicate.count; },
       causeHint<FindingCode::duplicate>, {}},
      {"mismatch-x", "x of the first mismatch"_t, kLaunch, mismatchAt<&Triple<Count>::x>, mismatchHint, {}},
      {"mismatch-y", "y of the first mismatch"_t, kLaunch, mismatchAt<&Triple<Count>::y>, mismatchHint, {}},
  };
  // clang-format on
}

}  // namespace gridlens
