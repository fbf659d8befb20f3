#include "app/cli/kernel/report.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "app/base/encoding.h"
#include "app/base/text.h"
#include "app/cli/output.h"
#include "app/model/kernel/run.h"

namespace gridlens {

std::vector<Phrase> kernelLines(const Report& report) {
  const KernelRun& run = *report.trace.kernel;
  std::vector<Phrase> lines;
  if (report.loads && !report.trace.refusal) {
    lines.push_back("Loads:   {0} {0|request|requests}, {1} {1|sector|sectors} of 32 bytes (model)"_t(
        grouped(report.loads->requests), grouped(report.loads->sectors)));
  }
  if (const KernelBuffer* shown = run.shownBuffer()) {
    lines.push_back((run.binding.showsReads ? "Counted: the reads of {0} ({1}). Values are not checked."_t
                                            : "Counted: the writes to {0} ({1}). Values are not checked."_t)(
        shown->name, shown->type.name));
  }
  const std::vector<std::string> inferred = inferredFlags(run.scene, *run.kernel, run.binding);
  if (!inferred.empty()) lines.push_back("Guessed: {0}"_t(join(inferred, " ")));
  if (run.binding.takesOneBlock) lines.push_back("Note:    {0}"_t(oneBlockNote()));
  if (run.outcome.printed.empty()) return lines;
  lines.push_back(run.outcome.printedIsCut ? "Printed, and cut short:"_t : "Printed:"_t);
  for (const std::string_view line : split(trim(run.outcome.printed), '\n')) {
    lines.emplace_back("  " + excerpt(replaceAll(line, "\t", " "), 1000));
  }
  return lines;
}

void addKernelJson(const Report& report, nlohmann::ordered_json& json) {
  const KernelRun& run = *report.trace.kernel;
  const KernelBuffer* shown = run.shownBuffer();
  json["result"] = json["loads"] = nullptr;
  if (shown && shown->shape.depth > 1) json["size"] = {shown->shape.width, shown->shape.height, shown->shape.depth};
  if (report.loads) json["loads"] = {{"requests", report.loads->requests}, {"sectors", report.loads->sectors}};
  for (std::size_t i = 0; i < report.analysis.findings.size(); ++i) {
    const int line = report.analysis.findings[i].line;
    json["findings"][i]["line"] = line > 0 ? nlohmann::ordered_json(line) : nullptr;
  }
  json["kernel"] = {{"entry", run.kernel->name},
                    {"buffer", shown ? nlohmann::ordered_json(shown->name) : nullptr},
                    {"inferred", inferredFlags(run.scene, *run.kernel, run.binding)},
                    {"printed", decodeText(run.outcome.printed)}};
}

void printKernelTrace(const Trace& trace) {
  constexpr std::size_t kBytesPerWrite = std::size_t{1} << 16;
  constexpr std::array kKinds{"load", "store", "atomic"};
  const KernelRun& run = *trace.kernel;
  std::string rows =
      "block_x,block_y,block_z,thread_x,thread_y,thread_z,thread_id,x,y,index,state,buffer,kind,bytes,line,performed\n";
  for (Count id = 0; id < trace.threads; ++id) {
    const Dim3 block = unflatten(id / trace.threadsPerBlock(), trace.grid);
    const Dim3 thread = unflatten(id % trace.threadsPerBlock(), trace.scene.block);
    const std::string who =
        fmt::format("{},{},{},{},{},{},{}", block.x, block.y, block.z, thread.x, thread.y, thread.z, id);
    const std::span<const ptx::Access> accesses = run.outcome.accessesOf(id);
    const bool outside =
        std::ranges::any_of(accesses, [&](const ptx::Access& access) { return run.isOutside(access); });
    if (accesses.empty()) rows += who + ",,,,idle,,,,,\n";
    for (const ptx::Access& access : accesses) {
      const KernelBuffer& buffer = run.bufferOf(access);
      const Count index = run.elementsOf(access).first;
      const Count pitch = buffer.shape.pitch;
      rows += fmt::format("{},{},{},{},{},{},{},{},{}\n", who,
                          run.isOutside(access) ? "," : fmt::format("{},{}", index % pitch, index / pitch), index,
                          nameOf(outside ? ThreadState::outOfBounds : ThreadState::valid), buffer.name,
                          kKinds.at(static_cast<std::size_t>(access.kind)), access.bytes, Count{access.line},
                          Count{access.performed});
      if (rows.size() >= kBytesPerWrite && !print(std::exchange(rows, {}))) return;
    }
    if (rows.size() >= kBytesPerWrite && !print(std::exchange(rows, {}))) return;
  }
  print(rows);
}

}  // namespace gridlens
