#pragma once

#include "app/course/exercise.h"
#include "app/ui/state/workspace.h"

namespace gridlens {

// What a program reads: the file if one is named, and else the text.
struct ProgramInput {
  std::string text;
  Path file;
};

struct ExerciseVerdict {
  CheckedRun checked;
  std::string text;  // that was compiled
};

// A whole program that the user has asked to run. Only while this exists does host code run, and nothing of it is
// saved.
class ProgramState {
 public:
  // It starts at the next update(). `scene` gives the architecture and the checks.
  ProgramState(ProgramRequest request, const Scene& scene, History history);

  // Starts what waits, and takes in what the program has done.
  void update(Workspace& work);
  // Runs it again if one of its files was saved. `now` is in seconds.
  void followFiles(const Workspace& work, double now);
  void runAgain();
  void runWith(std::vector<std::string> arguments, ProgramInput input);
  void runOnGpuOf(const Scene& scene);
  void stop();

  // Shows that entry of the timeline, a launch, as the program made it.
  void choose(Workspace& work, std::size_t position);
  // The same by its number, from 1.
  void chooseLaunch(Workspace& work, std::size_t number);
  // Chooses the launch that the finding is about, and goes to its first thread or cell.
  bool canShow(const Finding& finding) const;
  void show(Workspace& work, const Finding& finding);
  // An empty `length` leaves the rows of these buffers to gridlens.
  void setRows(Workspace& work, const std::vector<std::string>& buffers, std::optional<Count> length);

  bool isRunning() const { return waiting_ || task_.running(); }
  TaskProgress progress() const { return run->progress.empty() ? task_.progress() : TaskProgress{run->progress}; }
  const std::vector<std::string>& arguments() const { return request_.arguments; }
  const ProgramRequest& request() const { return request_; }
  const ProgramInput& input() const { return input_; }
  const Path& file() const { return request_.file; }
  std::string name() const { return utf8(request_.file.filename()); }

  History before;  // comes back when the program is closed
  Path sceneFile;  // the user has left the program once the scene has another
  bool wantsToClose = false;
  std::optional<LessonStep> exercise;              // set it before the start, and each run is a check of all its cases
  std::shared_ptr<const ExerciseVerdict> verdict;  // null unless the last check came to its end

  std::shared_ptr<const ProgramRun> run = std::make_shared<const ProgramRun>();  // so far
  std::vector<std::string_view> outputLines;                                     // of `run`
  Phrase failure;                                                                // why it did not run to its end
  std::string compilerWarnings;
  // From a compiler that tells the places.
  std::vector<CompilerMessage> compilerErrors;
  std::vector<CompilerMessage> placedWarnings;
  bool wasStopped = false;

  std::optional<Step> launch;  // the chosen one, which stays on screen while the program runs again
  std::size_t launchPosition = 0;

 private:
  // What the task hands over while it runs.
  struct News {
    std::mutex mutex;
    std::shared_ptr<const ProgramRun> run;
    std::vector<Path> files;
    std::string warnings;
    std::vector<CompilerMessage> placedWarnings;
    std::shared_ptr<const ExerciseVerdict> verdict;
  };

  static Task<ProgramRun> buildAndRun(ProgramRequest request, ProgramInput input, Scene scene,
                                      std::optional<LessonStep> exercise, std::shared_ptr<News> news,
                                      std::stop_token stop);
  void start(Workspace& work);
  void take(std::shared_ptr<const ProgramRun> newer);
  void takeNews();
  void takeVerdict();
  void chooseAfterRun(Workspace& work);
  void replayChosen(Workspace& work) const;

  ProgramRequest request_;
  ProgramInput input_;
  Scene scene_;
  RowLengths rows_;
  bool waiting_ = true;
  FileWatcher watcher_;
  FileWatcher::Watched watched_;
  std::optional<FindingCode> toShow_;  // once the chosen launch is on screen
  std::shared_ptr<News> news_;
  BackgroundTask<ProgramRun> task_;
};

// The worst finding about this launch, or at the line of another step, or null.
const Finding* findingAbout(const ProgramRun& run, const Step& step);

}  // namespace gridlens
