#pragma once

// Other programs.

#include <chrono>
#include <stop_token>

#include "app/base/interrupt.h"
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

// The program that is running.
Path ownProgram();

struct ProcessResult {
  bool succeeded = false;
  bool timedOut = false;
  std::string output;  // the start of both streams
};

// Runs a program in `directory`, or else in `folder`, which gets its temporary files. No shell sees the arguments. At
// the time limit, a stop or Ctrl+C, the program ends with all that it started. `variables` ("NAME=value") override our
// own. Throws Cancelled.
ProcessResult runProcess(const Path& program, std::vector<std::string> arguments, const WorkFolder& folder,
                         std::chrono::milliseconds limit, const std::stop_token& stop = {},
                         const std::vector<std::string>& variables = {}, const Path& directory = {});

}  // namespace gridlens
