#pragma once

// The steps of a build. All of them may run at once.

#include "app/compile/nvcc.h"
#include "app/program/nvcc_arguments.h"

namespace gridlens {

class Toolchain {
 public:
  using Words = std::vector<std::string>;

  // `starter` is the gridlens that the program becomes when it is started by hand. Throws Error if there is no nvcc.
  Toolchain(NvccArguments arguments, Path starter, std::stop_token stop);

  const NvccArguments& arguments() const { return arguments_; }
  // Changes whenever nvcc or the runtime does.
  const std::string& identity() const { return identity_; }
  const Path& folder() const { return work_.path(); }
  std::string temporary(const std::string& name) const { return utf8(work_.path() / name); }

  // Runs nvcc with the user's flags and ours, and returns its warnings. Throws BadInput with its errors.
  std::string run(const Words& more) const;
  // What a program must be linked with. Throws Error.
  Words runtime() const;
  // The names and types in a source's device code. Empty if it does not compile, which run() then explains.
  std::string notesOn(const Words& source, std::size_t number) const;
  // An assembler file that puts these where the runtime finds them.
  std::string notesFile(const std::vector<std::string>& notes) const;

 private:
  ProcessResult runNvcc(std::initializer_list<Words> parts) const;
  Words target() const;

  NvccArguments arguments_;
  std::stop_token stop_;
  Path starter_;
  Nvcc nvcc_;
  std::string identity_;
  WorkFolder work_;
};

}  // namespace gridlens
