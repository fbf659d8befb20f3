#include "app/ui/export/export_request.h"

#include <fmt/format.h>

#include "app/base/text.h"
#include "app/figure/figure_views.h"
#include "app/ui/lenses/lenses.h"
#include "app/ui/state/cost_state.h"
#include "app/ui/state/offered_views.h"
#include "app/view/block/block_view.h"
#include "app/view/launch_part.h"

namespace gridlens {
namespace {

// As parseTarget reads it.
std::string selectionText(const DrawContext& context) {
  const Focus* focus = context.anchor;
  if (const Span span = chosenSpan(context); span != Span::automatic)
    return partOf(context, span).asSelection(context.result);
  if (!focus) return {};
  if (focus->target.kind == Target::Kind::element) return std::to_string(focus->target.at.x);
  const bool byThread = focus->thread && (focus->target.kind == Target::Kind::thread || focus->target.which > 0);
  if (byThread) return "id " + std::to_string(focus->thread->id);
  const BufferShape shape = context.shape();
  const auto [x, y, z] = shape.coordinatesOf(focus->target.at);
  return std::to_string(x) + "," + std::to_string(y) + (shape.depth > 1 ? "," + std::to_string(z) : "");
}

std::string zoomedRegion(Workspace& work) {
  const PlotState& map = work.layout.plots["coverage"];
  if (!map.visible || map.camera.zoom <= 1) return {};
  const CellRange cells = map.camera.project(map.framing).visible();
  return std::to_string(cells.x0) + "," + std::to_string(cells.y0) + "," +
         sizeText(cells.x1 - cells.x0, cells.y1 - cells.y0);
}

bool showsCosts(const Workspace& work, const std::string& name) {
  const View* view = findView(name);
  return view && view->costView && isOffered(work, *view);
}

}  // namespace

ExportRequest::ExportRequest(Workspace& work)
    : choices(work.exportChoices),
      selection(selectionText(work.contextOf(*work.result(), 1))),
      region(zoomedRegion(work)),
      hidesAnswer(work.layout.concealed),
      result_(work.document.launches.result),
      other_(work.document.compared),
      inside_(work.selection.inside),
      times_(work.layout.times) {
  const BlockView* block = openBlockView(work);
  const std::string open = block ? block->name() : work.layout.mainTab;
  const bool standsAlone = block || open == "mapping" || open == "hierarchy" || showsCosts(work, open);
  if (standsAlone && std::ranges::count(choices.views, open) == 0) choices.views = {open};
  if (work.layout.backdrop != Backdrop::automatic) choices.backdrop = work.layout.backdrop;
  if (!offers(choices.kind)) choices.kind = ExportKind::svg;
  follow(work);
}

Phrase ExportRequest::follow(Workspace& work) {
  if (work.result() && std::exchange(result_, work.document.launches.result) != work.document.launches.result)
    other_ = work.document.compared;
  lenses_ = work.lenses.current;
  withheld_.clear();
  for (const BlockView* view : blockViews()) {
    if (!view->whyEmpty(*result_).empty()) withheld_.insert(view->name());
  }
  // Where a lesson asks, another view or the scene's fix would answer.
  const bool isAsked = work.course.lesson && work.course.lesson->awaitsAnswer();
  for (const View& view : gridlens::views()) {
    if (isAsked && view.name != "blank" && !work.layout.showsView(view.name)) withheld_.insert(view.name);
    if (view.costView && !showsCosts(work, view.name)) withheld_.insert(view.name);
  }
  if (hidesAnswer) withheld_.insert("compare");
  if (work.document.launchIsPending() || (shows("compare") && !other_ && work.document.launches.searchingFix()))
    return "Launching…"_t;
  return work.document.launches.failure.empty()
             ? Phrase()
             : "{0}."_t("This scene did not run"_t).then(work.document.launches.failure);
}

std::vector<std::string> ExportRequest::views() const {
  std::vector<std::string> views = choices.views;
  const auto isWithheld = [&](const std::string& view) { return !offers(view); };
  if (std::erase_if(views, isWithheld) > 0 && views.empty()) views = FigureOptions().views;
  if (std::erase_if(views, isWithheld) > 0 && views.empty()) views = {"blank"};
  return views;
}

std::vector<Option> ExportRequest::flags() const {
  std::vector<Option> list;
  const auto add = [&](bool wanted, const char* key, std::string value) {
    if (wanted) list.push_back({key, std::move(value)});
  };
  add(views() != FigureOptions().views, "view", join(views(), ","));
  add(choices.labels != CellLabel::automatic, "labels", nameOf(choices.labels));
  add(choices.backdrop != Backdrop::automatic, "backdrop", nameOf(choices.backdrop));
  add(isAnimated() && choices.stepUnit != StepUnit::block, "by", nameOf(choices.stepUnit));
  add(choices.theme != Theme::light, "theme", nameOf(choices.theme));
  add(!trim(selection).empty(), "select", selection);
  add(inside_.phase.has_value(), "phase", std::to_string(inside_.phase.value_or(0) + 1));
  add(inside_.line > 0, "line", std::to_string(inside_.line));
  const std::optional<Count> step = shows("banks") ? inside_.request : inside_.visit;
  add(step.has_value(), "step", std::to_string(step.value_or(0) + 1));
  add(inside_.stacked.has_value(), "stack", inside_.stacked == true ? "yes" : "no");
  add(!trim(region).empty(), "region", region);
  if (times_ && shows("timeline"))
    list.push_back({"between", fmt::format("{},{}", times_->from / 1000, times_->to / 1000)});
  add(!trim(choices.width).empty(), "width", choices.width);
  add(choices.transparent && choices.kind != ExportKind::gif, "transparent", "");
  add(choices.blank || hidesAnswer, "blank", "");
  add(choices.bilingual, "bilingual", "");
  add(!trim(choices.caption).empty(), "caption", choices.caption);
  for (const bool shown : {false, true}) {
    std::vector<std::string> parts;
    for (const auto& [part, wanted] : choices.chosen) {
      if (offers(part) && wanted == shown && wanted != isUsual(part)) parts.push_back(nameOf(part));
    }
    add(!parts.empty(), shown ? "show" : "hide", join(parts, ","));
  }
  addLensFlags(list, views(), lenses_, result_->scene());
  return list;
}

bool ExportRequest::isUsual(FigurePart part) const {
  return FigureOptions{.views = views(), .blank = choices.blank || hidesAnswer}.shows(part, result_->scene());
}

Figure ExportRequest::figure(Workspace& work) {
  if (views().empty()) throw BadInput("Choose at least one view."_t);
  FigureOptions options;
  for (const Option& flag : flags()) applyFigureOption(options, flag);
  if (!other_ && work.document.launches.fix && shows("compare"))
    other_ = std::make_shared<const LaunchResult>(
        work.document.launches.launcher()(work.document.launches.fix->scene).finish(), LaunchResult::Charts::onDemand);
  return {*result_,        work.document.compared || shows("compare") ? other_.get() : nullptr,
          work.language(), options,
          lenses_,         runPositionOf(work)};
}

bool ExportRequest::needsPinnedScene(const Workspace& work) const {
  const auto isShown = [&](const BlockView* view) { return shows(view->name()); };
  return work.document.compared && (shows("compare") || shows("mapping") || shows("counts") || shows("roofline") ||
                                    comparesLenses(views()) || std::ranges::any_of(blockViews(), isShown));
}

std::string ExportRequest::fileName() const {
  constexpr std::array kNames{"figure.svg", "figure.pdf", "figure.png", "steps.gif", "frame-1.png", "launch.cu"};
  return kNames.at(static_cast<std::size_t>(choices.kind));
}

std::string ExportRequest::commandLine(const Workspace& work) const {
  Scene scene = result_->scene();
  scene.language = &work.language() == &Language::english() ? "" : work.language().code;
  std::string line = commandLineOf(scene).insert(std::string_view("gridlens").size(), " export");
  for (const Option& flag : choices.kind == ExportKind::program ? std::vector<Option>() : flags())
    line += " --" + flag.key + (flag.value.empty() ? "" : " " + shellQuoted(flag.value));
  return line + (needsPinnedScene(work) ? " --against pinned.toml -o " : " -o ") +
         (choices.kind == ExportKind::frames ? shellQuoted("frame-%d.png") : fileName());
}

}  // namespace gridlens
