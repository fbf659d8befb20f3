// The CUDA toolkit as a Compiler.

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <set>

#include "app/base/files.h"
#include "app/base/parallel.h"
#include "app/base/text.h"
#include "app/compile/cache.h"
#include "app/compile/device_code.h"
#include "app/compile/nvcc.h"
#include "app/compile/nvcc_output.h"
#include "app/compile/sources.h"

namespace gridlens {
namespace {

constexpr std::size_t kLargestPtx = std::size_t{256} << 20;
constexpr std::chrono::seconds kLongestAssembly{120};

// The cache only saves time here, so a folder that cannot be written costs no result.
void tryToKeep(std::string_view madeFrom, std::string bytes) {
  try {
    keepInCache(madeFrom, std::move(bytes));
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
  }
}

std::set<int> targetsOf(const Nvcc& nvcc, const std::stop_token& stop) {
  const std::string key = nvcc.identity() + "targets";
  std::optional<std::string> list = findInCache(key);
  const bool isKnown = list.has_value();
  if (!isKnown) list = nvcc.run({{"--list-gpu-arch"}}, WorkFolder(), stop).output;
  std::set<int> targets;
  for (const std::string_view line : split(*list, '\n')) {
    const std::optional<Count> number = parseInteger(replaceAll(trim(line), "compute_", ""));
    if (number) targets.insert(static_cast<int>(*number));
  }
  if (!isKnown && !targets.empty()) tryToKeep(key, *list);
  return targets;
}

std::string capabilityText(int number) { return fmt::format("{}.{}", number / 10, number % 10); }

Nvcc::Words flagsFor(const CompileRequest& request) {
  Nvcc::Words flags{"-ptx", "--extended-lambda", "-Wno-deprecated-gpu-targets",
                    "-arch=compute_" + std::to_string(request.target)};
  if (!request.options.standard.empty()) flags.push_back("-std=" + workingStandard(request.options.standard));
  if (request.options.relaxedConstexpr) flags.emplace_back("--expt-relaxed-constexpr");
  return flags;
}

std::string keyOf(const Nvcc& nvcc, const CompileRequest& request) {
  std::string key = nvcc.identity() + join(flagsFor(request), " ") + "\n" + join(request.options.macros, "\n");
  for (const Path& folder : request.options.includePaths) key += "\n-I" + utf8(folder);
  // A submission's copy is in another folder each time.
  const Path& sandbox = request.options.sandbox;
  for (const SourceFile& source : request.sources)
    key += "\n" + utf8(sandbox.empty() ? source.path : source.path.lexically_relative(sandbox)) + digestOf(source.text);
  return key;
}

struct NvccResult {
  CompiledPtx ptx;
  std::string output;
};

NvccResult runOnCopies(const Nvcc& nvcc, CompileRequest request, const std::stop_token& stop) {
  request.sources.front().text += instantiationOf(request.instance);
  const WorkFolder folder;
  Nvcc::Words flags = flagsFor(request);
  std::ranges::copy(stageSources(request.sources, request.options, folder.path()), std::back_inserter(flags));
  // The PTX, unless it does not compile, and what nvcc printed.
  const auto compile = [&](const std::string& mode, const std::string& file) -> std::pair<std::string, std::string> {
    Nvcc::Job job{flags};
    if (!request.options.sandbox.empty()) job.sandbox = sandboxWithToolchain({});
    job.arguments.insert(job.arguments.end(), {mode, "-o", file});
    const ProcessResult result = nvcc.run(job, folder, stop);
    if (result.timedOut) {
      throw fileError(request.sources.front().path, "nvcc did not finish in {0} seconds"_t(job.limit.count()));
    }
    if (!result.succeeded && !trim(result.output).empty()) return {"", result.output};
    if (std::error_code error; !result.succeeded || !exists(folder.path() / file, error)) {
      throw Error("nvcc failed without a message. Is there room for temporary files?"_t);
    }
    return {readFile(folder.path() / file, kLargestPtx), result.output};
  };
  auto debugging = std::async(coreCount() > 1 ? std::launch::async : std::launch::deferred, compile, "-G", "debug.ptx");
  const auto [optimised, output] = compile("-lineinfo", "optimised.ptx");
  if (optimised.empty()) return {{}, output};
  const auto [debug, debugOutput] = debugging.get();
  return debug.empty() ? NvccResult{{}, debugOutput} : NvccResult{{optimised, debug}, output};
}

// Host code that needs a library which is not here is left out.
NvccResult runOnDeviceCode(const Nvcc& nvcc, CompileRequest request, const std::stop_token& stop) {
  NvccResult result = runOnCopies(nvcc, request, stop);
  if (!result.ptx.optimised.empty()) return result;
  if (errorsIn(result.output, request.sources).front().place.line == 0) nvcc.requireWorking(stop);
  const std::size_t missing = result.output.find(": fatal error");
  if (missing == std::string::npos || !namesHostLibrary(split(result.output.substr(missing), '\n').front()))
    return result;
  for (SourceFile& source : request.sources) source.text = withoutHostCode(source.text);
  return runOnCopies(nvcc, request, stop);
}

Assembled leftOut(const Phrase& why) {
  return {
      .note = why.then(
          "Registers were not counted, and nvcc's limits on static shared and constant memory were not checked."_t)};
}

class NvccCompiler final : public Compiler {
  CompilerTarget targetFor(int capability, const std::stop_token& stop) const override {
    const std::set<int> targets = findNvcc().empty() ? std::set<int>() : targetsOf(Nvcc(), stop);
    if (targets.empty() || targets.contains(capability)) return {capability};
    const auto newer = targets.upper_bound(capability);
    const int nearest = newer == targets.begin() ? *newer : *std::prev(newer);
    return {nearest, "This nvcc cannot compile for compute capability {0}, so the code is that for {1}."_t(
                         capabilityText(capability), capabilityText(nearest))};
  }

  Compiled compile(const CompileRequest& request, const std::stop_token& stop) const override {
    const Nvcc nvcc;
    const std::string key = keyOf(nvcc, request) + request.instance;
    NvccResult result;
    if (const std::optional<std::string> kept = findInCache(key)) {
      const std::vector<std::string_view> parts = split(*kept, '\0');
      result = {{std::string(parts.at(0)), std::string(parts.at(1))}, std::string(parts.at(2))};
    } else {
      result = runOnDeviceCode(nvcc, request, stop);
      if (result.ptx.optimised.empty()) return {.errors = errorsIn(result.output, request.sources)};
      tryToKeep(key, result.ptx.optimised + '\0' + result.ptx.debug + '\0' + result.output);
    }
    return {result.ptx, {}, warningsIn(result.output, request.sources)};
  }

  // With the ptxas beside nvcc, or else the one on PATH.
  Assembled assemble(const AssembleRequest& request, const std::stop_token& stop) const override {
    const auto& [ptx, target, isRelocatable] = request;
    const Path nvcc = findNvcc();
    const Path ptxas = nvcc.empty() ? programOnPath("ptxas") : programIn(nvcc.parent_path(), "ptxas");
    if (ptxas.empty()) return leftOut("There is no ptxas."_t);
    // With the text itself in the key, a submission could choose which of the cache's files it names.
    const std::string key =
        (nvcc.empty() ? utf8(ptxas) : Nvcc().identity()) + target + (isRelocatable ? "-c" : "") + digestOf(ptx);
    if (const std::optional<std::string> kept = findInCache(key)) return assembledFrom(*kept);
    const WorkFolder folder;
    writeFile(folder.path() / "kernel.ptx", ptx);
    Nvcc::Words words{"-v", "-w", "-arch=" + target, "kernel.ptx", "-o", "kernel.cubin"};
    if (isRelocatable) words.emplace_back("-c");
    if (const std::optional<Count> most = registerLimitIn(ptx)) words.push_back(fmt::format("-maxrregcount={}", *most));
    const ProcessResult result = runProcess(ptxas, words, folder, kLongestAssembly, stop);
    if (result.succeeded) tryToKeep(key, result.output);
    Assembled assembled = assembledFrom(result.output);
    if (result.succeeded || !assembled.errors.empty()) return assembled;
    return leftOut("ptxas could not judge the file ({0})."_t(excerpt(split(result.output, '\n').front(), 200)));
  }
};

}  // namespace

const Compiler& installedCompiler() {
  static const NvccCompiler compiler;
  return compiler;
}

}  // namespace gridlens
