#include "app/base/sandbox.h"
#include "app/cli/mark/feedback.h"
#include "app/cli/mark/marker.h"
#include "app/cli/output.h"
#include "app/cli/progress_line.h"
#include "app/model/guess/other_sizes.h"
#include "app/sources/engines.h"
#include "app/sources/reference.h"

namespace gridlens {
namespace {

constexpr double kUsualTimeLimit = 60;

// The first of the other sizes at which the reference has no fault; empty if there is none.
std::string secondSizeFor(const Scene& scene, const KernelLaunch& reference, const Invocation& invocation) {
  for (const Scene& other : atOtherSizes(scene, reference.binding.block, rolesOf(*reference.signature))) {
    try {
      const Trace trace = Engines().start(other, invocation.stop).finish();
      if (analyse(trace, invocation.stop).clean()) return sizeText(other.shape());
    } catch (const BadInput&) {
      continue;  // the reference is not written for this size
    }
  }
  return {};
}

// No host code runs, so marking goes on without one.
bool hasSandbox(const Invocation& invocation) {
  try {
    requireSandbox();
    return true;
  } catch (const Error&) {
    printNote(invocation.say("There is no sandbox here, so a submission can #include any file that you can read."_t));
    return false;
  }
}

struct MarkedLaunch {
  MarkedLaunch(const Scene& scene, const Invocation& invocation)
      : result(Engines().start(scene, invocation.stop).finish(), LaunchResult::Charts::onDemand),
        mark(markOf(result.analysis.findings, *invocation.language)) {
    if (mark.status == MarkStatus::pass && !result.analysis.comparesValues) mark.status = MarkStatus::fail;
    if (mark.status != MarkStatus::pass) remark = "It fails with --size {0}."_t(sizeText(scene.shape()));
    if (result.trace.kernel->program->sources.front().definesMain())
      remark = remark.then("Its main was not run: only the kernel is marked without --programs."_t);
  }

  LaunchResult result;
  Mark mark;
  Phrase remark;
};

}  // namespace

Assignment tryReferenceKernel(Scene scene, const Invocation& invocation) {
  Engines engines;
  const Trace trace = finish(engines.start(scene, invocation.stop), invocation);
  if (const Analysis analysis = analyse(trace, invocation.stop); !analysis.clean())
    throw referenceError(trace, analysis);
  const std::string size = sizeText(scene.shape());
  const std::string second = secondSizeFor(scene, *trace.kernel, invocation);
  scene = byPosition(scene, *trace.kernel, *trace.kernel);
  scene.checks.timeLimit = scene.checks.timeLimit.value_or(kUsualTimeLimit);
  return {scene,
          {{"second_size", second}, {"has_sandbox", hasSandbox(invocation)}},
          second.empty() ? "The only size is {0}: no other suits the reference and these options."_t(size)
                         : "The sizes are {0} and {1}."_t(size, second)};
}

void markKernel(MarkingJob job, const Invocation& invocation, const TellMark& tell) {
  const Language& language = *invocation.language;
  if (job.facts["has_sandbox"]) job.scene.editKernel().compile.sandbox = job.folder;
  auto shown = std::make_unique<MarkedLaunch>(job.scene, invocation);
  if (const Option size{"size", job.facts["second_size"]};
      shown->mark.status == MarkStatus::pass && !size.value.empty()) {
    auto second = std::make_unique<MarkedLaunch>(applyOptions(job.scene, {&size, 1}), invocation);
    if (second->mark.status != MarkStatus::pass) shown = std::move(second);
  }
  auto& [result, mark, remark] = *shown;
  mark.message = remark.then(mark.message).in(language);
  if (job.wantsFeedback) {
    mark.details = remarkHtml(remark, language) + findingsHtml(result.analysis.findings, job.folder, language) +
                   findingsHtml(result.analysis.hints, job.folder, language);
  }
  tell(mark);
  if (!job.wantsFeedback || result.analysis.findings.empty()) return;
  mark.details += figureHtml(result, "The launch"_t, language);
  tell(mark);
}

}  // namespace gridlens
