#include <algorithm>
#include <mutex>

#include "app/base/files.h"
#include "app/base/parallel.h"
#include "app/base/sandbox.h"
#include "app/base/text.h"
#include "app/cli/command.h"
#include "app/cli/mark/child.h"
#include "app/cli/mark/feedback.h"
#include "app/cli/output.h"
#include "app/cli/process_guards.h"
#include "app/cli/progress_line.h"
#include "app/io/csv.h"
#include "app/model/code/variants.h"

namespace gridlens {
namespace {

constexpr Seconds kTimeToCompile{20};
constexpr std::size_t kLongestMessage = 2000;
// A submission and its compiler may take this, and so many times what the reference took.
constexpr Count kLeastMemoryCap = Count{2} << 30;
constexpr Count kTimesTheReference = 8;

void refuseOptionsOfOtherKind(const Invocation& invocation, Marked marked) {
  if (marked == Marked::kernels) {
    if (invocation.has("stdin") || invocation.has("ignore") || !invocation.passedOn.empty())
      throw BadInput("--stdin, --ignore and arguments after -- need --programs."_t);
    return;
  }
  constexpr std::array kOfPrograms{"reference", "tolerance", "allow", "check",        "time-limit",   "arch",
                                   "gpu",       "lang",      "std",   "include-path", "define-macro", "constexpr"};
  for (const Option& option : invocation.sceneOptions) {
    if (std::ranges::count(kOfPrograms, option.key) == 0)
      throw BadInput("--programs cannot be combined with --{0}."_t(option.key));
  }
}

// The scene in which the reference is the kernel, so that its names are those that the options use.
Scene referenceSceneOf(Invocation& invocation, Marked marked) {
  if (!invocation.operands.empty() && extensionOf(pathFromUtf8(invocation.operands.front())) == ".toml") {
    invocation.sceneFile = invocation.operands.front();
    invocation.operands.erase(invocation.operands.begin());
  }
  const auto isGiven = [&](const char* key) {
    return std::ranges::count(invocation.sceneOptions, key, &Option::key) > 0;
  };
  if (isGiven("kernel")) throw BadInput("mark takes the files to mark without --kernel."_t);
  refuseOptionsOfOtherKind(invocation, marked);
  invocation.sceneOptions.push_back({"kernel", "submission.cu"});  // the options need one
  Scene scene = invocation.scene();
  const Path reference = scene.kernel().reference;
  if (reference.empty()) throw BadInput("mark needs --reference, a kernel that is known to be right."_t);
  const bool hasSize = invocation.sceneFile || std::ranges::any_of(std::array{"size", "image", "pixels"}, isGiven);
  if (marked == Marked::kernels && !hasSize && readSource(reference).definesMain()) {
    throw BadInput(
        "The reference has a main. To run and mark whole programs, add --programs. To mark only their kernels, give a size, as in --size 1000x1."_t);
  }
  scene.editKernel().file = reference;
  return scene;
}

// Every submission sees what is in a folder of -I.
void refuseToShare(const Scene& scene, std::vector<std::string> secrets) {
  secrets.push_back(utf8(scene.kernel().reference));
  for (const Path& shared : scene.kernel().compile.includePaths) {
    for (const std::string& secret : secrets) {
      if (liesIn(pathFromUtf8(secret), shared))
        throw fileError(shared,
                        "every submission can read a folder of -I, and this one holds {0}"_t(excerpt(secret, 300)));
    }
  }
}

// Before the work, so that none is lost.
void checkOutputs(const Invocation& invocation) {
  std::error_code error;
  if (invocation.has("output")) {
    const Path output = pathFromUtf8(invocation.value("output"));
    std::vector<Path> inputs = invocation.inputFiles();
    for (const std::string& name : invocation.operands) inputs.push_back(pathFromUtf8(name));
    inputs.insert(inputs.end(),
                  {pathFromUtf8(invocation.sceneFile.value_or("")), pathFromUtf8(invocation.value("stdin"))});
    refuseToReplace(output, inputs);
    if (extensionOf(output) != ".csv" || extensionOf(weakly_canonical(output, error)) != ".csv")
      throw fileError(output, "the marks need a name that ends in .csv"_t);
    const Path folder = absolute(output, error).parent_path();
    if (!is_directory(folder, error)) throw fileError(folder, "there is no such folder"_t);
    if (is_directory(output, error) || isWriteProtected(exists(output, error) ? output : folder))
      throw fileError(output, "the marks cannot be written there"_t);
  }
  if (!invocation.has("feedback")) return;
  const Path pages = pathFromUtf8(invocation.value("feedback"));
  create_directories(pages, error);
  if (!is_directory(pages, error) || isWriteProtected(pages))
    throw fileError(pages, "the marks cannot be written there"_t);
}

std::vector<Mark> markAll(const std::vector<Submission>& submissions, const Assignment& assignment,
                          const ChildTerms& terms, const Invocation& invocation) {
  std::vector<Mark> marks(submissions.size());
  ProgressLine line(*invocation.language);
  std::mutex mutex;
  int done = 0;
  const auto showProgress = [&] { line.show({"Marked {0} of {1}…"_t(done++, marks.size())}); };
  showProgress();
  const auto markOne = [&](Count i, Count /*end*/) {
    marks[i] = markInChild(submissions[i], assignment, terms, invocation);
    const std::scoped_lock lock(mutex);
    showProgress();
  };
  parallelFor(std::ssize(marks), 1, markOne, invocation.stop);
  return marks;
}

std::string csvOf(const std::vector<std::string>& names, const std::vector<Mark>& marks) {
  std::string text = "file,status,codes,message\n";
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::string message = excerpt(replaceAll(marks[i].message, "\n", " "), kLongestMessage);
    text += join({csvField(names[i]), nameOf(marks[i].status), marks[i].codes, csvField(message)}, ",") + "\n";
  }
  return text;
}

void writeMarks(const std::vector<Submission>& submissions, const std::vector<Mark>& marks,
                const Invocation& invocation) {
  std::vector<std::string> names(submissions.size());
  std::ranges::transform(submissions, names.begin(), &Submission::name);
  if (invocation.has("output")) {
    writeFile(pathFromUtf8(invocation.value("output")), std::string(kUtf8Mark) + csvOf(names, marks));
  } else {
    print(csvOf(names, marks));
  }
  if (invocation.has("feedback"))
    writeFeedback(pathFromUtf8(invocation.value("feedback")), names, marks, *invocation.language);
}

ExitStatus runMark(Invocation& invocation) {
  if (invocation.has("child")) {
    markAsChild(invocation);
    return ExitStatus::clean;
  }
  const Marked marked = invocation.has("programs") ? Marked::programs : Marked::kernels;
  const Scene scene = referenceSceneOf(invocation, marked);
  const std::vector<Submission> submissions = submissionsIn(invocation.operands, marked, scene.kernel().reference);
  refuseToShare(scene, invocation.operands);
  checkOutputs(invocation);
  requireRoomToMark();

  const std::shared_ptr<void> temporaryFiles = sweepTemporaryFiles();
  const auto start = std::chrono::steady_clock::now();
  const Assignment assignment =
      (marked == Marked::programs ? tryReferenceProgram : tryReferenceKernel)(scene, invocation);
  // A child also does what was just done, on fewer cores.
  const Seconds limit = Seconds(assignment.scene.checks.timeLimit.value_or(0)) + kTimeToCompile +
                        (std::chrono::steady_clock::now() - start) * std::min(coreCount() + 2, 8);
  const ChildTerms terms{marked, limit, kLeastMemoryCap + kTimesTheReference * peakMemoryBytes().value_or(0),
                         std::max(1, coreCount() / static_cast<int>(submissions.size())), invocation.has("feedback")};
  const std::vector<Mark> marks = markAll(submissions, assignment, terms, invocation);
  writeMarks(submissions, marks, invocation);

  const auto count = [&](MarkStatus status) { return std::ranges::count(marks, status, &Mark::status); };
  printNote(invocation.say(assignment.note));
  printNote(invocation.say("Marked {0} {0|submission|submissions}: {1} pass, {2} fail, {3} error, {4} timeout."_t(
      marks.size(), count(MarkStatus::pass), count(MarkStatus::fail), count(MarkStatus::error),
      count(MarkStatus::timeout))));
  return ExitStatus::clean;
}

}  // namespace

Command markCommand() {
  return {.name = "mark",
          .summary = "Compare many kernels or programs with --reference, and write their marks as CSV",
          .takesScene = true,
          .flags = {{"o,output", "FILE", "The .csv file to write (standard output)"},
                    {"programs", "",
                     "Run whole programs in a sandbox, and compare what they print; their arguments follow --"},
                    {"stdin", "FILE", "What each program reads"},
                    {"ignore", "REGEX", "Leave out the lines of output in which this is found"},
                    {"feedback", "FOLDER", "Write a page for each submission there"},
                    {"child", "FOLDER", ""}},
          .run = runMark,
          .files = "The submissions, or folders or zips of them; a scene file may come first",
          .passesOn = PassesOn::afterDashes};
}

}  // namespace gridlens
