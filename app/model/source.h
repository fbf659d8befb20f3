#pragma once

// What a scene launches, and how it is checked.

#include <map>
#include <optional>
#include <set>
#include <variant>

#include "app/base/system.h"
#include "app/model/check_table.h"

namespace gridlens {

// Kernels below this folder are the examples that are built in.
constexpr std::string_view kExampleFolder = "examples:";

// What nvcc's flags of these names would say. None of it reaches nvcc's command line as typed.
struct CompileOptions {
  std::vector<Path> includePaths;
  std::vector<std::string> macros;  // "TILE=16"
  std::string standard;             // "c++17"
  bool relaxedConstexpr = false;
  Path sandbox;  // for other people's code, its folder: it can include only from there and from the paths above

  friend bool operator==(const CompileOptions&, const CompileOptions&) = default;
};

// Its expressions are members of Scene, which keeps them while another kernel is open.
struct LessonKernel {
  friend bool operator==(const LessonKernel&, const LessonKernel&) = default;
};

// A kernel of the user's own, for which gridlens makes up a host. Whatever is empty here is inferred.
struct KernelChoice {
  // A parameter's name, or its position from 0, and its value as typed: "40.5", "3*width*height".
  using Settings = std::map<std::string, std::string, std::less<>>;

  Path file;
  std::string entry;
  Settings buffers;
  Settings arguments;
  bool blockIsOpen = false;  // no block was chosen, so the default may be fitted to the kernel
  CompileOptions compile;
  Path reference;  // a kernel that is known to be right
  // While this is the file, a reference does not change its inputs. A lesson's words may speak of them.
  Path keepsInputsOf;

  bool isExample() const { return utf8(file).starts_with(kExampleFolder); }

  friend bool operator==(const KernelChoice&, const KernelChoice&) = default;
};

// One launch of a whole program, whose own host code gives the arguments.
struct ProgramLaunch {
  Path file;
  std::string entry;

  friend bool operator==(const ProgramLaunch&, const ProgramLaunch&) = default;
};

using Source = std::variant<LessonKernel, KernelChoice, ProgramLaunch>;

// For the user's own code.
struct CheckOptions {
  bool all = true;  // or else only bounds
  std::set<FindingCode> allowed;
  std::optional<double> timeLimit;  // in seconds
  std::optional<double> tolerance;
  std::string output;  // the buffer whose writes are judged
  std::string reads;   // the maps show this buffer's reads in place of the output's writes

  friend bool operator==(const CheckOptions&, const CheckOptions&) = default;
};

}  // namespace gridlens
