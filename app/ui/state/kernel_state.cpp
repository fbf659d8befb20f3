#include "app/ui/state/kernel_state.h"

#include <utility>

#include "app/io/kernel_options.h"
#include "app/model/kernel/launch.h"
#include "app/ui/state/program_actions.h"

namespace gridlens {
namespace {

void startAfresh(Scene& scene, KernelChoice kernel) {
  kernel.blockIsOpen = true;
  scene.source = std::move(kernel);
  scene.checks = {};
  scene.block = Scene().block;
  scene.coords = Coords::xy;
  scene.sharedBytes.reset();
  scene.setGrid(GridRule::ceil);
}

}  // namespace

void openKernel(Workspace& work, const Path& path) {
  Scene scene = work.scene();
  chooseKernel(scene, utf8(path));
  if (scene.codeFile() == work.scene().codeFile()) return work.document.relaunch();
  startAfresh(scene, {scene.codeFile()});
  scene.depth = 1;
  scene.chosenPitch.reset();
  work.edit(scene);
}

void chooseEntry(Workspace& work, const std::string& entry) {
  Scene scene = work.scene();
  if (scene.entry() == entry) return;
  // Another instance of a template keeps a launch that was chosen, so that the two can be compared.
  const auto templateOf = [](const std::string& name) { return name.substr(0, name.find('<') + 1); };
  if (!scene.kernel().blockIsOpen && !templateOf(entry).empty() && templateOf(entry) == templateOf(scene.entry())) {
    scene.editKernel().entry = entry;
    return work.edit(scene);
  }
  startAfresh(scene, {.file = scene.codeFile(),
                      .entry = entry,
                      .compile = scene.kernel().compile,
                      .reference = scene.kernel().reference});
  scene.checks.tolerance = work.scene().checks.tolerance;
  work.selection.clear();
  work.edit(scene);
}

const KernelLaunch* currentRun(const Workspace& work) {
  if (!work.result()) return nullptr;
  const Scene& launched = work.result()->scene();
  const bool isSame = launched.codeFile() == work.scene().codeFile() && launched.entry() == work.scene().entry();
  return isSame ? work.result()->trace.kernel.get() : nullptr;
}

bool showsResult(const Workspace& work) {
  if (!work.result() || work.document.lacksLaunch()) return false;
  if (showsProgramAsItRan(work) && !work.document.launches.failure.empty()) return false;
  const bool sameKernel = !work.scene().isLesson() ? currentRun(work) != nullptr : !work.result()->trace.kernel;
  return sameKernel || (work.document.launches.failure.empty() && !work.document.launchIsSlow());
}

std::optional<KernelError> kernelError(const Workspace& work) {
  if (!work.document.launches.error) return std::nullopt;
  try {
    std::rethrow_exception(work.document.launches.error);
  } catch (const KernelError& error) {
    return error.program->sources.front().path == work.scene().codeFile() ? std::optional(error) : std::nullopt;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

Scene sceneAsLaunched(const Workspace& work) {
  Scene scene = work.scene();
  const KernelLaunch* run = currentRun(work);
  if (!run || !scene.kernel().blockIsOpen) return scene;
  scene.editKernel().blockIsOpen = false;
  if (scene.block != Scene().block) return scene;
  scene.block = run->binding.block;
  if (run->binding.takesOneBlock && scene.gridRule == GridRule::ceil) scene.setGrid(GridRule::byHand, {1, 1, 1});
  return scene;
}

Dim3 launchedGrid(const Workspace& work) {
  const KernelLaunch* run = currentRun(work);
  return run && work.scene().gridRule != GridRule::byHand ? run->binding.grid : work.scene().grid();
}

}  // namespace gridlens
