#include "app/ui/state/cost_state.h"

#include "app/ui/state/program_actions.h"
#include "app/ui/state/program_state.h"

namespace gridlens {

RunPosition runPositionOf(const Workspace& work) {
  const ProgramState* program = work.document.program.get();
  if (!program) return {};
  return {program->run, program->launch ? program->launch->launch.value_or(0) : 0, work.layout.rivalLaunch,
          !showsProgramAsItRan(work)};
}

CostSubject costSubjectOf(const Workspace& work) {
  return {*work.result(), work.document.compared.get(), runPositionOf(work), work.layout.times};
}

void chooseGpu(Workspace& work, const std::string& name) {
  const Option gpu{"gpu", name};
  const Scene scene = applyOptions(work.scene(), {&gpu, 1});
  work.layout.times.reset();
  work.document.program ? work.document.program->runOnGpuOf(scene) : work.edit(scene);
}

}  // namespace gridlens
