#include "app/model/analysis.h"

#include <algorithm>

#include "app/base/parallel.h"
#include "app/model/findings.h"
#include "app/model/input.h"
#include "app/model/kernel/findings.h"

namespace gridlens {
namespace {

constexpr Count kPixelsPerPiece = 1 << 18;

// The plain CPU loop's answer, on purpose not the kernel's own function.
std::uint8_t expectedOutput(std::uint8_t input, std::uint8_t threshold) { return input >= threshold ? 255 : 0; }

void merge(PixelGroup& group, const PixelGroup& later) {
  if (group.count == 0) group.first = later.first;
  group.count += later.count;
}

void merge(PixelCensus& census, const PixelCensus& later) {
  for (const auto group : {&PixelCensus::missed, &PixelCensus::duplicate, &PixelCensus::withoutThread,
                           &PixelCensus::ownerWroteElsewhere, &PixelCensus::ownerLeft}) {
    merge(census.*group, later.*group);
  }
  if (!census.firstMismatch) census.firstMismatch = later.firstMismatch;
}

// Each question is a loop without branches that the compiler vectorises; a right row costs only the first.
void countRow(const Trace& trace, Count y, PixelCensus& census) {
  const Count width = trace.scene.width;
  const Count start = y * trace.scene.pitch();
  const std::uint8_t* input = trace.input.get() + start;
  const std::uint8_t* output = trace.output.get() + start;
  const std::uint8_t* marks = trace.marks.get() + start;
  const auto threshold = static_cast<std::uint8_t>(trace.scene.threshold);

  std::uint8_t wrongValues = 0;
  std::uint8_t oddMarks = 0;
  for (Count x = 0; x < width; ++x) {
    wrongValues |= output[x] ^ expectedOutput(input[x], threshold);
    oddMarks |= marks[x] ^ kWritten;
  }
  for (Count x = 0; wrongValues != 0 && !census.firstMismatch; ++x) {
    const std::uint8_t expected = expectedOutput(input[x], threshold);
    if (output[x] != expected) census.firstMismatch = Mismatch{{x, y}, expected, output[x]};
  }
  if (oddMarks == 0) return;

  const auto count = [&](PixelGroup& group, std::uint8_t mask, std::uint8_t wanted) {
    const auto matches = [=](std::uint8_t mark) { return (mark & mask) == wanted; };
    std::uint32_t found = 0;
    for (Count x = 0; x < width; ++x) found += matches(marks[x]) ? 1 : 0;
    if (found > 0 && group.count == 0) group.first = {std::find_if(marks, marks + width, matches) - marks, y};
    group.count += found;
  };
  count(census.missed, kWritten, 0);
  count(census.duplicate, kWrittenAgain, kWrittenAgain);
  count(census.withoutThread, 0xFF, 0);
  count(census.ownerWroteElsewhere, kWritten | kOwnerWroteElsewhere, kOwnerWroteElsewhere);
  count(census.ownerLeft, 0xFF, kOwnerLeft);
}

PixelCensus countPixels(const Trace& trace, const std::stop_token& stop) {
  const Scene& scene = trace.scene;
  PixelCensus census;
  census.total = scene.pixels();
  if (trace.refusal) {
    std::uint8_t corner = 0;
    fillInputRow(scene, 0, {&corner, 1});
    census.missed.count = census.withoutThread.count = census.total;
    census.firstMismatch = {{}, expectedOutput(corner, static_cast<std::uint8_t>(scene.threshold)), kUntouchedOutput};
    return census;
  }
  const Count rowsPerPiece = ceilDivide(kPixelsPerPiece, scene.width);
  std::vector<PixelCensus> pieces(ceilDivide(scene.height, rowsPerPiece));
  const auto countPiece = [&](Count top, Count bottom) {
    for (Count y = top; y < bottom; ++y) countRow(trace, y, pieces[top / rowsPerPiece]);
  };
  parallelFor(scene.height, rowsPerPiece, countPiece, stop);
  for (const PixelCensus& piece : pieces) merge(census, piece);
  census.covered = census.total - census.missed.count - census.duplicate.count;
  return census;
}

}  // namespace

Analysis analyse(const Trace& trace, const std::stop_token& stop) {
  if (trace.kernel) return analyseKernel(trace);
  const PixelCensus pixels = countPixels(trace, stop);
  return {pixels, findingsOf(trace, pixels)};
}

std::string headline(const Trace& trace, const Analysis& analysis) {
  if (trace.kernel) return kernelHeadline(trace);
  return sizeText(trace.scene.width, trace.scene.height) + ", grid=" + sizeText(trace.grid) +
         (analysis.passes() ? ", result=PASS" : ", result=FAIL");
}

std::string mismatchLine(const Trace& trace, const Analysis& analysis) {
  const std::optional<Mismatch>& mismatch = analysis.pixels.firstMismatch;
  if (!mismatch) return {};
  const bool onGpu = trace.provenance.onGpu;
  return "Mismatch at (x=" + std::to_string(mismatch->at.x) + ", y=" + std::to_string(mismatch->at.y) +
         (onGpu ? "): CPU=" : "): expected=") + std::to_string(mismatch->expected) + (onGpu ? ", GPU=" : ", got=") +
         std::to_string(mismatch->actual);
}

Phrase luckWarning(const Analysis& analysis) {
  if (!analysis.passes() || analysis.clean()) return {};
  if (analysis.findings.front().code == FindingCode::outOfBounds) {
    return "The picture is right only because gridlens dropped the bad writes. On a real GPU anything may happen."_t;
  }
  return "The picture is right only because the threads that share a pixel write the same value."_t;
}

}  // namespace gridlens
