#include "app/ui/state/document.h"

#include "app/ui/state/program_state.h"

namespace gridlens {
namespace {

constexpr double kQuickLaunchSeconds = 0.4;

}  // namespace

void Document::update(double now) {
  now_ = now;
  if (!awaitsRun()) sceneBeforeRun.reset();
  if (submitted_ != scene()) relaunch();
  launches.poll(now);
}

void Document::relaunch() {
  if (launches.upToDate()) submittedAt_ = now_;
  submitted_ = scene();
  if (!lacksLaunch()) launches.submit(scene());
  scheduler.wake();
}

bool Document::launchIsSlow() const {
  return !launches.upToDate() && (!result() || now_ - submittedAt_ > kQuickLaunchSeconds);
}

bool Document::lacksLaunch() const { return program && !program->launch; }

bool Document::followKernelFile(double now) {
  const KernelChoice& kernel = scene().kernel();
  const bool hasFile = !kernel.file.empty() && !kernel.isExample();
  if (hasFile && kernelFile_.changed({kernel}, now)) relaunch();
  const bool hasMain = hasFile && kernelFile_.seesMain();
  if (std::exchange(fileHasMain_, hasMain) != hasMain) scheduler.wake();
  return hasFile;
}

}  // namespace gridlens
