#include "app/base/files.h"
#include "app/base/text.h"
#include "app/cli/figure_output.h"
#include "app/cli/lens_options.h"
#include "app/cli/output.h"
#include "app/cli/progress_line.h"
#include "app/compile/loading.h"
#include "app/compile/sources.h"
#include "app/course/exercise.h"
#include "app/course/lesson_file.h"
#include "app/io/program.h"
#include "app/io/scene_file.h"
#include "app/sources/engines.h"

namespace gridlens {
namespace {

std::optional<Scene> sceneToCompare(const Invocation& invocation, const LaunchResult& result, Engines& engines) {
  if (invocation.has("against")) return loadScene(pathFromUtf8(invocation.value("against")));
  const std::optional<Fix> fix =
      finish(findFix(result.scene(), result.analysis, engines.launcher(invocation.stop)), invocation);
  return fix ? std::optional(fix->scene) : std::nullopt;
}

std::vector<Path> inputsOf(const Invocation& invocation, const Path& output) {
  std::vector<Path> inputs = invocation.inputFiles();
  if (invocation.sceneFile && extensionOf(output) != ".toml") inputs.push_back(pathFromUtf8(*invocation.sceneFile));
  if (invocation.has("against")) {
    inputs.push_back(pathFromUtf8(invocation.value("against")));
    addInputFiles(loadScene(inputs.back()), inputs);
  }
  return inputs;
}

void exportFigure(const Invocation& invocation, const Scene& scene, const Path& file, const std::vector<Path>& inputs) {
  FigureOptions options;
  if (invocation.has("against")) options.views = {"compare"};
  options = figureOptionsOf(invocation, options);
  const LensOptions lenses(invocation);
  Engines engines;
  const LaunchResult result(finish(engines.start(scene, invocation.stop), invocation), LaunchResult::Charts::onDemand);
  std::optional<LaunchResult> other;
  const auto needsTwo = [](const std::string& view) { return view == "compare" || view == "counts"; };
  if (std::ranges::any_of(options.views, needsTwo) || invocation.has("against")) {
    if (const auto second = sceneToCompare(invocation, result, engines))
      other.emplace(finish(engines.start(*second, invocation.stop), invocation), LaunchResult::Charts::onDemand);
  }
  writeFigure(
      {result, other ? &*other : nullptr, *invocation.language, options, lenses.forViews(options.views, result.trace)},
      file, inputs, invocation);
}

std::string publishedText(const Invocation& invocation, const Scene& scene) {
  const auto compile = [&](const KernelChoice& choice, int capability) {
    return loadProgram(choice, capability, invocation.stop);
  };
  if (invocation.lessonFile.empty()) return publishScene(scene, compile);
  const auto changesScene = [](const Option& option) { return option.key != "lang"; };
  if (std::ranges::any_of(invocation.sceneOptions, changesScene))
    throw BadInput("A lesson or a puzzle chooses its own scene and views."_t);
  return publishLesson(loadLesson(invocation.lessonFile), compile, [&](const LessonStep& step) {
    printNote(invocation.say("Running the solution in {0}, in a sandbox."_t(excerpt(step.exercise()->name))));
    return runSolution(step, runnerInThisProcess(), invocation.stop).finish();
  });
}

ExitStatus runExport(Invocation& invocation) {
  const Scene scene = invocation.scene();
  const Path file = pathFromUtf8(invocation.value("output"));
  if (file.empty()) throw BadInput("Name the file to write, as in -o scene.toml."_t);
  const std::vector<Path> inputs = inputsOf(invocation, file);
  refuseToReplace(file, inputs);
  const std::string extension = extensionOf(file);
  if (extension == ".toml") {
    saveScene(scene, file);
  } else if (extension == kPublishedExtension) {
    writeFile(file, publishedText(invocation, scene));
  } else if (extension == ".cu") {
    const Trace trace = Engines().launch(scene, invocation.stop);
    writeFile(file, standaloneProgram(trace, analyse(trace), utf8(file.filename())));
  } else if (isFigureFile(file)) {
    exportFigure(invocation, scene, file, inputs);
  } else {
    throw fileError(file, "the name must end in one of {0}"_t(".svg, .pdf, .png, .gif, .cu, .toml, .gridlens"));
  }
  return ExitStatus::clean;
}

}  // namespace

Command exportCommand() {
  std::vector<Flag> flags = figureFlags();
  flags.insert(
      flags.begin(),
      {"o,output", "FILE",
       "Its extension picks the kind: .svg, .pdf, .png, .gif, .cu, .toml or .gridlens; frame-%d.png numbers frames"});
  flags.insert(flags.end(),
               {{"against", "SCENE", "The scene that the views compare and counts show beside this one (the fix)"},
                {"colors", "BY", "Colour the view schedule by start (the default) or by sm"}});
  return {"export", "Write a figure, a CUDA program, a scene or a published file", true, withLensFlags(flags),
          runExport};
}

}  // namespace gridlens
