#pragma once

// Compiles programs against the runtime in app/runtime. Nothing here runs them.

#include <optional>
#include <stop_token>

#include "app/base/error.h"
#include "app/base/system.h"
#include "app/model/finding.h"
#include "app/program/environment.h"

namespace gridlens {

struct CompilerMessage {
  FileLine place;
  std::string text;
};

// A program that does not compile, from a compiler that tells the places.
class BuildError : public BadInput {
 public:
  BuildError(const Phrase& message, std::vector<CompilerMessage> found) : BadInput(message), errors(std::move(found)) {}

  std::vector<CompilerMessage> errors;
};

struct WasmProgram;

struct Executable {
  Path file;
  std::string name;                             // its argv[0]
  std::vector<Path> inputs;                     // the sources and every header: a change to one calls for another build
  std::string warnings;                         // the compiler's
  std::vector<CompilerMessage> placedWarnings;  // the same, from a compiler that tells the places
  std::shared_ptr<const WasmProgram> wasm;      // in the page, in place of the file
  Path sandbox;  // as buildProgram was given it; runProgram then keeps the program in one too
};

// `words` are files and flags, as nvcc takes them in the current folder; `arch` may be empty. The result is kept on
// disk for as long as its inputs stay the same. A program that `gridlens nvcc` has built is taken as it is. Throws
// BadInput with the compiler's errors, Error if nvcc is missing or broken, or Cancelled.
//
// For other people's code, `sandbox` is the folder that holds its files. The compiler and the program then see nothing
// else but the toolchain, and the program starts in a copy of that folder. With no sandbox to be had, this throws
// Error. The page is a sandbox already.
Executable buildProgram(const std::vector<std::string>& words, const std::string& arch, const std::stop_token& stop,
                        const Path& sandbox = {});

struct UnknownOption {
  std::string name;                // as typed, without a value
  std::vector<std::string> known;  // those of nvcc
};

// The first option among the words that nvcc says it does not know. Nothing if there is no nvcc to ask.
std::optional<UnknownOption> findUnknownOption(const std::vector<std::string>& words, const std::stop_token& stop);

struct NvccOutcome {
  std::string messages;
  std::vector<std::string> command;  // what is left to do, with our own streams; empty for nothing
  Variables variables;               // for that
};

// Does what nvcc would do with these words, but for gridlens. Throws as buildProgram does.
NvccOutcome standInForNvcc(const std::vector<std::string>& words, const std::stop_token& stop);

// What the calls above throw on a system that lacks them.
Error needsLinux();

}  // namespace gridlens
