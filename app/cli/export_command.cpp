#include "app/base/files.h"
#include "app/base/text.h"
#include "app/cli/command.h"
#include "app/cli/lens_options.h"
#include "app/cli/output.h"
#include "app/cli/progress_line.h"
#include "app/course/lesson_file.h"
#include "app/engine/engines.h"
#include "app/engine/kernel/compiler.h"
#include "app/engine/kernel/sources.h"
#include "app/figure/figure_views.h"
#include "app/io/program.h"
#include "app/io/scene_file.h"

namespace gridlens {
namespace {

std::optional<Scene> sceneToCompare(const Invocation& invocation, const LaunchResult& result, Engines& engines) {
  if (invocation.has("against")) return loadScene(pathFromUtf8(invocation.value("against")));
  const std::optional<Fix> fix =
      finish(findFix(result.scene(), result.analysis, engines.launcher(invocation.stop)), invocation);
  return fix ? std::optional(fix->scene) : std::nullopt;
}

std::string figureOf(const Invocation& invocation, const Scene& scene, FigureFormat format) {
  FigureOptions options;
  if (invocation.has("against")) options.views = {"compare"};
  for (const auto& [key, value] : invocation.flags) applyFigureOption(options, {key, value});
  const LensOptions lenses(invocation);
  Engines engines;
  const LaunchResult result(finish(engines.start(scene, invocation.stop), invocation));
  std::optional<LaunchResult> other;
  if (std::ranges::count(options.views, "compare") > 0 || invocation.has("against")) {
    if (const auto second = sceneToCompare(invocation, result, engines))
      other.emplace(finish(engines.start(*second, invocation.stop), invocation));
  }
  return renderFigure(
      {result, other ? &*other : nullptr, *invocation.language, options, lenses.forViews(options.views, result.trace)},
      format);
}

std::string viewNames() {
  std::vector<std::string> names;
  for (const FigureView& view : figureViews()) names.push_back(view.name);
  return join(names, ", ");
}

void refuseToReplaceInputs(const Invocation& invocation, const Path& output) {
  std::vector<Path> inputs = invocation.inputFiles();
  if (invocation.sceneFile && extensionOf(output) != ".toml") inputs.push_back(pathFromUtf8(*invocation.sceneFile));
  if (invocation.has("against")) {
    inputs.push_back(pathFromUtf8(invocation.value("against")));
    addInputFiles(loadScene(inputs.back()), inputs);
  }
  refuseToReplace(output, inputs);
}

std::string publishedText(const Invocation& invocation, const Scene& scene) {
  const auto compile = [&](const KernelChoice& choice, int capability) {
    return loadProgram(choice, capability, invocation.stop);
  };
  if (invocation.lessonFile.empty()) return publishScene(scene, compile);
  const auto changesScene = [](const Option& option) { return option.key != "lang"; };
  if (std::ranges::any_of(invocation.sceneOptions, changesScene))
    throw BadInput("A lesson or a puzzle chooses its own scene and views."_t);
  return publishLesson(loadLesson(invocation.lessonFile), compile);
}

ExitStatus runExport(Invocation& invocation) {
  const Scene scene = invocation.scene();
  const Path file = pathFromUtf8(invocation.value("output"));
  if (file.empty()) throw BadInput("Name the file to write, as in -o scene.toml."_t);
  refuseToReplaceInputs(invocation, file);
  const std::string extension = extensionOf(file);
  if (extension == ".toml") {
    saveScene(scene, file);
  } else if (extension == kPublishedExtension) {
    writeFile(file, publishedText(invocation, scene));
  } else if (extension == ".cu") {
    const Trace trace = Engines().launch(scene, invocation.stop);
    writeFile(file, standaloneProgram(trace, analyse(trace), utf8(file.filename())));
  } else if (extension == ".svg" || extension == ".pdf" || extension == ".png") {
    writeFile(file, figureOf(invocation, scene, parseChoice<FigureFormat>(extension.substr(1))));
  } else {
    throw fileError(file, "the name must end in one of {0}"_t(".svg, .pdf, .png, .cu, .toml, .gridlens"));
  }
  return ExitStatus::clean;
}

}  // namespace

Command exportCommand() {
  return {
      "export", "Write a figure, a CUDA program, a scene or a published file", true,
      withLensFlags(
          {{"o,output", "FILE", "Its extension picks the kind: .svg, .pdf, .png, .cu, .toml or .gridlens"},
           {"view", "LIST", "A figure's panels, in order (coverage,output): " + viewNames()},
           {"against", "SCENE", "The scene that the view compare shows beside this one (the fix)"},
           {"labels", "KIND", "What the cells say: " + join(namesOf<CellLabel>(), ", ")},
           {"select", "PLACE", "Mark a thread and show its arithmetic: 5,4 or 41 or 'id 57' or 'block 1,2 thread 1,0'"},
           {"phase", "N", "Inside the selected block, show what runs up to its Nth barrier"},
           {"line", "N", "Inside the selected block, stop at this line of the source"},
           {"step", "N", "The step of the view lanes, or the request of the view banks, as the window counts them"},
           {"stack", "yes|no", "Whether the view shared shows each phase below the one before"},
           {"region", "X,Y,WxH", "Show only these pixels"},
           {"width", "LENGTH", "The printed width, such as 8cm; type keeps a readable size"},
           {"theme", "NAME", "light, dark, or grey for print"},
           {"dpi", "N", "The resolution of a PNG (300)"},
           {"transparent", "", "Leave the background out"},
           {"blank", "", "Leave the answers out, for an exam"},
           {"hide", "LIST", "Parts to leave out: " + join(namesOf<FigurePart>(), ", ")},
           {"show", "LIST", "Parts to keep that an exam figure leaves out"},
           {"caption", "TEXT", "A caption of your own; \\n starts a new line"},
           {"bilingual", "", "Write in English and Chinese"},
           {"colors", "BY", "Colour the view schedule by start (the default) or by sm"}}),
      runExport};
}

}  // namespace gridlens
