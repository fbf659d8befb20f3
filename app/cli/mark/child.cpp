#include "app/cli/mark/child.h"

#include "app/base/files.h"
#include "app/base/parallel.h"
#include "app/base/process.h"
#include "app/base/text.h"
#include "app/cli/process_guards.h"
#include "app/compile/cache.h"

namespace gridlens {
namespace {

// What the two share in a folder. Only the first is in the sandbox.
constexpr const char* kOwnFiles = "own";
constexpr const char* kJobFile = "job";
constexpr const char* kMarkFile = "mark";

// Not as JSON, since what programs read and print need not be UTF-8.
void writeValue(const Path& file, const nlohmann::json& value) {
  std::string bytes;
  nlohmann::json::to_msgpack(value, bytes);
  writeFile(file, bytes);
}

nlohmann::json readValue(const Path& file) { return nlohmann::json::from_msgpack(readBuiltFile(file)); }

Mark startChild(const Submission& submission, const Assignment& assignment, const ChildTerms& terms, const Path& own,
                const WorkFolder& folder, const Invocation& invocation) {
  submission.copyTo(own);
  create_directories(own);
  std::vector<std::string> sources;
  for (const Path& source : submission.sources()) sources.push_back(utf8(source));
  writeValue(folder.path() / kJobFile, {{"facts", assignment.facts},
                                        {"sources", sources},
                                        {"memory", terms.memoryCap},
                                        {"programs", terms.marked == Marked::programs},
                                        {"feedback", terms.wantsFeedback}});
  std::vector<std::string> arguments{"mark", "--child", utf8(folder.path())};
  for (const Option& option : optionsOf(assignment.scene)) arguments.push_back("--" + option.key + "=" + option.value);
  const ProcessResult result = runProcess(
      ownProgram(), arguments, folder, std::chrono::ceil<std::chrono::milliseconds>(terms.timeLimit), invocation.stop,
      {"GRIDLENS_THREADS=" + std::to_string(terms.threads)}, std::filesystem::current_path());
  if (exists(folder.path() / kMarkFile)) return readValue(folder.path() / kMarkFile);
  if (result.timedOut)
    return {MarkStatus::timeout, nameOf(FindingCode::timeLimit),
            invocation.say("Compiling and running it took too long."_t)};
  throw BadInput("The check ended abruptly, perhaps for lack of memory."_t.then(trim(result.output)));
}

Mark errorMark(const std::exception& failure, const Invocation& invocation) {
  throwIfStopped(invocation.stop);
  return {MarkStatus::error, "", invocation.say(describe(failure))};
}

Mark markCopyOf(const Submission& submission, const Assignment& assignment, const ChildTerms& terms,
                const Invocation& invocation) {
  const WorkFolder folder;
  const Path own = folder.path() / kOwnFiles;
  Mark mark;
  try {
    mark = startChild(submission, assignment, terms, own, folder, invocation);
  } catch (const BadInput& failure) {
    mark = errorMark(failure, invocation);
  }
  // The student knows nothing of the copy.
  for (std::string* text : {&mark.message, &mark.details}) *text = replaceAll(*text, utf8(own / ""), "");
  return mark;
}

}  // namespace

void requireRoomToMark() {
  constexpr std::uintmax_t kLeastRoom = 2 * kLargestSubmission;
  const WorkFolder temporary;
  for (const Path& folder : {temporary.path().parent_path(), cacheFolder()}) {
    // Where that cannot be told, it is the largest number.
    if (std::error_code error; space(folder, error).available < kLeastRoom)
      throw fileError(folder, "marking needs {0} MB of free space here"_t(kLeastRoom >> 20));
  }
}

Mark markInChild(const Submission& submission, const Assignment& assignment, const ChildTerms& terms,
                 const Invocation& invocation) {
  Mark mark = markCopyOf(submission, assignment, terms, invocation);
  // A full disk looks like a program that does not compile, and is no student's error.
  if (mark.status != MarkStatus::pass) requireRoomToMark();
  return mark;
}

void markAsChild(Invocation& invocation) {
  endWithParent();
  const Path folder = pathFromUtf8(invocation.value("child"));
  const nlohmann::json given = readValue(folder / kJobFile);
  capMemory(given["memory"]);
  MarkingJob job{invocation.scene(), given["facts"], folder / kOwnFiles, {}, given["feedback"]};
  for (const std::string source : given["sources"]) job.sources.push_back(pathFromUtf8(source));
  const TellMark tell = [&](const Mark& mark) { writeValue(folder / kMarkFile, mark); };
  try {
    if (given["programs"]) return markProgram(job, invocation, tell);
    job.scene.editKernel().file = job.folder / job.sources.at(0);
    markKernel(job, invocation, tell);
  } catch (const std::exception& failure) {
    // A figure that cannot be drawn leaves the mark as it is.
    if (!exists(folder / kMarkFile)) tell(errorMark(failure, invocation));
  }
}

}  // namespace gridlens
