#pragma once

#include <string>
#include <vector>

#include "app/base/phrase.h"

namespace gridlens {

// The one GPU that a program is built for and checked against.
struct BuildTarget {
  std::string arch;  // whose limits hold, as "sm_86"; empty if none was named
  int code = 0;      // the 75 of compute_75; 0 if none was named
  Phrase note;       // if it is not the one that was named
};

// What -arch, -code and -gencode say.
class NvccTargets {
 public:
  void setArch(std::string_view value);
  void addCode(std::string_view value);
  void addGencode(std::string_view value);

  // A program for several GPUs is right if it runs on one, so this is the one that refuses least. Throws BadInput.
  BuildTarget choose() const;
  // The lowest number that was named, or 0.
  int oldest() const;
  bool isNative() const { return isNative_; }

 private:
  struct Pair {
    int code;
    int gpu;
  };
  std::vector<Pair> pairs() const;

  int arch_ = 0;
  bool isNative_ = false;
  std::vector<int> codes_;
  std::vector<Pair> gencodes_;
};

// Whether nvcc complains of __shfl, __ballot or their kin, which code for Volta and later lacks.
bool missesOldWarpCalls(std::string_view output);

}  // namespace gridlens
