#pragma once

#include "app/base/process.h"

namespace gridlens {

// Set to the path of the nvcc that we have started, for as long as it runs.
constexpr const char* kStartedNvcc = "GRIDLENS_STARTED_NVCC";
// The header that stops any other nvcc under gridlens env.
constexpr const char* kNvccGuard = "gridlens_refuse_nvcc.h";

// The nvcc in GRIDLENS_NVCC, else on PATH, else in CUDA_PATH, else the build's own. A script that calls gridlens does
// not count. Empty if there is none.
Path findNvcc();

// C++11 is taken as C++14, since nvcc cannot read a recent libstdc++ in that mode.
std::string workingStandard(const std::string& standard);

// nvcc hands paths to a shell in double quotes, and takes a comma to part two.
inline bool nvccCanQuote(std::string_view path) { return path.find_first_of("\"$`\\,\n") == std::string_view::npos; }

// One that has these, the compilers and the system's programs and libraries. Throws Error if there is none to be had.
Sandbox sandboxWithToolchain(std::vector<Path> readable);

// Every start of nvcc goes through this.
class Nvcc {
 public:
  using Words = std::vector<std::string>;
  struct Job {
    Words arguments;
    std::chrono::seconds limit{120};
    Path directory;  // empty for the work folder
    std::optional<Sandbox> sandbox;
  };

  // Throws Error, which says how to get one.
  Nvcc();

  const Path& path() const { return path_; }
  // The program such as g++ or ar that came with it. Empty if it uses the system's.
  Path hostTool(const std::string& name) const;
  // Changes whenever what it makes of a source may.
  std::string identity() const;
  // With a host compiler that works with it, unless the arguments name one. Throws Error or Cancelled.
  ProcessResult run(const Job& job, const WorkFolder& folder, const std::stop_token& stop) const;
  // The words that start it in that way, for a run on our own streams.
  Words commandFor(const Words& arguments) const;
  // Throws Error if not even an empty kernel compiles, which is the machine's fault and not the user's.
  void requireWorking(const std::stop_token& stop) const;

 private:
  Path path_;
};

}  // namespace gridlens
