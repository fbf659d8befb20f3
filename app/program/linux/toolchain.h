#pragma once

// The steps of a build. All of them may run at once.

#include "app/compile/compiler.h"
#include "app/compile/nvcc.h"
#include "app/program/nvcc_arguments.h"

namespace gridlens {

class Toolchain {
 public:
  using Words = std::vector<std::string>;
  // Each CUDA object needs it and only our runtime has it, so the linker says this of any other runtime.
  static constexpr const char* kRuntimeSymbol =
      "gridlens_compiled_this__link_it_under_gridlens_env_or_with_gridlens_nvcc";

  // `starter` is the gridlens that the program becomes when it is started by hand, and `sandbox` is as for
  // buildProgram. Throws Error if there is no nvcc.
  Toolchain(NvccArguments arguments, Path starter, std::stop_token stop, Path sandbox = {});

  const NvccArguments& arguments() const { return arguments_; }
  const Nvcc& nvcc() const { return nvcc_; }
  const Path& sandbox() const { return sandbox_; }
  // Lines that say where the build differs from what was asked.
  std::string notes() const;
  // Changes whenever nvcc or the runtime does.
  const std::string& identity() const { return identity_; }
  const Path& folder() const { return work_.path(); }
  std::string temporary(const std::string& name) const { return utf8(work_.path() / name); }

  // What names this source to nvcc. Throws BadInput.
  Words wordsFor(const std::string& source, std::size_t number) const;
  // Runs nvcc with the user's flags and ours, and returns its warnings. Throws BadInput with its errors.
  // With a `rule`, it compiles one file, and writes there what that includes.
  std::string run(const Words& more, const Path& rule = {}) const;
  // Runs it in our folder, with none of those flags. Throws Error.
  std::string runAlone(const Words& words) const;
  // Symbols that make a linker take the relocatable device code in the named archives. Host code may need none of it.
  Words deviceCodeInArchives() const;
  // The user's objects and libraries, with those symbols.
  Words linkedFiles() const;
  // What a program must be linked with. Throws Error.
  Words runtime() const;
  // The same as an archive, for another's link line.
  std::string runtimeLibrary() const;
  // The names and types in a source's device code. Empty if it does not compile, which run() then explains.
  std::string notesOn(const Words& source, std::size_t number) const;
  // An assembler file that puts these where the runtime finds them.
  std::string notesFile(const std::vector<std::string>& notes) const;

 private:
  ProcessResult runNvcc(std::initializer_list<Words> parts, const Path& rule = {}) const;
  CompilerTarget codeTarget() const;
  Words target(bool withPtxas) const;
  Path objectSizes() const;
  std::string compiledRuntime(std::string_view ending, const Words& goal) const;

  NvccArguments arguments_;
  BuildTarget target_;
  std::stop_token stop_;
  Path starter_;
  Path sandbox_;
  Nvcc nvcc_;
  std::string identity_;
  WorkFolder work_;
};

// Puts our headers of NVIDIA's libraries into a folder inside this one, and returns it.
Path keepLibraryHeaders(const Path& folder);
// Makes nvcc look there last, so a toolkit's own headers come first.
std::string flagForHeaders(const Path& headers);

Toolchain::Words operator+(Toolchain::Words first, const Toolchain::Words& second);
void runAtOnce(const std::vector<std::function<void()>>& jobs);

}  // namespace gridlens
