#include "app/cli/kernel_report.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "app/base/encoding.h"
#include "app/base/parallel.h"
#include "app/base/text.h"
#include "app/checks/wording.h"
#include "app/cli/findings_report.h"
#include "app/cli/output.h"
#include "app/model/cost/cost_words.h"
#include "app/model/hardware/wording.h"
#include "app/model/kernel/comparison.h"
#include "app/model/kernel/launch.h"

namespace gridlens {

std::vector<Phrase> kernelLines(const Report& report) {
  const KernelLaunch& launch = *report.trace.kernel;
  std::vector<Phrase> lines;
  if (report.loads && !report.trace.refusal) {
    lines.push_back("Loads:   {0} {0|request|requests}, {1} {1|sector|sectors} of 32 bytes (model)"_t(
        grouped(report.loads->requests), grouped(report.loads->sectors)));
  }
  if (const std::optional<WarpCosts>& costs = report.analysis.costs) {
    if (costs->loadRequests + costs->storeRequests > 0) {
      lines.push_back(
          "Shared:  {0} load {0|request|requests} in {1} {1|pass|passes}, {2} store {2|request|requests} in {3} {3|pass|passes} (model)"_t(
              grouped(costs->loadRequests), grouped(costs->loadPasses), grouped(costs->storeRequests),
              grouped(costs->storePasses)));
    }
    lines.push_back("Branch:  the lanes part at {0} of {1} conditional {1|branch|branches} of warps"_t(
        grouped(costs->divergentBranches), grouped(costs->branches)));
  }
  if (launch.signature->registers) {
    lines.push_back("Needs:   {0} ({1})"_t(needsText(launch.needs()), launch.sm.title()));
  }
  if (launch.cost) {
    lines.push_back("Cost:    {0}"_t(estimateSentence(*launch.cost)));
    lines.push_back("Bound:   {0}"_t(boundSentence(*launch.cost)));
    if (launch.cost->measuredMs)
      lines.push_back("Timed:   {0}, measured on the {1}."_t(millisecondsText(*launch.cost->measuredMs),
                                                             report.trace.provenance.device));
  }
  if (const Buffer* shown = report.trace.shownBuffer()) {
    lines.push_back((report.trace.shown.reads ? "Counted: the reads of {0} ({1})."_t
                                              : "Counted: the writes to {0} ({1})."_t)(shown->name, shown->type.name)
                        .then(valuesNote(report.trace)));
  }
  const std::vector<std::string> inferred = inferredFlags(report.trace.scene, *launch.signature, launch.binding);
  if (!inferred.empty()) lines.push_back("Guessed: {0}"_t(join(inferred, " ")));
  if (launch.binding.takesOneBlock) lines.push_back("Note:    {0}"_t(oneBlockNote()));
  for (const Phrase& note : launch.program->notes) lines.push_back("Note:    {0}"_t(note));
  if (const Phrase note = checksLeftOut(report.trace); !note.empty()) lines.push_back("Note:    {0}"_t(note));
  if (launch.result.printed.empty()) return lines;
  lines.push_back(launch.result.printedIsCut ? "Printed, and cut short:"_t : "Printed:"_t);
  for (const std::string_view line : split(trim(launch.result.printed), '\n')) {
    lines.emplace_back("  " + excerpt(replaceAll(line, "\t", " "), 1000));
  }
  return lines;
}

void addKernelJson(const Report& report, nlohmann::ordered_json& json) {
  const KernelLaunch& launch = *report.trace.kernel;
  const Buffer* shown = report.trace.shownBuffer();
  if (!report.analysis.comparesValues) json["result"] = nullptr;
  json["loads"] = nullptr;
  if (report.loads) json["loads"] = {{"requests", report.loads->requests}, {"sectors", report.loads->sectors}};
  addCostsJson(report.analysis.costs, launch.cost.get(), json);
  json["kernel"] = {
      {"entry", launch.signature->name},
      {"buffer", shown ? nlohmann::ordered_json(shown->name) : nullptr},
      {"inferred", inferredFlags(report.trace.scene, *launch.signature, launch.binding)},
      {"printed", decodeText(launch.result.printed)},
      {"arch", launch.sm.capability},
      {"registers", launch.signature->registers ? nlohmann::ordered_json(*launch.signature->registers) : nullptr},
      {"static_shared_bytes", launch.signature->sharedBytes},
      {"notes", nlohmann::ordered_json::array()}};
  for (const Phrase& note : launch.program->notes) json["kernel"]["notes"].push_back(note.english());
}

void printKernelTrace(const Trace& trace, const Invocation& invocation) {
  constexpr std::size_t kBytesPerWrite = std::size_t{1} << 16;
  constexpr std::array kKinds{"load", "store", "atomic"};
  const bool hasZ = std::ranges::any_of(trace.buffers, [](const Buffer& buffer) { return buffer.shape.depth > 1; });
  std::string rows =
      "block_x,block_y,block_z,thread_x,thread_y,thread_z,thread_id,x,y,index,state,buffer,kind,bytes,line,performed";
  rows += hasZ ? ",z\n" : "\n";
  const auto flush = [&] { return rows.size() < kBytesPerWrite || print(std::exchange(rows, {})); };
  bool cut = false;
  const auto printBlock = [&](Count number, const ptx::BlockAccesses& listed) {
    throwIfStopped(invocation.stop);
    cut |= listed.areCut;
    const Dim3 block = unflatten(number, trace.grid);
    for (Count local = 0; local < trace.threadsPerBlock(); ++local) {
      const Dim3 thread = unflatten(local, trace.block);
      const std::string who = fmt::format("{},{},{},{},{},{},{}", block.x, block.y, block.z, thread.x, thread.y,
                                          thread.z, number * trace.threadsPerBlock() + local);
      const std::vector<ptx::Access>& accesses = listed.ofThread[local];
      const bool outside =
          std::ranges::any_of(accesses, [&](const ptx::Access& access) { return trace.isOutside(access); });
      if (accesses.empty()) rows += who + ",,,,idle,,,,," + (hasZ ? ",\n" : "\n");
      for (const ptx::Access& access : accesses) {
        const Buffer& buffer = trace.buffers[access.buffer];
        const Count index = buffer.elementsOf(access).first;
        const Triple<Count> at = buffer.shape.coordinatesOf(buffer.shape.pixelOf(index));
        rows += fmt::format("{},{},{},{},{},{},{},{},{}", who,
                            buffer.isOutside(access) ? "," : fmt::format("{},{}", at.x, at.y), index,
                            nameOf(outside ? ThreadState::outOfBounds : ThreadState::valid), buffer.name,
                            kKinds.at(static_cast<std::size_t>(access.kind)), access.bytes, Count{access.line},
                            Count{access.performed});
        rows += !hasZ ? "\n" : buffer.isOutside(access) ? ",\n" : fmt::format(",{}\n", at.z);
        if (!flush()) return false;
      }
    }
    return flush();
  };
  if (!trace.refusal) trace.kernel->result.accesses->forEachBlock(printBlock);
  print(rows);
  if (cut) printNote(invocation.say("Of long loops, only the start is listed."_t));
}

}  // namespace gridlens
