#pragma once

// What the page asks of its worker, and what comes back. Each message is its kind and then its body.

#include "app/program/parcel/fields.h"

namespace gridlens::parcel {

enum class Job : std::uint8_t { compile, build, run };
enum class Reply : std::uint8_t { progress, soFar, done, failed };

// Job::compile takes a CompileRequest and gives this.
struct CompiledKernel {
  Compiled compiled;
  Assembled assembled;
};
GRIDLENS_FIELDS(CompiledKernel, compiled, assembled);

// It gives an Executable.
struct BuildJob {
  std::vector<std::string> words;
  std::string arch;
};
GRIDLENS_FIELDS(BuildJob, words, arch);

// It gives what a RunPacker makes, now and then and at its end.
struct RunJob {
  Executable executable;
  RunOptions options;
};
GRIDLENS_FIELDS(RunJob, executable, options);

struct Failure {
  Phrase message;
  bool isBadInput = false;
  std::vector<CompilerMessage> errors;
};
GRIDLENS_FIELDS(Failure, message, isBadInput, errors);

}  // namespace gridlens::parcel
