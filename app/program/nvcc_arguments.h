#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <set>
#include "app/base/system.h"
#include "app/program/nvcc_targets.h"

namespace gridlens {

// nvcc's command line, without what chooses the GPU's code or NVIDIA's libraries.
struct NvccArguments {
  enum class Goal : std::uint8_t { program, objects, deviceLink, other };

  // Reads the files of --options-file. Throws BadInput.
  explicit NvccArguments(const std::vector<std::string>& words);

  bool isCuda(const std::string& source) const;
  bool hasCuda() const;
  // Its sources, objects and archives, as far as they exist.
  std::set<Path> namedFiles() const;

  Goal goal = Goal::program;
  std::vector<std::string> sources;
  std::vector<std::string> linked;       // objects, libraries and their folders, in order
  std::vector<std::string> outputs;      // the flags that say what to make and where
  std::vector<std::string> flags;        // all others
  std::vector<std::string> untargeted;   // the whole line, without -arch, -code and -gencode
  std::vector<std::string> targetFlags;  // those
  NvccTargets targets;
  std::string outputFile;
  std::vector<std::string> runArguments;
  bool runs = false;
  bool allAreCuda = false;
  bool isRelocatable = false;  // -rdc
  bool isVerbose = false;
  bool listsDependencies = false;
  bool needsPtxas = false;  // it asks what only ptxas can tell

 private:
  struct Flag;
  void take(Flag flag);
};

// Those of gridlens run, whose `arch` takes the place of theirs unless it is empty. Throws BadInput.
NvccArguments argumentsOfRun(const std::vector<std::string>& words, const std::string& arch);

// Whether this is a header, a function or a file of one of NVIDIA's libraries, such as cuBLAS.
bool belongsToNvidia(std::string_view name);

}  // namespace gridlens
