#include "app/ui/workspace.h"

#include <cmath>
#include <utility>

#include "app/base/error.h"
#include "app/io/scene_options.h"
#include "app/ui/course/course.h"
#include "app/ui/dialogs/dialogs.h"
#include "app/ui/documents.h"
#include "app/ui/program/program_ui.h"
#include "app/ui/sharing.h"

namespace gridlens {
namespace {

constexpr double kNoticeSeconds = 4;
constexpr double kQuickLaunchSeconds = 0.4;

}  // namespace

Workspace::Workspace(const WindowRequest& request, std::function<void()> wakeFrameLoop)
    : scheduler{std::move(wakeFrameLoop)},
      history(request.scene ? *request.scene : loadLastScene()),
      settings(loadSettings()),
      languageOverride(request.language.empty() && request.scene ? request.scene->language : request.language),
      page(request.page),
      storedScene_(request.scene ? Scene() : scene()),
      storedSettings_(settings) {
  startCourse(*this, request);
  if (!request.link.empty()) {
    openLink(*this, request.link);
    if (!request.language.empty()) languageOverride = request.language;
    if (request.scene && !course.lesson && !course.puzzle) history = History(*request.scene);
  }
  // The user is asked once, so the scene that lacks its image is not kept.
  if (!request.scene && request.link.empty() && request.lesson.empty() && askForMissingImage(*this, lastSceneFile()))
    storedScene_.reset();
  if (request.program) startProgram(*this, *request.program);
  relaunch();
}

const Language& Workspace::language() const {
  for (const std::string& wanted : {languageOverride, settings.language, userLocale()}) {
    const Language* found = Language::find(wanted);
    if (found && (found->code != "zh" || canDrawChinese())) return *found;
  }
  return Language::english();
}

DrawContext Workspace::contextOf(const LaunchResult& shown, double em) {
  DrawContext context{shown, paletteOf(settings.theme), language(), em, settings.labels};
  context.concealed = concealed;
  context.inside = inside;
  context.namesCauses = restriction.explains;
  context.mistake = course.knownMistake();
  context.span = span;
  context.backdrop = backdrop;
  if (context.labels == CellLabel::automatic) context.labels = restriction.labels.value_or(context.labels);
  if (&shown == result()) {
    context.playback = playback;
    context.focus = focus();
    context.anchor = selection.pinned.in(shown);
  } else if (const Focus* selected = focus()) {
    selection.inCompared.target = sameTargetIn(shown, *result(), *selected);
    context.focus = selection.inCompared.in(shown);
    if (selection.pinned.target) context.anchor = context.focus;
  }
  return context;
}

void Workspace::relaunch() {
  if (launches.upToDate()) submittedAt_ = now;
  submitted_ = scene();
  if (!lacksLaunch(*this)) launches.submit(scene());
  wake();
}

bool Workspace::launchIsSlow() const {
  return !launches.upToDate() && (!result() || now - submittedAt_ > kQuickLaunchSeconds);
}

bool Workspace::followKernelFile(double time) {
  const KernelChoice& kernel = scene().kernel;
  if (program) {
    followProgramFiles(*this, time);
    return true;
  }
  const bool hasFile = kernel.chosen() && !kernel.isExample();
  if (hasFile && kernelFile_.changed(kernel, time)) relaunch();
  const bool hasMain = hasFile && kernelFile_.source() && definesMain(*kernelFile_.source());
  if (std::exchange(fileHasMain, hasMain) != hasMain) wake();
  return hasFile;
}

const Panel* Workspace::panel(const std::string& id) const {
  const auto found = std::ranges::find(panels, id, &Panel::id);
  return found == panels.end() ? nullptr : &*found;
}

void Workspace::pollLaunches() {
  const auto shownSize = [&] { return result() ? Point{result()->scene().width, result()->scene().height} : Point(); };
  const Point sizeBefore = shownSize();
  const auto shownKernel = [&] { return result() ? result()->scene().kernel.file : Path(); };
  const Path kernelBefore = shownKernel();
  const std::size_t serialBefore = result() ? result()->serial : 0;
  launches.poll(now);
  if (!result() || result()->serial == serialBefore) return;
  playback.threadsRun.reset();
  playing = false;
  // A lesson sets the position before its launch is back.
  if (shownKernel() != kernelBefore && !course.lesson) inside = {};
  if (shownSize() == sizeBefore) return;
  for (auto& [id, state] : plots) state.camera = {};
}

void Workspace::play(double seconds) {
  if (!playing || !result()) {
    stepsOwed_ = 1;  // so that pressing play shows a step at once
    return;
  }
  stepsOwed_ += std::min(seconds, 1.0) * static_cast<double>(stepsPerSecond);
  const double steps = std::floor(stepsOwed_);
  stepsOwed_ -= steps;
  if (steps > 0) seek(playback.stepsDone(result()->trace) + static_cast<Count>(steps));
}

void Workspace::update(double time) {
  const double elapsed = time - std::exchange(now, time);
  updateProgram(*this);
  if (submitted_ != scene()) relaunch();
  pollLaunches();
  play(elapsed);
  selection.hovered.target = std::exchange(selection.hoveredThisFrame, std::nullopt);
}

void Workspace::seek(Count stepsDone) {
  if (!result()) return;
  const Trace& trace = result()->trace;
  playback.seek(trace, stepsDone);
  playing = playing && playback.threadsRun;
  const Count run = playback.threadsRun.value_or(trace.threads);
  selection.pinned.target.reset();
  if (run == 0 || (!playback.threadsRun && playback.unit != StepUnit::thread)) return;
  // A step selects its thread, or the first of its block or warp.
  Playback before = playback;
  before.seek(trace, playback.stepsDone(trace) - 1);
  selection.pinned.target = Target::thread(playback.threadAt(trace, before.threadsRun.value_or(0)));
}

void Workspace::select(const Target& target, bool zoomIn) {
  selection.pinned.target = target;
  selection.pointerRests = true;
  const Focus* selected = result() ? selection.pinned.in(*result()) : nullptr;
  if (!selected) return;
  const DrawContext context = contextOf(*result(), 1);
  for (auto& [id, state] : plots) {
    const std::optional<Rect> cells = state.visible ? state.plot->locate(context, *selected) : std::nullopt;
    if (!cells) continue;
    const bool tiny = state.camera.project(state.framing).smallerSide() < state.framing.largestCell / 12;
    state.camera.reveal(state.framing, *cells, zoomIn && tiny ? state.framing.largestCell * 0.55 : 0);
  }
}

void Workspace::notify(Phrase message) {
  notice = std::move(message);
  noticeEnds = now + kNoticeSeconds;
}

bool Workspace::attempt(const std::function<void()>& action) {
  try {
    action();
    return true;
  } catch (const std::exception& failure) {
    const auto* option = dynamic_cast<const BadOption*>(&failure);  // its message names a flag
    open(messageDialog("That did not work"_t, option ? option->why : describe(failure)));
    return false;
  }
}

void Workspace::store() {
  try {
    if (const Settings before = std::exchange(storedSettings_, settings); before != settings)
      saveSettings(settings, before);
    const Scene& kept = sceneToKeep(*this);
    if (std::exchange(storedScene_, kept) != kept) saveLastScene(kept);
  } catch (const Error& failure) {
    if (std::exchange(storeFailed_, true)) return;
    notify("Settings are not being kept: {0}"_t(failure.message()));
    wake();
  }
}

}  // namespace gridlens
