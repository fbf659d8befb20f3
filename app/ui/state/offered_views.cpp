#include "app/ui/state/offered_views.h"

#include "app/model/kernel/launch.h"
#include "app/ui/state/cost_state.h"
#include "app/ui/state/program_actions.h"
#include "app/view/block/block_view.h"
#include "app/view/cost/cost_view.h"

namespace gridlens {
namespace {

// A kernel with no branch runs each line once with all lanes.
bool isWorthATab(const BlockView& view, const LaunchResult& result) {
  const std::optional<WarpCosts>& costs = result.analysis.costs;
  return view.whyEmpty(result).empty() && (&view != &lanesView() || !costs || costs->branches > 0);
}

// The open one stays while its program runs again.
bool hasCostsToShow(const Workspace& work, const View& view) {
  if (!work.result() || work.layout.concealed) return false;
  return view.costView->whyEmpty(costSubjectOf(work)).empty() ||
         (programIsRunning(work) && work.layout.mainTab == view.name);
}

}  // namespace

bool isOffered(const Workspace& work, const View& view) {
  if (!work.layout.showsView(view.allowedAs())) return false;
  const LaunchResult* result = work.result();
  if (view.lens) return work.lenses.shown(work) == view.lens;
  if (view.blockView) return result && isWorthATab(*view.blockView, *result);
  if (view.costView) return hasCostsToShow(work, view);
  if (view.name == "sizes") return work.scene().isLesson();
  if (view.name == "program") return work.document.program != nullptr;
  if (view.name == "host") return !work.document.program;
  if (view.name == "flat-id") return work.layout.showsView("code");
  if (view.name == "printed") return result && result->trace.kernel && !result->trace.kernel->result.printed.empty();
  return view.slot != Slot::none;
}

Views offeredIn(const Workspace& work, std::initializer_list<Slot> slots) {
  Views found;
  for (const View& view : views()) {
    if (std::ranges::count(slots, view.slot) > 0 && isOffered(work, view)) found.push_back(&view);
  }
  return found;
}

const View& openTabOf(const Views& tabs, const std::string& name) {
  const auto found = std::ranges::find(tabs, name, &View::name);
  return found != tabs.end() ? **found : *tabs.front();
}

const BlockView* openBlockView(const Workspace& work) {
  const View* chosen = findView(work.layout.mainTab);
  if (chosen && isOffered(work, *chosen)) return chosen->blockView;
  const Views main = offeredIn(work, {Slot::main});
  return main.empty() ? nullptr : main.front()->blockView;
}

}  // namespace gridlens
