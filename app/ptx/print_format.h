#pragma once

// The formats of a kernel's printf, and the arguments that its calls pass.

#include "app/ptx/syntax.h"

namespace gridlens::ptx {

// "%-8.3lf"
struct Conversion {
  std::string_view text;
  std::string_view flags, width, length;
  std::optional<std::string_view> precision;
  char letter = ' ';

  bool isAmong(std::string_view letters) const { return letters.find(letter) != std::string_view::npos; }
  bool takesFloat() const { return isAmong("fFeEgGaA"); }
  bool takesInteger() const { return isAmong("diuoxX"); }
  // CUDA's printf knows less than C's.
  bool worksOnGpu() const;
};

// Takes it from a format that starts with %.
Conversion takeConversion(std::string_view& format);

// As it lies in the buffer that vprintf gets: on a boundary of its own size.
struct PrintArgument {
  enum class Kind : std::uint8_t { integer, floating, either };  // a constant's bits do not tell

  Kind kind = Kind::integer;
  Word bytes = 0;
  Word offset = 0;
  Conversion conversion{};
};

// What a format asks for.
std::vector<PrintArgument> argumentsOf(std::string_view format);

struct PrintStatement {
  std::uint32_t place = 0;
  std::string format;
  std::vector<PrintArgument> passed;
};

// Those with a constant format that a kernel can reach. Only a -G build stores each argument by itself, with its type.
std::vector<PrintStatement> printsOf(const Module& debugBuild, std::size_t entry);

}  // namespace gridlens::ptx
