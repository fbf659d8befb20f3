#include <cmath>

#include "app/ui/command_table.h"
#include "app/ui/state/actions.h"
#include "app/ui/state/offered_views.h"
#include "app/view/backdrop.h"

namespace gridlens {
namespace {

void rescale(Work work, double by) {
  work.settings.scale =
      std::clamp(std::round((work.settings.scale + by) * 10) / 10, Settings::kLeastScale, Settings::kMostScale);
}

void toggleMaximised(Work work) {
  const Views main = offeredIn(work, {Slot::main});
  work.layout.maximised = work.layout.maximised || main.empty() ? nullptr : &openTabOf(main, work.layout.mainTab);
}

void togglePresenting(Work work) {
  Layout& layout = work.layout;
  layout.presenting = !layout.presenting;
  if (!layout.presentsCards() || layout.lowerTab != "code") return;
  // It starts on the line that is to blame, if there is one.
  const bool blames = work.result() && !work.result()->analysis.findings.empty() && !layout.concealed;
  layout.putInUse(!work.scene().isLesson() ? Part::other
                  : blames                 ? work.result()->analysis.findings.front().blames
                                           : layout.presenterCards.inUse);
}

std::vector<WindowCommand> presenterCommands() {
  const auto toggle = [](const char* id, const Phrase& label, ImGuiKey key, bool PresenterCards::* card) {
    return WindowCommand{id,
                         Menu::view,
                         label,
                         {key},
                         [card](Work work) { work.layout.presenterCards.*card = !(work.layout.presenterCards.*card); },
                         [](Work work) { return work.layout.presentsCards(); },
                         [card](Work work) { return work.layout.presenterCards.*card; }};
  };
  return {newGroup({"present",
                    Menu::view,
                    "Presenter mode"_t,
                    {ImGuiKey_F11, ImGuiKey_P},
                    togglePresenting,
                    {},
                    [](Work work) { return work.layout.presenting; }}),
          toggle("present-controls", "Show the controls"_t, ImGuiKey_9, &PresenterCards::controls),
          toggle("present-code", "Show the code"_t, ImGuiKey_0, &PresenterCards::code),
          toggle("present-images", "Show input and output"_t, ImGuiKey_O, &PresenterCards::images)};
}

}  // namespace

std::vector<WindowCommand> viewCommands() {
  std::vector<WindowCommand> list;
  for (const View& view : views()) {
    if (view.digitKey == 0 && view.name != "mapping" && view.name != "hierarchy") continue;
    list.push_back({"show-" + view.name,
                    Menu::view,
                    view.title,
                    {},
                    [&view](Work work) { work.layout.bringForward(view, work.document.compared != nullptr); },
                    [&view](Work work) { return isOffered(work, view); }});
    if (view.digitKey > 0) list.back().keys = {ImGuiKey_0 + view.digitKey};
  }
  const auto nextLabels = [](Work work) {
    const std::vector<CellLabel> all = allOf<CellLabel>();
    work.settings.labels = all[(static_cast<std::size_t>(work.settings.labels) + 1) % all.size()];
  };
  const auto nextBackdrop = [](Work work) {
    work.layout.backdrop =
        static_cast<Backdrop>((static_cast<std::size_t>(work.layout.backdrop) + 1) % namesOf<Backdrop>().size());
    work.notify("The map lies {0}."_t(backdropName(work.layout.backdrop)));
  };
  const auto isDark = [](Work work) { return work.settings.theme == Theme::dark; };
  list.insert(
      list.end(),
      {newGroup({"fit", Menu::view, "Fit"_t, {ImGuiKey_F}, [](Work work) { work.layout.resetCameras(); }}),
       repeating({"zoom-in",
                  Menu::view,
                  "Zoom in"_t,
                  {ImGuiKey_Equal, kShift | ImGuiKey_Equal, ImGuiKey_KeypadAdd},
                  [](Work work) { zoom(work, 1.5); }}),
       repeating({"zoom-out",
                  Menu::view,
                  "Zoom out"_t,
                  {ImGuiKey_Minus, ImGuiKey_KeypadSubtract},
                  [](Work work) { zoom(work, 1 / 1.5); }}),
       {"labels", Menu::view, "Next cell labels"_t, {ImGuiKey_I}, nextLabels},
       {"backdrop", Menu::view, "Next image under the map"_t, {ImGuiKey_U}, nextBackdrop},
       newGroup({"conceal",
                 Menu::view,
                 "Hide the answer"_t,
                 {ImGuiKey_H},
                 [](Work work) { work.layout.concealed = !work.layout.concealed; },
                 {},
                 [](Work work) { return work.layout.concealed; }}),
       {"maximise",
        Menu::view,
        "Fill the window with this view"_t,
        {ImGuiKey_M},
        toggleMaximised,
        {},
        [](Work work) { return work.layout.maximised != nullptr; }},
       {"taller",
        Menu::view,
        "Tall code panel"_t,
        {ImGuiKey_W},
        [](Work work) { work.layout.lowerCardShare = work.layout.lowerCardShare ? std::nullopt : std::optional(0.68); },
        [](Work work) { return !work.layout.presenting; },
        [](Work work) { return work.layout.lowerCardShare.has_value(); }},
       {"theme",
        Menu::view,
        "Dark theme"_t,
        {ImGuiKey_T},
        [=](Work work) { work.settings.theme = isDark(work) ? Theme::light : Theme::dark; },
        {},
        isDark},
       {"language", Menu::view, "Switch language"_t, {ImGuiKey_L}, switchLanguage},
       {"larger", Menu::view, "Larger interface"_t, {kCtrl | ImGuiKey_Equal}, [](Work work) { rescale(work, 0.1); }},
       {"smaller", Menu::view, "Smaller interface"_t, {kCtrl | ImGuiKey_Minus}, [](Work work) {
          rescale(work, -0.1);
        }}});
  std::ranges::move(presenterCommands(), std::back_inserter(list));
  return list;
}

}  // namespace gridlens
