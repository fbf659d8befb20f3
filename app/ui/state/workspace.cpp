#include "app/ui/state/workspace.h"

#include <utility>

#include "app/base/error.h"
#include "app/io/scene_options.h"
#include "app/ui/state/exercise_run.h"
#include "app/ui/state/program_actions.h"

namespace gridlens {
namespace {

constexpr double kNoticeSeconds = 4;

// The part of the code that the difference shows in, if there is one.
std::optional<Part> partChanged(const Scene& before, const Scene& now) {
  if (before.codeFile() != now.codeFile()) return std::nullopt;
  if (before.coords != now.coords) return Part::coords;
  if (before.guard != now.guard) return Part::guard;
  if (before.index != now.index) return Part::index;
  if (before.threshold != now.threshold) return Part::write;
  if (before.block != now.block) return Part::block;
  if (before.gridRule != now.gridRule || before.gridByHand != now.gridByHand) return Part::grid;
  return before.shape() != now.shape() ? std::optional(Part::launch) : std::nullopt;
}

}  // namespace

Workspace::Workspace(const WindowRequest& request, std::function<void()> wakeFrameLoop)
    : document(request.scene ? *request.scene : loadLastScene(), std::move(wakeFrameLoop)),
      settings(loadSettings()),
      languageOverride(request.language.empty() && request.scene ? request.scene->language : request.language),
      page(request.page),
      storedScene_(request.scene ? Scene() : scene()),
      storedSettings_(settings) {}

const Language& Workspace::language() const {
  for (const std::string& wanted : {languageOverride, settings.language, userLocale()}) {
    const Language* found = Language::find(wanted);
    if (found && (found->code != "zh" || canDrawChinese())) return *found;
  }
  return Language::english();
}

DrawContext Workspace::contextOf(const LaunchResult& shown, double em) {
  DrawContext context{shown, paletteOf(settings.theme), language(), em, settings.labels};
  context.concealed = layout.concealed;
  context.inside = selection.inside;
  context.namesCauses = layout.restriction.explains;
  context.mistake = course.knownMistake();
  context.span = selection.span;
  context.backdrop = layout.backdrop;
  if (layout.presentsCards() && layout.presenterCards.controls) context.changed = layout.presenterCards.inUse;
  if (context.labels == CellLabel::automatic) context.labels = layout.restriction.labels.value_or(context.labels);
  if (&shown == result()) {
    context.playback = selection.playback;
    context.focus = focus();
    context.anchor = selection.pinned.in(shown);
  } else if (const Focus* selected = focus()) {
    selection.inCompared.target = sameTargetIn(shown, *result(), *selected);
    context.focus = selection.inCompared.in(shown);
    if (selection.pinned.target) context.anchor = context.focus;
  }
  return context;
}

void Workspace::followResult(const Scene& before) {
  const Scene& shown = result()->scene();
  selection.playback.threadsRun.reset();
  selection.playing = false;
  // A lesson sets the position before its launch is back.
  if (shown.codeFile() != before.codeFile() && !course.lesson) selection.inside = {};
  const std::optional<TimeRange> times = layout.times;  // which are the run's, whatever launch is chosen
  if (shown.width != before.width || shown.height != before.height) layout.resetCameras();
  layout.times = times;
  if (const std::optional<Part> part = partChanged(before, shown); part && layout.presentsCards())
    layout.putInUse(*part);
}

void Workspace::update(double time) {
  const double elapsed = time - std::exchange(now_, time);
  followProgress(*this);
  updateProgram(*this);
  updateExercise(*this);
  const Scene before = result() ? result()->scene() : scene();
  const std::size_t serialBefore = result() ? result()->serial : 0;
  document.update(time);
  if (result() && result()->serial != serialBefore) followResult(before);
  if (result()) selection.play(result()->trace, elapsed);
  selection.hovered.target = std::exchange(selection.hoveredThisFrame, std::nullopt);
}

void Workspace::seek(Count stepsDone) {
  if (result()) selection.seek(result()->trace, stepsDone);
}

void Workspace::select(const Target& target, bool zoomIn) {
  if (result()) selection.select(target, zoomIn, contextOf(*result(), 1), layout);
}

void Workspace::notify(Phrase message) {
  messages.notice = std::move(message);
  messages.noticeEnds = now_ + kNoticeSeconds;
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
  // What fails is tried again the next time.
  const auto keep = [&](const auto& now, auto& stored, const auto& save) {
    try {
      if (now == stored) return;
      save();
      stored = now;
    } catch (const Error& failure) {
      if (std::exchange(storeFailed_, true)) return;
      notify("Settings are not being kept: {0}"_t(failure.message()));
      wake();
    }
  };
  keep(settings, storedSettings_, [&] { saveSettings(settings, storedSettings_); });
  const Scene& kept = sceneToKeep(*this);
  keep(kept, storedScene_, [&] { saveLastScene(kept); });
}

}  // namespace gridlens
