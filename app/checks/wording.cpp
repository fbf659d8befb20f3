#include "app/checks/wording.h"

#include <fmt/format.h>

#include "app/model/block/replayed_block.h"

namespace gridlens {

void placeAt(Finding& finding, const Trace& trace, std::initializer_list<ptx::Site> sites) {
  finding.mainFile = trace.kernel->source().path;
  for (const ptx::Site site : sites) finding.addPlaces(trace.kernel->placesOf(site));
}

void pointAt(Finding& finding, const Trace& trace, Count thread, std::initializer_list<ptx::Site> sites) {
  finding.firstRecord = trace.firstRecordOf(thread);
  placeAt(finding, trace, sites);
}

Phrase firstIs(const Trace& trace, Count thread, ptx::Site site) {
  return "The first is {0}, at {1}."_t(threadName(trace, thread), trace.kernel->lineText(site));
}

const ptx::SharedArray* sharedArrayAt(const Trace& trace, Count offset) {
  const std::vector<ptx::SharedArray>& arrays = trace.kernel->observed->sharedArrays;
  const auto after =
      std::ranges::find_if(arrays, [&](const ptx::SharedArray& array) { return offset < array.bounds.end; });
  return after == arrays.end() ? nullptr : &*after;
}

// A __shared__ array of one dimension may be cast, so its elements are taken to be as wide as the access.
NamedElement elementAt(const Trace& trace, int allocation, Count offset, Count accessBytes) {
  const bool isShared = allocation == ptx::kSharedMemory;
  const ptx::SharedArray* array = isShared ? sharedArrayAt(trace, offset) : nullptr;
  for (const BlockArray& declared : sharedArraysOf(trace)) {
    if (array && declared.firstByte == array->bounds.first && declared.shape.size() > 1)
      return {array->name, declared.elementName(declared.elementAt(offset))};
  }
  const std::string name = array ? array->name : isShared ? "__shared__" : trace.buffers[allocation].name;
  const Count index = isShared ? (offset - (array ? array->bounds.first : 0)) / accessBytes
                               : offset / trace.buffers[allocation].type.bytes;
  return {name, fmt::format("{}[{}]", name, index)};
}

Phrase verbOf(ptx::AccessKind kind) {
  return kind == ptx::AccessKind::load ? "reads"_t : kind == ptx::AccessKind::store ? "writes"_t : "updates"_t;
}

Phrase checksLeftOut(const Trace& trace) {
  if (!trace.kernel || trace.refusal) return {};
  const Phrase bounds = trace.scene.checks.all ? Phrase() : "Only bounds were checked."_t;
  return bounds.then(trace.provenance.onGpu ? "The values come from the GPU, and the checks and counts from the CPU."_t
                                            : Phrase());
}

}  // namespace gridlens
