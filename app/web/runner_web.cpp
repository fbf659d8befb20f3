// The worker's program: it compiles, builds and runs what the page asks for. app/web/worker/worker.ts calls it.

#include "app/program/parcel/jobs.h"
#include "app/program/parcel/run_packer.h"

extern "C" {
// Both copy the bytes. Attachments belong to the reply that follows them.
void runnerAttach(const std::uint8_t* bytes, std::size_t size);
void runnerReply(const std::uint8_t* bytes, std::size_t size);
}

namespace gridlens::parcel {
namespace {

std::optional<Executable> lastBuilt;

void reply(Reply kind, Parcel parcel) {
  for (const Attachment& attached : parcel.attachments) runnerAttach(attached.data.get(), attached.size);
  const std::vector<std::uint8_t> bytes = Encoded::to_cbor(Encoded::array({kind, std::move(parcel.contents)}));
  runnerReply(bytes.data(), bytes.size());
}

Parcel compileKernel(CompileRequest request) {
  const Compiler& compiler = installedCompiler();
  request.target = compiler.targetFor(request.target, {}).number;
  CompiledKernel kernel{compiler.compile(request, {})};
  if (kernel.compiled.errors.empty())
    kernel.assembled = compiler.assemble({kernel.compiled.ptx.optimised, "sm_" + std::to_string(request.target)}, {});
  return {encode(kernel)};
}

Parcel runToEnd(RunOptions options) {
  RunPacker packer;
  options.onChange = [&](const ProgramRun& soFar) { reply(Reply::soFar, packer.pack(soFar)); };
  return packer.pack(runProgram(lastBuilt.value(), options, {}).finish());
}

Parcel carryOut(Job kind, const Encoded& body) {
  if (kind == Job::compile) return compileKernel(decode<CompileRequest>(body));
  if (kind == Job::run) return runToEnd(decode<RunOptions>(body));
  const auto job = decode<BuildJob>(body);
  return {encode(lastBuilt.emplace(buildProgram(job.words, job.arch, {})))};
}

}  // namespace

extern "C" __attribute__((used, export_name("runnerDo"))) void runnerDo(const std::uint8_t* bytes, std::size_t size) {
  try {
    const Encoded job = Encoded::from_cbor(bytes, bytes + size);
    reply(Reply::done, carryOut(job.at(0).get<Job>(), job.at(1)));
  } catch (const std::exception& thrown) {
    Failure failure{describe(thrown), dynamic_cast<const BadInput*>(&thrown) != nullptr};
    if (const auto* error = dynamic_cast<const BuildError*>(&thrown)) failure.errors = error->errors;
    reply(Reply::failed, {encode(failure)});
  }
}

}  // namespace gridlens::parcel
