#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gridlens {

// nvcc's command line, without what chooses the GPU's code or NVIDIA's libraries.
struct NvccArguments {
  enum class Goal : std::uint8_t { program, objects, deviceLink, other };

  explicit NvccArguments(const std::vector<std::string>& words);

  bool isCuda(const std::string& source) const;

  Goal goal = Goal::program;
  std::vector<std::string> sources;
  std::vector<std::string> linked;   // objects, libraries and their folders, in order
  std::vector<std::string> outputs;  // the flags that say what to make and where
  std::vector<std::string> flags;    // all others
  std::string arch;                  // "sm_86", if it names one
  bool allAreCuda = false;
};

// Whether this is a header, a function or a file of one of NVIDIA's libraries, such as cuBLAS.
bool belongsToNvidia(std::string_view name);

}  // namespace gridlens
