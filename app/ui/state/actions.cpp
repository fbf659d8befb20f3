#include "app/ui/state/actions.h"

#include "app/model/kernel/launch.h"
#include "app/ui/state/offered_views.h"
#include "app/view/block/block_view.h"

namespace gridlens {
namespace {

PlotState* activePlot(Workspace& work) {
  for (const std::string& id :
       {work.layout.activePlot, work.layout.mainTab, std::string("coverage"), std::string("output")}) {
    const auto state = work.layout.plots.find(id);
    if (state != work.layout.plots.end() && state->second.visible) return &state->second;
  }
  return nullptr;
}

// Opens the view that explains a race, a shared overrun, a bank conflict or a divergence, at its place.
void showInsideBlock(Workspace& work, const Finding& finding) {
  const bool hasSharedView = sharedView().whyEmpty(*work.result()).empty();
  const bool overrunsShared = hasSharedView && finding.code == FindingCode::outOfBounds &&
                              !work.result()->trace.kernel->observed->bounds.first();
  const bool isInShared = (finding.code == FindingCode::race || overrunsShared) && hasSharedView &&
                          sharedView().words({*work.result(), paletteOf(Theme::light), work.language(), 1}).isAlarm;
  const BlockView* view = isInShared ? &sharedView() : nullptr;
  if (finding.code == FindingCode::bankConflict) view = &banksView();
  if (finding.code == FindingCode::divergentBranch || finding.code == FindingCode::barrierDivergence)
    view = &lanesView();
  if (!view || !isOffered(work, *findView(view->name()))) return;
  work.layout.mainTab = view->name();
  work.selection.inside = {.line = isInShared ? 0 : finding.line()};
}

}  // namespace

bool canFix(const Workspace& work) {
  return work.document.launches.fix && work.document.launches.upToDate() && !work.layout.concealed &&
         !work.layout.restriction.controls;
}

void applyFix(Workspace& work) {
  if (!work.document.launches.fix) return;
  work.notify(work.document.launches.fix->description);
  work.edit(work.document.launches.fix->scene);
}

std::optional<Target> firstPlaceOf(const LaunchResult& result, const Finding& finding) {
  if (finding.firstPixel) return Target::cell(*finding.firstPixel);
  if (finding.firstRecord) return Target::record(result.trace, *finding.firstRecord);
  return std::nullopt;
}

const Finding* firstFault(const Workspace& work) {
  const LaunchResult* result = work.result();
  if (!result || work.layout.concealed) return nullptr;
  const std::vector<Finding>& told =
      result->analysis.findings.empty() ? result->analysis.hints : result->analysis.findings;
  return !told.empty() && firstPlaceOf(*result, told.front()) ? &told.front() : nullptr;
}

void showFinding(Workspace& work, const Finding& finding) {
  work.select(firstPlaceOf(*work.result(), finding).value_or(Target()), true);
  showInsideBlock(work, finding);
}

void walk(Workspace& work, Point step) {
  const PlotState* state = activePlot(work);
  if (!state || !work.result()) return;
  const DrawContext context = work.contextOf(*work.result(), 1);
  const Focus nothing;
  if (const auto target = state->plot->walk(context, context.focus ? *context.focus : nothing, step))
    work.select(*target, true);
}

void selectNextThreadHere(Workspace& work) {
  const Focus* focus = work.focus();
  if (!focus) return;
  Target next = focus->target;
  ++next.which;
  work.select(next, false);
}

void activateNextPlot(Workspace& work) {
  auto next = work.layout.plots.upper_bound(work.layout.activePlot);
  for (std::size_t tried = 0; tried < work.layout.plots.size(); ++tried, ++next) {
    if (next == work.layout.plots.end()) next = work.layout.plots.begin();
    if (!next->second.visible) continue;
    work.layout.activePlot = next->first;
    return work.notify("The arrow and zoom keys now work in: {0}"_t(next->second.plot->title()));
  }
}

void zoom(Workspace& work, double factor) {
  PlotState* state = activePlot(work);
  if (!state || !work.result()) return;
  const DrawContext context = work.contextOf(*work.result(), 1);
  const std::optional<Rect> cells = context.focus ? state->plot->locate(context, *context.focus) : std::nullopt;
  const Vec2 selected = cells ? state->camera.project(state->framing).toCanvas(cells->centre()) : Vec2(-1, -1);
  const Rect& area = state->framing.area;
  state->camera.zoomAbout(state->framing, area.contains(selected) ? selected : area.centre(), factor);
}

bool canPlay(const Workspace& work) {
  return work.result() && work.result()->trace.threads > 0 && !work.layout.concealed;
}

void step(Workspace& work, Count steps) {
  work.selection.playing = false;
  const bool startsOver = steps > 0 && !work.selection.playback.threadsRun;
  work.seek((startsOver ? 0 : work.selection.playback.stepsDone(work.result()->trace)) + steps);
}

void togglePlay(Workspace& work) {
  if (!work.selection.playing && !work.selection.playback.threadsRun) work.seek(0);
  work.selection.playing = !work.selection.playing;
}

const Language& nextLanguage(const Workspace& work) {
  const std::vector<Language>& all = Language::all();
  return all[(&work.language() - all.data() + 1) % all.size()];
}

void switchLanguage(Workspace& work) {
  const Language& wanted = nextLanguage(work);
  work.settings.language = wanted.code;
  work.languageOverride.clear();
  if (&work.language() != &wanted) work.notify("This build has no Chinese font, and none is installed."_t);
}

}  // namespace gridlens
