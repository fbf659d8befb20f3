#include "app/ui/actions.h"

#include "app/base/files.h"
#include "app/base/text.h"
#include "app/io/image_file.h"
#include "app/io/kernel/options.h"
#include "app/io/scene_file.h"
#include "app/io/scene_options.h"
#include "app/model/input.h"
#include "app/model/package.h"
#include "app/ui/block/block_ui.h"
#include "app/ui/course/course.h"
#include "app/ui/dialogs/dialogs.h"
#include "app/ui/documents.h"
#include "app/ui/kernel/kernel_ui.h"
#include "app/ui/program/program_ui.h"

namespace gridlens {
namespace {

PlotState* activePlot(Workspace& work) {
  for (const std::string& id : {work.activePlot, work.mainTab, std::string("coverage"), std::string("output")}) {
    const auto state = work.plots.find(id);
    if (state != work.plots.end() && state->second.visible) return &state->second;
  }
  return nullptr;
}

void openImage(Workspace& work, const Path& path) {
  Scene scene = work.scene();
  scene.chosenPitch.reset();  // it was chosen for another width
  const Option image{"image", utf8(path)};
  work.edit(suitedToPhoto(applyOptions(scene, {&image, 1}), work.showsControl("block")));
}

}  // namespace

void openPath(Workspace& work, const Path& path) {
  work.attempt([&] {
    if (work.page && isKernelFile(path) && extensionOf(path) != ".ptx") {
      throw BadInput(
          "A browser cannot compile {0}: that needs the desktop app. Open it there and choose File > Publish, and the published file opens here."_t(
              excerpt(utf8(path.filename()))));
    }
    if (offerMissingImage(work, path)) return;
    if (extensionOf(path) == ".toml" && askForMissingImage(work, path)) return;
    closeProgram(work);
    if (openIfLesson(work, path)) return;
    if (isKernelFile(path)) return openKernel(work, path);
    if (extensionOf(path) != ".toml" && !isPublishedFile(path)) return openImage(work, path);
    openDocument(work, Document::read(path), false);
  });
}

void chooseFileToOpen(Workspace& work) {
  std::vector<std::string> extensions = imageExtensions();
  extensions.insert(extensions.end(), {".toml", ".cu", ".ptx", std::string(kPublishedExtension)});
  askToOpen(work, "Open a scene, an image or a kernel"_t, extensions, openPath);
}

void chooseImage(Workspace& work) { askToOpen(work, "Open an image"_t, imageExtensions(), openPath); }

void chooseWhereToSaveScene(Workspace& work) {
  askToSave(work, "Save the scene"_t, "scene.toml", [](Workspace& saving, const Path& path) {
    writeFile(path, withAnswerHidden(sceneFileText(saving.scene(), path), saving.concealed));
  });
}

bool canFix(const Workspace& work) {
  return work.launches.fix && work.launches.upToDate() && !work.concealed && !work.restriction.controls;
}

void applyFix(Workspace& work) {
  if (!work.launches.fix) return;
  work.notify(work.launches.fix->description);
  work.edit(work.launches.fix->scene);
}

std::optional<Target> firstPlaceOf(const LaunchResult& result, const Finding& finding) {
  if (finding.firstPixel) return Target::cell(*finding.firstPixel);
  if (finding.firstRecord) return Target::record(result.trace, *finding.firstRecord);
  return std::nullopt;
}

const Finding* firstFault(const Workspace& work) {
  const LaunchResult* result = work.result();
  if (!result || work.concealed) return nullptr;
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
  auto next = work.plots.upper_bound(work.activePlot);
  for (std::size_t tried = 0; tried < work.plots.size(); ++tried, ++next) {
    if (next == work.plots.end()) next = work.plots.begin();
    if (!next->second.visible) continue;
    work.activePlot = next->first;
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

bool canPlay(const Workspace& work) { return work.result() && work.result()->trace.threads > 0 && !work.concealed; }

void step(Workspace& work, Count steps) {
  work.playing = false;
  const bool startsOver = steps > 0 && !work.playback.threadsRun;
  work.seek((startsOver ? 0 : work.playback.stepsDone(work.result()->trace)) + steps);
}

void togglePlay(Workspace& work) {
  if (!work.playing && !work.playback.threadsRun) work.seek(0);
  work.playing = !work.playing;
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
