#pragma once

#include "app/base/process.h"

namespace gridlens {

// The nvcc in GRIDLENS_NVCC, else on PATH, else in CUDA_PATH, else the build's own. Empty if there is none.
Path findNvcc();

// Every start of nvcc goes through this.
class Nvcc {
 public:
  using Words = std::vector<std::string>;
  struct Job {
    Words arguments;
    std::chrono::seconds limit{120};
    Path directory;  // empty for the work folder
  };

  // Throws Error, which says how to get one.
  Nvcc();

  const Path& path() const { return path_; }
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
