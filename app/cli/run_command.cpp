#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/base/files.h"
#include "app/base/interrupt.h"
#include "app/base/parallel.h"
#include "app/base/text.h"
#include "app/cli/figure_output.h"
#include "app/cli/findings_report.h"
#include "app/cli/output.h"
#include "app/cli/progress_line.h"
#include "app/figure/frames.h"
#include "app/io/kernel_options.h"
#include "app/io/timeline_json.h"
#include "app/model/cost/cost_words.h"
#include "app/program/nvcc_arguments.h"
#include "app/program/run.h"
#include "app/sources/engines.h"
#include "app/ui/open_window.h"

namespace gridlens {
namespace {

using ProgramJson = nlohmann::ordered_json;

std::string programJson(const ProgramRun& run, const Language& language) {
  const auto triple = [](Dim3 size) { return ProgramJson{size.x, size.y, size.z}; };
  const auto requests = [](const std::optional<RequestCounts>& counts) {
    return counts ? ProgramJson{{"requests", counts->requests}, {"sectors", counts->sectors}} : ProgramJson();
  };
  ProgramJson json{{"exit_code", run.exitCode ? ProgramJson(*run.exitCode) : ProgramJson()},
                   {"findings", findingsJson(run.findings, {}, language)},
                   {"hints", findingsJson(run.hints, {}, language)},
                   {"launches", ProgramJson::array()}};
  for (const Step* step : run.launches()) {
    json["launches"].push_back({{"kernel", step->name},
                                {"line", step->place.line > 0 ? ProgramJson(step->place.line) : ProgramJson()},
                                {"times", step->times},
                                {"grid", triple(step->scene.gridByHand)},
                                {"block", triple(step->scene.block)},
                                {"shared_bytes", step->bytes},
                                {"loads", requests(step->figures.loads)},
                                {"stores", requests(step->figures.stores)}});
    addCostsJson(step->costs, step->cost ? &*step->cost : nullptr, json["launches"].back());
  }
  json["timeline"] = timelineJson(run.streams);
  return json.dump(-1, ' ', false, ProgramJson::error_handler_t::replace) + "\n";
}

std::string programText(const ProgramRun& run, const Invocation& invocation) {
  constexpr std::size_t kMostListed = 12;
  const std::vector<const Step*> launches = run.launches();
  std::string text = "\n";
  const auto addLine = [&](const Phrase& line) { text += invocation.say(line) + "\n"; };
  for (std::size_t i = 0; i < std::min(launches.size(), kMostListed); ++i) {
    const Step& step = *launches[i];
    addLine("Launch {0}: {1} at {2}, grid {3}, block {4}, {5} {5|time|times}"_t(
        i + 1, excerpt(step.name), step.place.text(), sizeText(step.scene.gridByHand), sizeText(step.scene.block),
        grouped(step.times)));
    if (!step.cost) continue;
    for (const Phrase& line : {estimateSentence(*step.cost), boundSentence(*step.cost)})
      text += "  " + invocation.say(line) + "\n";
  }
  if (launches.size() > kMostListed) addLine("--json lists the other {0}."_t(launches.size() - kMostListed));
  for (const Phrase& note : run.notes) addLine("Note:    {0}"_t(note));
  text += findingsText(run.findings, *invocation.language) + findingsText(run.hints, *invocation.language);
  const auto faults = std::ranges::count_if(run.findings, &Finding::isFault);
  const Phrase ending = run.exitCode ? "The program returned {0}."_t(*run.exitCode) : "The program did not return."_t;
  if (!text.ends_with("\n\n") && text.size() > 1) text += "\n";
  return text + "gridlens: " +
         invocation.say("{0} {0|fault|faults}, {1} {1|warning|warnings}."_t(faults, std::ssize(run.findings) - faults)
                            .then(ending)) +
         "\n";
}

void printErrors(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

// What --launch and -o ask for. It is read before the program runs, which may take long.
struct FigureRequest {
  explicit FigureRequest(const Invocation& invocation) : file(pathFromUtf8(invocation.value("output"))) {
    if (!file.empty() && invocation.has("view")) options = figureOptionsOf(invocation);
    const auto isOfWholeRun = [](const std::string& view) { return view == "roofline" || view == "timeline"; };
    if (invocation.has("launch") == file.empty() && !std::ranges::all_of(options.views, isOfWholeRun))
      throw BadInput(
          "Give both, as in --launch 1 -o figure.pdf."_t.then("To keep the program itself, use gridlens nvcc."_t));
    launch = launchNumber(invocation, "launch");
    rival = launchNumber(invocation, "against");
    if (rival > 0 && (rival == launch || std::ranges::count(options.views, "counts") == 0))
      throw BadInput(
          "--against names another launch for the view counts, as in --launch 2 --against 1 --view counts."_t);
    if (file.empty()) return;
    if (!isFigureFile(file)) throw fileError(file, "the name must end in one of {0}"_t(".svg, .pdf, .png, .gif"));
    options = figureOptionsOf(invocation);
    if (launch > 0) return;
    if (extensionOf(file) == ".gif" || framePath(file, 1)) throw BadInput("Frames need a launch, as in --launch 1."_t);
    options.selection.clear();
    for (const FigurePart part : {FigurePart::verdict, FigurePart::launch, FigurePart::engine})
      options.chosen[part] = false;
  }

  // 0 if the flag is not given.
  static std::size_t launchNumber(const Invocation& invocation, const std::string& flag) {
    if (!invocation.has(flag)) return 0;
    const Count number = parseInteger(narrowed(invocation.value(flag))).value_or(0);
    if (number > 0) return number;
    throw BadInput("--{0}: \"{1}\" is not a number from 1 up."_t(flag, excerpt(invocation.value(flag))));
  }

  Trace traceIn(const ProgramRun& run, const Invocation& invocation) const {
    // A page is set around a launch. Views of the whole run read nothing of it, so the smallest will do.
    if (launch == 0) return Engines().launch({.engine = EngineChoice::cpu}, invocation.stop);
    const Step& step = *run.launches()[launch - 1];
    if (!step.input) throw Error("There is not enough memory to keep the input of this launch."_t);
    return finish(launchAgain(step.input, step.scene, {}, invocation.stop), invocation);
  }

  void draw(const ProgramRun& run, const std::vector<Path>& inputs, const Invocation& invocation) const {
    const std::vector<const Step*> launches = run.launches();
    if (std::max(launch, rival) > launches.size()) {
      throw BadInput("--{0}: the program has {1} {1|launch|launches}."_t(
          launch > launches.size() ? "launch" : "against", launches.size()));
    }
    if (rival > 0 && !launches[rival - 1]->cost)
      throw BadInput("{0}: {1}"_t("--against", "The launch was refused or cut short, so it has no estimate."_t));
    const LaunchResult result(traceIn(run, invocation), LaunchResult::Charts::onDemand);
    const RunPosition position{std::make_shared<const ProgramRun>(run), launch, rival};
    writeFigure({result, nullptr, *invocation.language, options, {}, position}, file, inputs, invocation);
  }

  Path file;
  std::size_t launch = 0;
  std::size_t rival = 0;
  FigureOptions options;
};

ExitStatus runInWindow(const Invocation& invocation, Scene scene, ProgramRequest program) {
  for (const auto& [flag, value] : invocation.flags) {
    if (flag != "window") throw BadInput("--window cannot be combined with --{0}."_t(flag));
  }
  const NvccArguments arguments(program.words);
  const std::vector<std::string>& files = arguments.sources.empty() ? program.words : arguments.sources;
  if (files.empty()) throw BadInput("Name the program's files, as in: gridlens run main.cu"_t);
  program.file = pathFromUtf8(files.front());
  // What the window shows once the program is closed.
  if (isKernelFile(program.file)) {
    chooseKernel(scene, files.front());
    scene.editKernel().blockIsOpen = true;
  }
  openWindow({scene, scene.language, {}, program});
  return ExitStatus::clean;
}

// Ctrl+C is how an endless loop is ended, and its cause may be among the findings.
ProgramRun runOrTellWhatWasFound(const Executable& executable, RunOptions options, const Invocation& invocation) {
  const ExitDelay untilTold;
  std::vector<Finding> found;
  ProgressLine line(*invocation.language);
  options.onChange = [&](const ProgramRun& run) {
    line.show({run.progress});
    if (run.findings.size() != found.size()) found = run.findings;
  };
  try {
    ProgramRun run = runProgram(executable, options, invocation.stop).finish();
    throwIfStopped(invocation.stop);
    return run;
  } catch (const Cancelled&) {
    line.show({});
    if (!found.empty()) printErrors("\n" + findingsText(found, *invocation.language));
    throw;
  }
}

void refuseUnknownOption(const std::vector<std::string>& words, const std::stop_token& stop) {
  const std::optional<UnknownOption> unknown = findUnknownOption(words, stop);
  if (!unknown) return;
  const Command command = runCommand();
  std::vector<std::string> known;
  known.reserve(command.flags.size() + command.sceneKeys.size() + unknown->known.size());
  for (const Flag& flag : command.flags) known.push_back("--" + std::string(split(flag.name, ',').back()));
  for (const std::string& key : command.sceneKeys) known.push_back("--" + key);
  known.insert(known.end(), unknown->known.begin(), unknown->known.end());
  const std::optional<std::string> nearest = nearestWord(unknown->name, known);
  throw BadInput("Neither gridlens run nor nvcc has the option \"{0}\"."_t(excerpt(unknown->name))
                     .then(nearest ? "Did you mean \"{0}\"?"_t(*nearest) : Phrase())
                     .then("The program's own arguments go after --, and the host compiler's after -Xcompiler."_t));
}

ExitStatus runWholeProgram(Invocation& invocation) {
  const std::vector<std::string>& words = invocation.passedOn;
  const auto dashes = std::ranges::find(words, "--");
  // A program that gridlens nvcc has built takes no options of ours. Its arch is that of its build.
  Scene usual;
  if (const Option gpu{"gpu", environmentVariable(kGpuVariable)}; !gpu.value.empty())
    usual.gpu = applyOptions({}, {&gpu, 1}).gpu;
  const Scene scene = applyOptions(usual, invocation.sceneOptions);
  const std::vector<std::string> arguments(dashes == words.end() ? dashes : dashes + 1, words.end());
  refuseUnknownOption({words.begin(), dashes}, invocation.stop);
  if (invocation.has("window")) return runInWindow(invocation, scene, {{}, {words.begin(), dashes}, arguments});
  const FigureRequest figure(invocation);
  const Path json = pathFromUtf8(invocation.value("json"));
  if (extensionOf(json) == ".cu" || extensionOf(json) == ".cpp") {
    throw BadInput("--json takes the name of the file to write, as in --json report.json."_t);
  }
  // A program that has started us may have its runtime in a shared library, where buildProgram would not see it.
  const bool hasStartedUs =
      invocation.has("as") && dashes - words.begin() == 1 && NvccArguments({words[0]}).sources.empty();
  Executable executable = hasStartedUs ? Executable{pathFromUtf8(words[0]), {}, {pathFromUtf8(words[0])}}
                                       : buildProgram({words.begin(), dashes}, scene.arch, invocation.stop);
  for (const Path& output : {json, figure.file}) {
    if (!output.empty()) refuseToReplace(output, executable.inputs);
  }
  printErrors(executable.warnings);
  if (invocation.has("as")) executable.name = invocation.value("as");

  const ProgramRun run = runOrTellWhatWasFound(executable, {arguments, scene, false, false, figure.launch}, invocation);
  // CMake reads both streams of the program with which it asks for the native GPU.
  if (!executable.name.ends_with("CMakeDetermineCompilerABI_CUDA.bin")) printErrors(programText(run, invocation));
  if (!json.empty()) writeFile(json, programJson(run, *invocation.language));
  if (!figure.file.empty()) figure.draw(run, executable.inputs, invocation);
  if (invocation.has("as") && run.exitCode.value_or(0) != 0) return static_cast<ExitStatus>(*run.exitCode);
  return run.passes() ? ExitStatus::clean : ExitStatus::fault;
}

}  // namespace

Command runCommand() {
  std::vector<Flag> flags{
      {"json", "FILE", "Write the report there too"},
      {"window", "", "Show the run in the window, and run again when a file is saved"},
      {"as", "NAME", "Give the program this name, and exit with its own status if that is not 0"},
      {"launch", "N", "The launch to draw, as the report numbers them; the views roofline and timeline need none"},
      {"against", "N", "The launch that the view counts sets beside it (the one before)"},
      {"o,output", "FIGURE", "Where to draw it: .svg, .pdf, .png or .gif, with the figure options of export"}};
  for (const Flag& flag : figureFlags())
    flags.push_back({flag.name, flag.placeholder, flag.name == "view" ? flag.help : ""});
  return {"run",
          "Run a CUDA program with no GPU, and check it: run FILE... [NVCC-FLAGS] [-- ARGUMENTS]",
          false,
          flags,
          runWholeProgram,
          {},
          {"lang", "allow", "check", "time-limit", "arch", "gpu"},
          PassesOn::unknown};
}

}  // namespace gridlens
