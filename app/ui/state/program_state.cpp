#include "app/ui/state/program_state.h"

#include "app/base/encoding.h"
#include "app/base/files.h"
#include "app/base/text.h"
#include "app/compile/sources.h"
#include "app/ui/state/actions.h"
#include "app/ui/state/program_runner.h"

namespace gridlens {
namespace {

constexpr std::size_t kLargestInput = std::size_t{256} << 20;

// A program that does not compile has no list of inputs, and the mistake may be in a header.
std::vector<Path> filesNamedBy(const ProgramRequest& request, Scene scene) {
  std::vector<Path> files;
  for (const std::string& word : request.words) {
    scene.editKernel().file = pathFromUtf8(word);
    if (std::error_code error; is_regular_file(scene.codeFile(), error)) addInputFiles(scene, files);
  }
  return files;
}

// The launch has been made again, and its own findings know their threads and cells.
void showInLaunch(Workspace& work, FindingCode code) {
  if (!work.result()) return;
  const Analysis& analysis = work.result()->analysis;
  for (const std::vector<Finding>* list : {&analysis.findings, &analysis.hints}) {
    const auto same = std::ranges::find(*list, code, &Finding::code);
    if (same != list->end()) return showFinding(work, *same);
  }
  if (const Finding* first = firstFault(work)) showFinding(work, *first);
}

}  // namespace

const Finding* findingAbout(const ProgramRun& run, const Step& step) {
  const auto found = std::ranges::find_if(run.findings, [&](const Finding& finding) {
    return step.launch ? finding.launch == step.launch : std::ranges::count(finding.places, step.place) > 0;
  });
  return found == run.findings.end() ? nullptr : &*found;
}

ProgramState::ProgramState(ProgramRequest request, const Scene& scene, History history)
    : before(std::move(history)), sceneFile(before.current().codeFile()), request_(std::move(request)) {
  scene_.arch = scene.arch;
  scene_.gpu = scene.gpu;
  scene_.checks = {scene.checks.all, scene.checks.allowed, scene.checks.timeLimit};
  scene_.source = KernelChoice{.compile = scene.kernel().compile};  // to find the headers
  watched_.others = {request_.file};
}

Task<ProgramRun> ProgramState::buildAndRun(ProgramRequest request, ProgramInput input, Scene scene,
                                           std::optional<LessonStep> exercise, std::shared_ptr<News> news,
                                           std::stop_token stop) {
  const auto watch = [&](const std::vector<Path>& files) {
    const std::scoped_lock lock(news->mutex);
    news->files.insert(news->files.end(), files.begin(), files.end());
  };
  watch(filesNamedBy(request, scene));
  if (!input.file.empty()) watch({input.file});
  const std::string text = exercise ? readTextFile(request.file) : "";
  const Executable built = co_await startBuilding(request, scene.arch, stop);
  watch(built.inputs);
  if (!trim(built.warnings).empty()) {
    const std::scoped_lock lock(news->mutex);
    news->warnings = decodeText(trim(built.warnings));
    news->placedWarnings = built.placedWarnings;
  }
  RunOptions options{.arguments = request.arguments, .scene = scene, .capturesOutput = true, .keepsInputs = true};
  options.input = input.file.empty() ? input.text : readFile(input.file, kLargestInput);
  options.onChange = [news](const ProgramRun& soFar) {
    auto copy = std::make_shared<const ProgramRun>(soFar);
    const std::scoped_lock lock(news->mutex);
    news->run = std::move(copy);
  };
  if (!exercise) co_return co_await startRunning(built, options, stop);
  const CheckedRun checked = co_await checkExercise(*exercise, built, exerciseRunner(), options.onChange, stop);
  const std::scoped_lock lock(news->mutex);
  news->verdict = std::make_shared<const ExerciseVerdict>(ExerciseVerdict{checked, text});
  co_return checked.run;
}

void ProgramState::runAgain() {
  task_.stop();
  waiting_ = true;
}

void ProgramState::runWith(std::vector<std::string> arguments, ProgramInput input) {
  request_.arguments = std::move(arguments);
  std::erase(watched_.others, input_.file);
  input_ = std::move(input);
  runAgain();
}

void ProgramState::runOnGpuOf(const Scene& scene) {
  scene_.gpu = scene.gpu;
  scene_.arch = scene.arch;
  runAgain();
}

void ProgramState::stop() {
  wasStopped |= isRunning();
  waiting_ = false;
  task_.stop();
}

void ProgramState::start(Workspace& work) {
  if (!news_) work.document.launches.clear();  // of the launch that was guessed
  waiting_ = wasStopped = false;
  failure = {};
  verdict = nullptr;
  compilerErrors.clear();
  take(std::make_shared<const ProgramRun>());
  news_ = std::make_shared<News>();
  task_.start(programScheduler(work.document.scheduler), [&](const std::stop_token& stop) {
    return buildAndRun(request_, input_, scene_, exercise, news_, stop);
  });
}

void ProgramState::take(std::shared_ptr<const ProgramRun> newer) {
  run = std::move(newer);
  outputLines = split(run->output, '\n');
  if (!outputLines.empty() && outputLines.back().empty()) outputLines.pop_back();
}

void ProgramState::takeNews() {
  News taken;
  {
    const std::scoped_lock lock(news_->mutex);
    taken.run.swap(news_->run);
    taken.files.swap(news_->files);
    compilerWarnings = news_->warnings;
    placedWarnings = news_->placedWarnings;
  }
  for (const Path& file : taken.files) {
    if (std::ranges::count(watched_.others, file) == 0) watched_.others.push_back(file);
  }
  if (taken.run) take(taken.run);
}

// What the solution does is kept, so that it is compiled only once.
void ProgramState::takeVerdict() {
  verdict = news_->verdict;
  if (verdict && !verdict->checked.expected.empty())
    std::get<ExerciseTask>(exercise->task).code.expected = verdict->checked.expected;
}

void ProgramState::update(Workspace& work) {
  if (task_.running()) {
    std::optional<ProgramRun> whole;
    try {
      whole = task_.poll();
    } catch (const std::exception& thrown) {
      failure = describe(thrown);
      if (const auto* error = dynamic_cast<const BuildError*>(&thrown)) compilerErrors = error->errors;
    }
    takeNews();
    if (whole) {
      take(std::make_shared<const ProgramRun>(std::move(*whole)));
      takeVerdict();
    }
    if (!isRunning()) chooseAfterRun(work);
  }
  if (waiting_ && !task_.running()) start(work);
  if (!toShow_ || !work.document.launches.upToDate()) return;
  showInLaunch(work, *std::exchange(toShow_, std::nullopt));
}

void ProgramState::followFiles(const Workspace& work, double now) {
  if (!watcher_.changed(watched_, now)) return;
  runAgain();
  work.wake();
}

// The launch of the worst finding, or else the one that was on screen, another of its kernel, one with any finding, or
// the first.
void ProgramState::chooseAfterRun(Workspace& work) {
  std::optional<std::size_t> best;
  int bestRank = -1;
  for (std::size_t i = 0; i < run->timeline.size(); ++i) {
    const Step& step = run->timeline[i];
    if (!step.input) continue;
    const bool isSameKernel = launch && launch->name == step.name;
    const bool isAtFault = !run->findings.empty() && run->findings.front().launch == step.launch;
    int rank = findingAbout(*run, step) ? 1 : 0;
    if (isSameKernel) rank = i == launchPosition ? 3 : 2;
    if (isAtFault) rank = 4;
    if (rank <= bestRank) continue;
    bestRank = rank;
    best = i;
  }
  if (best) return choose(work, *best);
  launch.reset();
  work.document.launches.cancel();
}

void ProgramState::choose(Workspace& work, std::size_t position) {
  const Step& step = run->timeline.at(position);
  if (!step.input) return work.notify("The data of this launch was not kept, to save memory."_t);
  if (!launch) work.layout.lowerTab = "program";
  Scene scene = step.scene;
  if (launch && launch->name == step.name && !exercise) {
    scene.checks.output = work.scene().checks.output;
    scene.checks.reads = work.scene().checks.reads;
  } else {
    rows_.clear();
    work.selection.clear();
  }
  launch = step;
  launchPosition = position;
  sceneFile = scene.codeFile();
  work.document.history = History(scene);  // undo must not pair this input with another launch's scene
  replayChosen(work);
}

void ProgramState::chooseLaunch(Workspace& work, std::size_t number) {
  choose(work, run->launches().at(number - 1) - run->timeline.data());
}

bool ProgramState::canShow(const Finding& finding) const {
  return finding.launch && run->launches().at(*finding.launch - 1)->input && !isRunning();
}

void ProgramState::show(Workspace& work, const Finding& finding) {
  if (!launch || launch->launch != finding.launch) chooseLaunch(work, *finding.launch);
  if (finding.code == FindingCode::streamRace) {
    work.layout.mainTab = "timeline";
    work.layout.times.reset();
    return;
  }
  toShow_ = finding.code;
  work.wake();
}

void ProgramState::setRows(Workspace& work, const std::vector<std::string>& buffers, std::optional<Count> length) {
  for (const std::string& buffer : buffers) rows_[buffer] = length.value_or(0);
  replayChosen(work);
}

void ProgramState::replayChosen(Workspace& work) const {
  if (!launch) return;
  const CheckedRun* checked = verdict ? &verdict->checked : nullptr;
  const bool isCompared =
      checked && !checked->expected.empty() && checked->outputLaunch == launch->launch && launch->times == 1;
  work.document.launches.replay = [input = launch->input, rows = rows_, output = launch->scene.checks.output,
                                   expected = isCompared ? checked->expected[checked->caseNumber].output : ""](
                                      const Scene& scene, const std::stop_token& stop) {
    return expected.empty() || scene.checks.output != output ? launchAgain(input, scene, rows, stop)
                                                             : launchBesideSolution(input, scene, rows, expected, stop);
  };
  work.document.relaunch();
}

}  // namespace gridlens
