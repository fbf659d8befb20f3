// Each submission is marked by a process of its own, so that whatever it does costs only its row.

#include <algorithm>
#include <mutex>
#include <nlohmann/json.hpp>

#include "app/base/encoding.h"
#include "app/base/files.h"
#include "app/base/parallel.h"
#include "app/base/process.h"
#include "app/base/text.h"
#include "app/cli/command.h"
#include "app/cli/memory_cap.h"
#include "app/cli/output.h"
#include "app/cli/progress_line.h"
#include "app/compile/sources.h"
#include "app/io/csv.h"
#include "app/io/kernel_options.h"
#include "app/io/option_values.h"
#include "app/model/guess/other_sizes.h"
#include "app/sources/engines.h"
#include "app/sources/reference.h"

namespace gridlens {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr double kUsualTimeLimit = 60;
constexpr Seconds kTimeToCompile{10};
constexpr std::size_t kLongestMessage = 2000;
// A submission and its compiler may take this, and so many times what the reference took.
constexpr Count kLeastMemoryCap = Count{2} << 30;
constexpr Count kTimesTheReference = 8;

struct Mark {
  std::string status;
  std::string codes;
  std::string message;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Mark, status, codes, message)

std::string oneLine(const std::string& text) { return excerpt(replaceAll(text, "\n", " "), kLongestMessage); }

Mark markAtOneSize(const Scene& scene, const Invocation& invocation) {
  const Analysis analysis = analyse(Engines().start(scene, invocation.stop).finish(), invocation.stop);
  std::vector<std::string> codes;
  for (const Finding& finding : analysis.findings) {
    if (std::ranges::count(codes, nameOf(finding.code)) == 0) codes.push_back(nameOf(finding.code));
  }
  const bool late = std::ranges::count(analysis.findings, FindingCode::timeLimit, &Finding::code) > 0;
  const bool passes = !late && analysis.clean() && analysis.comparesValues;
  Phrase message = codes.empty() ? Phrase() : analysis.findings.front().message();
  if (!passes) message = "It fails with --size {0}."_t(sizeText(scene.shape())).then(message);
  return {late ? "timeout" : passes ? "pass" : "fail", join(codes, " "), oneLine(invocation.say(message))};
}

Mark markHere(Invocation& invocation) {
  try {
    const Scene scene = invocation.scene();
    Mark first = markAtOneSize(scene, invocation);
    if (first.status != "pass" || !invocation.has("second-size")) return first;
    const std::vector<Option> resized{{"size", invocation.value("second-size")}};
    const Mark second = markAtOneSize(applyOptions(scene, resized), invocation);
    return second.status == "pass" ? first : second;
  } catch (const std::exception& failure) {
    throwIfStopped(invocation.stop);
    return {"error", "", oneLine(invocation.say(describe(failure)))};
  }
}

// The first of the other sizes at which the reference has no fault.
std::optional<std::string> secondSizeFor(const Scene& scene, const KernelLaunch& reference,
                                         const Invocation& invocation) {
  for (const Scene& other : atOtherSizes(scene, reference.binding.block, rolesOf(*reference.signature))) {
    try {
      const Trace trace = Engines().start(other, invocation.stop).finish();
      if (analyse(trace, invocation.stop).clean()) return sizeText(other.shape());
    } catch (const BadInput&) {
      continue;  // the reference is not written for this size
    }
  }
  return std::nullopt;
}

Mark markInChild(const Scene& scene, const std::optional<std::string>& secondSize, Seconds limit, int threads,
                 const Invocation& invocation) {
  std::vector<std::string> arguments{
      "mark", "--child", std::to_string(kLeastMemoryCap + kTimesTheReference * peakMemoryBytes().value_or(0))};
  if (secondSize) arguments.push_back("--second-size=" + *secondSize);
  for (const Option& option : optionsOf(scene)) arguments.push_back("--" + option.key + "=" + option.value);
  const ProcessResult result =
      runProcess(ownProgram(), arguments, WorkFolder(), std::chrono::ceil<std::chrono::milliseconds>(limit),
                 invocation.stop, {"GRIDLENS_THREADS=" + std::to_string(threads)});
  if (result.timedOut) {
    return {"timeout", nameOf(FindingCode::timeLimit), invocation.say("Compiling and running it took too long."_t)};
  }
  const auto mark = nlohmann::json::parse(split(trim(result.output), '\n').back(), nullptr, false);
  if (result.succeeded && mark.is_object()) return mark;
  return {"error", "",
          oneLine(invocation.say("The check ended abruptly, perhaps for lack of memory."_t.then(trim(result.output))))};
}

// A folder stands for the .cu files below it, in order of name.
std::vector<Path> submissionsIn(const std::vector<std::string>& names) {
  std::vector<Path> files;
  for (const std::string& name : names) {
    const Path path = pathFromUtf8(name);
    std::error_code error;
    if (!is_directory(path, error)) {
      files.push_back(path);
      continue;
    }
    const auto first = std::ssize(files);
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path)) {
      // macOS puts a file called ._name beside each one in an archive.
      if (extensionOf(entry) == ".cu" && !utf8(entry.path().filename()).starts_with("._")) files.push_back(entry);
    }
    if (std::ssize(files) == first) throw fileError(path, "there is no .cu file in this folder"_t);
    std::sort(files.begin() + first, files.end());
  }
  if (files.empty()) throw BadInput("Name the files to mark, or their folder."_t);
  return files;
}

// Before the work, so that none is lost.
void checkOutput(const Path& output, std::vector<Path> inputs, Scene scene, const std::vector<Path>& files) {
  std::error_code error;
  for (const Path& file : exists(output, error) ? files : std::vector<Path>()) {
    scene.editKernel().file = file;
    addInputFiles(scene, inputs);
  }
  refuseToReplace(output, inputs);
  if (extensionOf(output) != ".csv") throw fileError(output, "the marks need a name that ends in .csv"_t);
  const Path folder = absolute(output, error).parent_path();
  if (!is_directory(folder, error)) throw fileError(folder, "there is no such folder"_t);
  if (is_directory(output, error) || isWriteProtected(exists(output, error) ? output : folder)) {
    throw fileError(output, "the marks cannot be written there"_t);
  }
}

std::string csvOf(const std::vector<Path>& files, const std::vector<Mark>& marks) {
  std::string text = "file,status,codes,message\n";
  for (std::size_t i = 0; i < files.size(); ++i) {
    text +=
        join({csvField(decodeText(utf8(files[i]))), marks[i].status, marks[i].codes, csvField(marks[i].message)}, ",") +
        "\n";
  }
  return text;
}

// The scene in which the reference is the kernel, so that its names are those that the options use.
Scene referenceSceneOf(Invocation& invocation) {
  if (!invocation.operands.empty() && extensionOf(pathFromUtf8(invocation.operands.front())) == ".toml") {
    invocation.sceneFile = invocation.operands.front();
    invocation.operands.erase(invocation.operands.begin());
  }
  if (std::ranges::count(invocation.sceneOptions, "kernel", &Option::key) > 0) {
    throw BadInput("mark takes the files to mark without --kernel."_t);
  }
  invocation.sceneOptions.push_back({"kernel", "submission.cu"});  // the options need one
  Scene scene = invocation.scene();
  if (scene.kernel().reference.empty()) throw BadInput("mark needs --reference, a kernel that is known to be right."_t);
  scene.editKernel().file = scene.kernel().reference;
  return scene;
}

ExitStatus runMark(Invocation& invocation) {
  if (invocation.has("child")) {
    capMemory(parseNumber(invocation.value("child"), 0, INT64_MAX / 2));
    print(nlohmann::json(markHere(invocation)).dump() + "\n");
    return ExitStatus::clean;
  }
  Scene scene = referenceSceneOf(invocation);
  const std::vector<Path> files = submissionsIn(invocation.operands);
  const Path output = pathFromUtf8(invocation.value("output"));
  std::vector<Path> inputs = invocation.inputFiles();
  inputs.push_back(pathFromUtf8(invocation.sceneFile.value_or("")));
  if (invocation.has("output")) checkOutput(output, inputs, scene, files);

  // A reference that does not work stops all of it here, and is no student's error.
  const auto start = std::chrono::steady_clock::now();
  std::optional<std::string> secondSize;
  {
    Engines engines;
    const Trace trace = finish(engines.start(scene, invocation.stop), invocation);
    if (const Analysis analysis = analyse(trace, invocation.stop); !analysis.clean())
      throw referenceError(trace, analysis);
    secondSize = secondSizeFor(scene, *trace.kernel, invocation);
    scene = byPosition(scene, *trace.kernel, *trace.kernel);
  }
  scene.checks.timeLimit = scene.checks.timeLimit.value_or(kUsualTimeLimit);
  // A child also compiles both files and runs the reference, on fewer cores.
  const Seconds limit = Seconds(*scene.checks.timeLimit) + kTimeToCompile +
                        (std::chrono::steady_clock::now() - start) * std::min(coreCount() + 2, 8);
  const int threads = std::max(1, coreCount() / static_cast<int>(files.size()));

  std::vector<Mark> marks(files.size());
  {
    ProgressLine line(*invocation.language);
    std::mutex mutex;
    int done = 0;
    const auto showProgress = [&] { line.show({"Marked {0} of {1}…"_t(done++, files.size())}); };
    showProgress();
    const auto markOne = [&](Count i, Count /*end*/) {
      Scene own = scene;
      own.editKernel().file = absolute(files[i].empty() ? "." : files[i]);
      marks[i] = markInChild(own, secondSize, limit, threads, invocation);
      const std::scoped_lock lock(mutex);
      showProgress();
    };
    parallelFor(std::ssize(files), 1, markOne, invocation.stop);
  }
  if (invocation.has("output")) {
    writeFile(output, csvOf(files, marks));
  } else {
    print(csvOf(files, marks));
  }
  const auto count = [&](const char* status) { return std::ranges::count(marks, status, &Mark::status); };
  printNote(invocation.say(
      secondSize ? "The sizes are {0} and {1}."_t(sizeText(scene.shape()), *secondSize)
                 : "The only size is {0}: no other suits the reference and these options."_t(sizeText(scene.shape()))));
  printNote(invocation.say("Marked {0} {0|file|files}: {1} pass, {2} fail, {3} error, {4} timeout."_t(
      files.size(), count("pass"), count("fail"), count("error"), count("timeout"))));
  return ExitStatus::clean;
}

}  // namespace

Command markCommand() {
  return {"mark",
          "Compare many kernels with --reference, and write their marks as CSV",
          true,
          {{"o,output", "FILE", "The .csv file to write (standard output)"},
           {"child", "BYTES", ""},
           {"second-size", "WxH", ""}},
          runMark,
          "The submissions, or folders of them; a scene file may come first"};
}

}  // namespace gridlens
