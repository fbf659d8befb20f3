#include "app/ui/state/program_state.h"

#include "app/base/files.h"
#include "app/base/text.h"
#include "app/engine/kernel/sources.h"

namespace gridlens {
namespace {

constexpr std::size_t kLargestInput = std::size_t{256} << 20;

// The least time for a file that is missing.
std::filesystem::file_time_type timeOfSaving(const Path& file) {
  std::error_code missing;
  return last_write_time(file, missing);
}

// A program that does not compile has no list of inputs, and the mistake may be in a header.
std::vector<Path> filesNamedBy(const ProgramRequest& request, Scene scene) {
  std::vector<Path> files;
  for (const std::string& word : request.words) {
    scene.kernel.file = pathFromUtf8(word);
    if (std::error_code error; is_regular_file(scene.kernel.file, error)) addInputFiles(scene, files);
  }
  return files;
}

bool names(const Finding& finding, const Step& step) {
  const std::string message = finding.message().english();
  const std::string place = step.place.text().english();
  for (std::size_t at = message.find(place); at != std::string::npos; at = message.find(place, at + 1)) {
    if (!parseInteger(message.substr(at + place.size(), 1))) return true;
  }
  return false;
}

}  // namespace

const Finding* findingAbout(const ProgramRun& run, const Step& step) {
  const auto found = std::ranges::find_if(run.findings, [&](const Finding& finding) { return names(finding, step); });
  return found == run.findings.end() ? nullptr : &*found;
}

ProgramState::ProgramState(ProgramRequest request, const Scene& scene, History history)
    : before(std::move(history)), sceneFile(before.current().kernel.file), request_(std::move(request)) {
  scene_.arch = scene.arch;
  scene_.kernel = {.timeLimit = scene.kernel.timeLimit,
                   .allowed = scene.kernel.allowed,
                   .checksAll = scene.kernel.checksAll,
                   .compile = scene.kernel.compile};
  savedAt_[request_.file] = {};
}

Task<ProgramRun> ProgramState::buildAndRun(ProgramRequest request, ProgramInput input, Scene scene,
                                           std::shared_ptr<News> news, std::stop_token stop) {
  const auto watch = [&](const std::vector<Path>& files) {
    const std::scoped_lock lock(news->mutex);
    news->files.insert(news->files.end(), files.begin(), files.end());
  };
  watch(filesNamedBy(request, scene));
  if (!input.file.empty()) watch({input.file});
  const TaskProgress compiling{"Compiling the program…"_t};
  co_yield compiling;
  const Executable built = buildProgram(request.words, scene.arch, stop);
  watch(built.inputs);
  RunOptions options{.arguments = request.arguments, .scene = scene, .capturesOutput = true, .keepsInputs = true};
  options.input = input.file.empty() ? input.text : readFile(input.file, kLargestInput);
  options.onChange = [news](const ProgramRun& soFar) {
    auto copy = std::make_shared<const ProgramRun>(soFar);
    const std::scoped_lock lock(news->mutex);
    news->run = std::move(copy);
  };
  co_return co_await runProgram(built, options, stop);
}

void ProgramState::runAgain() {
  task_.stop();
  waiting_ = true;
}

void ProgramState::runWith(std::vector<std::string> arguments, ProgramInput input) {
  request_.arguments = std::move(arguments);
  savedAt_.erase(input_.file);
  input_ = std::move(input);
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
  show(std::make_shared<const ProgramRun>());
  for (auto& [file, time] : savedAt_) time = timeOfSaving(file);
  news_ = std::make_shared<News>();
  // On a thread even with one core: the compiler cannot be waited for in slices.
  task_.start({work.document.scheduler.wake, false},
              [&](const std::stop_token& stop) { return buildAndRun(request_, input_, scene_, news_, stop); });
}

void ProgramState::show(std::shared_ptr<const ProgramRun> newer) {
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
  }
  for (const Path& file : taken.files) savedAt_.try_emplace(file, timeOfSaving(file));
  if (taken.run) show(taken.run);
}

void ProgramState::update(Workspace& work) {
  if (task_.running()) {
    std::optional<ProgramRun> whole;
    try {
      whole = task_.poll();
    } catch (const std::exception& thrown) {
      failure = describe(thrown);
    }
    takeNews();
    if (whole) show(std::make_shared<const ProgramRun>(std::move(*whole)));
    if (!isRunning()) chooseAfterRun(work);
  }
  if (waiting_ && !task_.running()) start(work);
}

void ProgramState::followFiles(const Workspace& work, double now) {
  if (waiting_ || now - lookedAt_ < FileWatcher::kPeriodSeconds) return;
  lookedAt_ = now;
  bool wasSaved = false;
  for (auto& [file, time] : savedAt_) {
    const auto latest = timeOfSaving(file);
    wasSaved |= std::exchange(time, latest) != latest;
  }
  if (!wasSaved) return;
  runAgain();
  work.wake();
}

// The launch that was on screen, or else the first with a finding, or else the first.
void ProgramState::chooseAfterRun(Workspace& work) {
  std::optional<std::size_t> best;
  int bestRank = -1;
  for (std::size_t i = 0; i < run->timeline.size(); ++i) {
    const Step& step = run->timeline[i];
    if (!step.input) continue;
    const bool isSameKernel = launch && launch->name == step.name;
    const int rank = isSameKernel ? (i == launchPosition ? 3 : 2) : findingAbout(*run, step) ? 1 : 0;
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
  if (launch && launch->name == step.name) {
    scene.kernel.output = work.scene().kernel.output;
    scene.kernel.reads = work.scene().kernel.reads;
  } else {
    rows_.clear();
    work.selection.clear();
  }
  launch = step;
  launchPosition = position;
  sceneFile = scene.kernel.file;
  work.document.history = History(scene);  // undo must not pair this input with another launch's scene
  replayChosen(work);
}

void ProgramState::setRows(Workspace& work, const std::vector<std::string>& buffers, std::optional<Count> length) {
  for (const std::string& buffer : buffers) rows_[buffer] = length.value_or(0);
  replayChosen(work);
}

void ProgramState::replayChosen(Workspace& work) const {
  if (!launch) return;
  work.document.launches.replay = [input = launch->input, rows = rows_](const Scene& scene,
                                                                        const std::stop_token& stop) {
    return launchAgain(input, scene, rows, stop);
  };
  work.document.relaunch();
}

}  // namespace gridlens
