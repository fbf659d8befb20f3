// A task that is stopped is destroyed, and its job with it.

#include "app/program/parcel/run_packer.h"
#include "app/ui/state/program_runner.h"
#include "app/ui/state/worker_job.h"
#include "app/ui/toolkit/browser.h"

namespace gridlens {

Scheduler programScheduler(const Scheduler& usual) { return usual; }

Task<Executable> startBuilding(ProgramRequest request, std::string arch, std::stop_token /*stop*/) {
  browserTellEditor("save", "");
  WorkerJob job(parcel::Job::build, parcel::encode(parcel::BuildJob{request.words, arch}), request.file.parent_path(),
                "Compiling the program…"_t);
  while (true) {
    if (const auto built = job.take()) co_return parcel::decode<Executable>(built->contents);
    co_yield job.progress();
  }
}

Task<ProgramRun> startRunning(Executable /*executable*/, RunOptions options, std::stop_token /*stop*/) {
  WorkerJob job(parcel::Job::run, parcel::encode(options), {}, "Running the program…"_t);
  parcel::RunUnpacker unpacker;
  while (true) {
    bool hasGrown = false;
    try {
      for (; const auto news = job.take(); hasGrown = true) unpacker.add(*news);
    } catch (const Error&) {
      options.onChange(unpacker.run);
      throw;
    }
    if (job.isDone()) co_return std::move(unpacker.run);
    if (hasGrown) options.onChange(unpacker.run);
    co_yield job.progress();
  }
}

}  // namespace gridlens
