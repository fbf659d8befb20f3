#pragma once

// Other programs.

#include <chrono>
#include <map>
#include <stop_token>

#include "app/base/interrupt.h"
#include "app/base/sandbox.h"
#include "app/base/system.h"

namespace gridlens {

// A new folder for this user alone, with a path that means nothing to a shell. It goes when this does.
class WorkFolder {
 public:
  WorkFolder();  // throws Error
  WorkFolder(const WorkFolder&) = delete;
  WorkFolder& operator=(const WorkFolder&) = delete;
  ~WorkFolder();

  const Path& path() const { return path_; }

 private:
  ExitDelay delay_;
  Path path_;
};

// The cores that this process may run on, which taskset or a container can make fewer than the machine has.
int usableCores();

// The program of this name in `folder`, or in the folders of PATH; empty if there is none.
Path programIn(const Path& folder, const std::string& name);
Path programOnPath(const std::string& name);
std::vector<Path> programsOnPath(const std::string& name);

// The program that is running.
Path ownProgram();

// A program that runs beside us. It ends when this does. No shell sees its words.
class ChildProcess {
 public:
  struct Surroundings {
    std::map<int, int> descriptors;      // ours, by their numbers in the child; -1 for an empty stream
    std::vector<std::string> variables;  // "NAME=value", to override our own
    Path directory;                      // empty for ours
    bool isApart = false;                // from the terminal; what it starts then ends with it
    std::optional<Sandbox> sandbox;
  };

  // `words` starts with its name. It has our standard streams, unless it is given others. Throws Error.
  ChildProcess(const Path& program, std::vector<std::string> words, const Surroundings& surroundings);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  int id() const;
  bool hasEnded() const;
  // Its exit code, or minus the signal that ended it.
  int wait() const;
  // At the limit, a stop or Ctrl+C, it is ended. Returns whether the limit passed.
  bool waitAtMost(std::chrono::milliseconds limit, const std::stop_token& stop) const;
  // From any thread.
  void kill() const;

 private:
  class Running;
  std::unique_ptr<Running> running_;
};

struct ProcessResult {
  bool succeeded = false;
  bool timedOut = false;
  std::string output;  // the start of both streams
};

// Runs a program in `directory`, or else in `folder`, which gets its temporary files. At the
// time limit, a stop or Ctrl+C, the program ends with all that it started. `variables` ("NAME=value") override our
// own. In a sandbox, it can write to `folder`. Throws Cancelled, or Error if it cannot be started.
ProcessResult runProcess(const Path& program, std::vector<std::string> arguments, const WorkFolder& folder,
                         std::chrono::milliseconds limit, const std::stop_token& stop = {},
                         const std::vector<std::string>& variables = {}, const Path& directory = {},
                         std::optional<Sandbox> sandbox = {});

}  // namespace gridlens
