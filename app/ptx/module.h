#pragma once

// A PTX file, parsed.

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gridlens::ptx {

using Extent = std::array<std::uint32_t, 3>;

struct Parameter {
  std::string name;
  std::string type;  // as PTX spells it, without the dot: "u64", "f32", or "b8" for a structure
  std::uint32_t bytes = 0;
  std::uint32_t offset = 0;  // in Launch::parameters
};

// A __global__ function.
struct Entry {
  std::string name;  // mangled
  std::vector<Parameter> parameters;
  std::uint32_t parameterBytes = 0;
  std::uint32_t sharedBytes = 0;  // static, with that of the functions that it can reach
  bool usesDynamicShared = false;
  std::optional<Extent> requiredBlock;  // .reqntid
  std::optional<Extent> largestBlock;   // .maxntid, of which only the product counts
  // Every line that a run reports is a line of this source file: code that was inlined from another file gets the line
  // of its call. Empty when the lines are those of the PTX text.
  std::string file;
  std::uint32_t line = 0;
  std::map<std::string, std::uint32_t> constantsUsed;  // those of Module::constants that it can reach, each with a line
};

// A __device__ variable. Accesses to it are recorded like those to a buffer.
struct Variable {
  std::string name;  // mangled
  std::uint64_t bytes = 0;
};

struct Syntax;

// Immutable, and cheap to copy.
struct Module {
  std::vector<Entry> entries;
  std::vector<Variable> variables;
  std::vector<Variable> constants;  // the __constant__ variables that have no initial value, or zeros
  std::string target;               // "sm_90"
  std::uint32_t pointerBytes = 8;   // in memory and in parameters; see narrow_pointers.h
  std::shared_ptr<const Syntax> syntax;
};

// Whether lines come from .loc directives, where there are any, or are always those of the PTX text.
enum class Lines { source, ptx };

// Relocatable device code is linked by joining the PTX of its files with this between them.
inline constexpr std::string_view kNextFile = "\n// The next file of linked code.\n";
std::vector<std::string_view> linkedFilesOf(std::string_view text);

// Throws BadInput that names the line. Instructions are not judged here: what a kernel cannot reach does no harm.
Module parse(std::string_view text, Lines lines = Lines::source);

}  // namespace gridlens::ptx
