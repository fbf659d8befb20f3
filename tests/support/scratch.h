#pragma once

#include <string>

#include "app/base/system.h"

namespace gridlens::test {

// The checkout, or GRIDLENS_SOURCE where the tests run on another machine than built them.
Path sourceFolder();

// A new empty folder that goes when this does.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  const Path& path() const { return path_; }
  Path operator/(std::string_view name) const { return path_ / pathFromUtf8(name); }
  Path write(std::string_view name, std::string_view bytes) const;

 private:
  Path path_;
};

struct Outcome {
  int status = -1;
  std::string out;
  std::string err;
};

// Runs a program to its end.
Outcome runProgram(const std::vector<std::string>& command);

}  // namespace gridlens::test
