#pragma once

#include "app/model/analysis.h"
#include "app/model/kernel/binding.h"
#include "app/ptx/launch.h"

namespace gridlens {

// The elements [first, last] that an access touches. They may lie outside the buffer.
struct ElementRange {
  Count first = 0;
  Count last = 0;
};

// Which elements of a buffer were written, or read.
struct Coverage {
  std::shared_ptr<const std::uint8_t> marks;
  PixelCensus census;
  Count partly = 0;  // missed elements of which some bytes were reached
};

// All that a user's kernel did. Its Trace shows one buffer of it: a record for each element that a thread wrote there
// (or read), and a record without a place for a thread that has none.
struct KernelRun {
  Scene scene;  // as it was asked for; the Trace's has the shape of the shown buffer
  std::shared_ptr<const KernelProgram> program;
  const Signature* kernel = nullptr;
  Binding binding;
  ptx::Outcome outcome;
  Coverage output;
  PixelCensus shown;

  const KernelBuffer* shownBuffer() const { return binding.shown < 0 ? nullptr : &binding.buffers[binding.shown]; }
  const KernelBuffer& bufferOf(const ptx::Access& access) const { return binding.buffers[access.buffer]; }
  bool isOutside(const ptx::Access& access) const {
    return !access.performed && (access.offset < 0 || access.offset + access.bytes > bufferOf(access).bytes());
  }
  ElementRange elementsOf(const ptx::Access& access) const {
    const Count bytes = bufferOf(access).type.bytes;
    if (bytes == 1) return {access.offset, access.offset + access.bytes - 1};
    const auto element = [&](Count offset) { return (offset < 0 ? offset - bytes + 1 : offset) / bytes; };
    return {element(access.offset), element(access.offset + access.bytes - 1)};
  }
  SourcePlace placeOf(std::uint32_t line) const { return {kernel->place.file, static_cast<int>(line)}; }
  std::string lineText(std::uint32_t line) const { return program->placeText(placeOf(line)); }
};

// Whether an access counts as a read, or else as a write. An atomic is both.
inline bool counts(const ptx::Access& access, bool reads) {
  return access.kind != (reads ? ptx::AccessKind::store : ptx::AccessKind::load);
}

Coverage coverageOf(const KernelRun& run, int buffer, bool reads, const std::stop_token& stop);

// Why CUDA would refuse the run's launch, if it would. Throws BadInput if it is too large for gridlens.
std::optional<Refusal> refusalOf(const KernelRun& run);
// The Trace of a run that has its outcome, or that was refused.
Trace traceOf(KernelRun run, Provenance provenance, const std::stop_token& stop);

// "thread (2, 1) of block (1, 1)"
Phrase threadName(const KernelRun& run, Count id);
// "image[41]", or "image[40…43]" for a vector access.
std::string elementText(const KernelRun& run, const ptx::Access& access);
// "(5, 4)", or "(5, 4, 2)" in a volume.
std::string positionText(const BufferShape& shape, Point at);

}  // namespace gridlens
