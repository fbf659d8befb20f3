#pragma once

#include <map>
#include <set>

#include "app/base/system.h"
#include "app/model/finding_code.h"

namespace gridlens {

// Kernels below this folder are the examples that are built in.
constexpr std::string_view kExampleFolder = "examples:";

// What nvcc's flags of these names would say. None of it reaches nvcc's command line as typed.
struct CompileOptions {
  std::vector<Path> includePaths;
  std::vector<std::string> macros;  // "TILE=16"
  std::string standard;             // "c++17"
  bool relaxedConstexpr = false;

  friend bool operator==(const CompileOptions&, const CompileOptions&) = default;
};

// What the user chose about a kernel of their own. Whatever is empty here is inferred.
struct KernelChoice {
  // A parameter's name, or its position from 0, and its value as typed: "40.5", "3*width*height".
  using Settings = std::map<std::string, std::string, std::less<>>;

  Path file;  // empty for the lesson kernel
  std::string entry;
  Settings buffers;
  Settings arguments;
  std::string output;
  std::string reads;                // the maps show this buffer's reads in place of the output's writes
  std::optional<double> timeLimit;  // in seconds
  std::set<FindingCode> allowed;
  bool checksAll = true;     // or else only bounds
  bool blockIsOpen = false;  // no block was chosen, so the default may be fitted to the kernel
  CompileOptions compile;
  Path reference;  // a kernel that is known to be right
  std::optional<double> tolerance;

  bool chosen() const { return !file.empty(); }
  bool isExample() const { return utf8(file).starts_with(kExampleFolder); }

  friend bool operator==(const KernelChoice&, const KernelChoice&) = default;
};

}  // namespace gridlens
