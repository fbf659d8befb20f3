// Stands in for the compiler, which only the worker has.

#include "app/ui/state/not_yet.h"
#include "app/ui/state/worker_job.h"

namespace gridlens {
namespace {

class WorkerCompiler final : public Compiler {
  CompilerTarget targetFor(int capability, const std::stop_token& /*stop*/) const override { return {capability}; }

  Compiled compile(const CompileRequest& request, const std::stop_token& /*stop*/) const override {
    if (parcel::Encoded wanted = parcel::encode(request); !job_ || job_->wasCancelled() || wanted != asked_) {
      asked_ = std::move(wanted);
      job_.emplace(parcel::Job::compile, asked_, request.sources.front().path.parent_path(), "Compiling the kernel…"_t);
    }
    std::optional<parcel::Parcel> answer;
    try {
      answer = job_->take();
    } catch (const Error&) {
      job_.reset();
      throw;
    }
    if (!answer) throw NotYet(job_->progress());
    job_.reset();
    parcel::decodeInto(answer->contents, last_);
    return last_.compiled;
  }

  // The PTX of an example or a .ptx file is no reason to fetch the compiler.
  Assembled assemble(const AssembleRequest& request, const std::stop_token& /*stop*/) const override {
    if (request.ptx == last_.compiled.ptx.optimised) return last_.assembled;
    return {
        .note = "There is no ptxas."_t.then(
            "Registers were not counted, and nvcc's limits on static shared and constant memory were not checked."_t)};
  }

  mutable std::optional<WorkerJob> job_;
  mutable parcel::Encoded asked_;
  mutable parcel::CompiledKernel last_;
};

}  // namespace

const Compiler& installedCompiler() {
  static const WorkerCompiler compiler;
  return compiler;
}

}  // namespace gridlens
