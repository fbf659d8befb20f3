#pragma once

// What the page asks of its worker, and what comes back. Each message is its kind and then its body.

#include "app/program/parcel/fields.h"

namespace gridlens::parcel {

enum class Job : std::uint8_t {
  compile,  // takes a CompileRequest, and gives a CompiledKernel
  build,    // takes a BuildJob, and gives an Executable
  run,      // what was built last: takes RunOptions, and gives a RunPacker's parcels
};
enum class Reply : std::uint8_t { soFar, done, failed };

struct CompiledKernel {
  Compiled compiled;
  Assembled assembled;
};
GRIDLENS_FIELDS(CompiledKernel, compiled, assembled);

struct BuildJob {
  std::vector<std::string> words;
  std::string arch;
};
GRIDLENS_FIELDS(BuildJob, words, arch);

struct Failure {
  Phrase message;
  bool isBadInput = false;
  std::vector<CompilerMessage> errors;
};
GRIDLENS_FIELDS(Failure, message, isBadInput, errors);

}  // namespace gridlens::parcel
