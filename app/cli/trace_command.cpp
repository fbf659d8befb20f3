#include <charconv>

#include "app/cli/command.h"
#include "app/cli/kernel_report.h"
#include "app/cli/output.h"
#include "app/cli/progress_line.h"
#include "app/sources/engines.h"

namespace gridlens {
namespace {

constexpr std::size_t kBytesPerWrite = std::size_t{1} << 16;

void appendRow(std::string& rows, const BufferShape& shape, Count id, const Record& record, const std::string& state) {
  const auto [x, y, z] = shape.coordinatesOf({record.x, record.y});
  const Dim3 block = record.block();
  const Dim3 thread = record.thread();
  char row[128];
  char* end = row;
  for (const std::uint32_t number :
       {block.x, block.y, block.z, thread.x, thread.y, thread.z, static_cast<std::uint32_t>(id),
        static_cast<std::uint32_t>(x), static_cast<std::uint32_t>(y), static_cast<std::uint32_t>(record.index)}) {
    end = std::to_chars(end, end + 10, number).ptr;
    *end++ = ',';
  }
  rows.append(row, end - row).append(state);
  if (shape.depth > 1) rows += "," + std::to_string(z);
  rows.push_back('\n');
}

ExitStatus runTrace(Invocation& invocation) {
  const Scene scene = invocation.scene();
  Engines engines;
  const Trace trace = finish(engines.start(scene, invocation.stop), invocation);
  noteFallback(invocation, trace);
  if (trace.refusal) printNote(invocation.say("{0}."_t("CUDA refuses this launch"_t).then(trace.refusal->why)));
  if (trace.kernel) {
    printKernelTrace(trace, invocation);
    return ExitStatus::clean;
  }

  std::string rows = "block_x,block_y,block_z,thread_x,thread_y,thread_z,thread_id,x,y,index,state";
  const BufferShape shape = trace.shape();
  rows += shape.depth > 1 ? ",z\n" : "\n";
  try {
    forEachThread(trace, 0, trace.threads, [&](Count id, std::span<const Record> start) {
      const bool isWhole = std::ssize(start) == trace.firstRecordOf(id + 1) - trace.firstRecordOf(id);
      ThreadState state = stateOf(start);
      const auto printRun = [&](Count /*first*/, std::span<const Record> records) {
        for (const Record& record : records) {
          appendRow(rows, shape, id, record, nameOf(state));
          if (rows.size() < kBytesPerWrite) continue;
          if (!print(rows)) throw Cancelled();
          rows.clear();
        }
      };
      if (isWhole) return printRun(0, start);
      forEachRunOfThread(trace, id,
                         [&](Count /*first*/, std::span<const Record> run) { state = std::max(state, stateOf(run)); });
      forEachRunOfThread(trace, id, printRun);
    });
  } catch (const Cancelled&) {
    return ExitStatus::clean;
  }
  print(rows);
  return ExitStatus::clean;
}

}  // namespace

Command traceCommand() { return {"trace", "Launch, and print every thread's record as CSV", true, {}, runTrace}; }

}  // namespace gridlens
