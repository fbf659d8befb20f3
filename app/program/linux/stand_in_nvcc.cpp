// gridlens nvcc.

#include <fmt/format.h>

#include "app/base/files.h"
#include "app/base/text.h"
#include "app/compile/compiler.h"
#include "app/program/build.h"
#include "app/program/linux/stand_in_toolkit.h"

namespace gridlens {
namespace {

using Words = Toolchain::Words;
using Goal = NvccArguments::Goal;

// Such as -ptx or -M, which nvcc does as it is asked, unless it lacks that GPU.
Words commandForOtherWork(const NvccArguments& arguments, const std::stop_token& stop) {
  const NvccTargets& targets = arguments.targets;
  const Words words = arguments.untargeted + Words{flagForHeaders(keepLibraryHeaders(cacheFolder() / "include"))};
  const auto nearest = [&](int number) { return installedCompiler().targetFor(number, stop).number; };
  if (targets.isNative() || (targets.oldest() != 0 && nearest(targets.oldest()) != targets.oldest())) {
    const int wanted = targets.isNative() ? defaultArchitecture().number() : targets.choose().code;
    return Nvcc().commandFor(words + Words{fmt::format("-arch=sm_{}", nearest(wanted))});
  }
  return Nvcc().commandFor(words + arguments.targetFlags);
}

// A build's -I may lead to another toolkit, whose headers do not fit this nvcc's code. They then come last.
Words withToolkitHeadersLast(const Words& words) {
  Words kept;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const bool isApart = words[i] == "-I" && i + 1 < words.size();
    const Path folder = pathFromUtf8(isApart ? words[i + 1] : words[i].starts_with("-I/") ? words[i].substr(2) : "");
    std::error_code error;
    const bool isToolkit = folder.is_absolute() && exists(folder / "crt" / "host_runtime.h", error);
    kept.push_back(isToolkit ? flagForHeaders(folder) : words[i]);
    if (isToolkit && isApart) ++i;
  }
  return kept;
}

std::string build(const Toolchain& tools) {
  const NvccArguments& arguments = tools.arguments();
  if (arguments.goal == Goal::deviceLink) {
    // The device links the code when the program starts. It must only be in the program.
    std::string uses;
    for (const std::string& symbol : tools.deviceCodeInArchives())
      uses += fmt::format("extern \"C\" char {0};\n__attribute__((used)) static char* use{0} = &{0};\n", symbol);
    writeFile(tools.temporary("uses.cpp"), uses);
    return tools.run(Words{"-c", tools.temporary("uses.cpp")} + arguments.outputs);
  }
  Words notes(arguments.sources.size());
  Words more = arguments.outputs;
  std::vector<std::function<void()>> jobs;
  for (std::size_t i = 0; i < notes.size(); ++i) {
    // A copy would stand in the rules that -MD writes, so only a name that nvcc refuses gets one.
    const std::string& name = arguments.sources[i];
    const Words source = pathFromUtf8(name).extension() == ".CU" ? tools.wordsFor(name, i) : Words{name};
    more = more + source;
    if (arguments.isCuda(name)) jobs.emplace_back([&, source, i] { notes[i] = tools.notesOn(source, i); });
  }
  more = more + (arguments.goal == Goal::program ? tools.linkedFiles() : arguments.linked);
  if (arguments.goal == Goal::program) jobs.emplace_back([&] { more = more + tools.runtime(); });
  runAtOnce(jobs);
  if (arguments.hasCuda()) more.push_back("-Xcompiler=-Xassembler," + tools.notesFile(notes));
  return tools.notes() + tools.run(more);
}

}  // namespace

NvccOutcome standInForNvcc(const Words& words, const std::stop_token& stop) {
  // A script named nvcc has handed our own call back to us.
  if (const std::string started = environmentVariable(kStartedNvcc); !started.empty()) {
    throw Error("{0} calls gridlens, which needs the real nvcc. Set GRIDLENS_NVCC to that one's path."_t(
        excerpt(started, 300)));
  }
  const NvccArguments arguments(withToolkitHeadersLast(words));
  if (arguments.goal == Goal::other) {
    const Nvcc nvcc;
    return {{}, commandForOtherWork(arguments, stop), {{kStartedNvcc, utf8(nvcc.path())}}};
  }
  const Toolchain tools(arguments, ownProgram(), stop);
  // A build folder may outlast this version of gridlens.
  if (std::error_code error; arguments.isVerbose || exists(standInFolder(tools.nvcc()), error))
    keepStandInToolkit(tools);
  const auto shown = [&](const std::string& text) {
    return arguments.isVerbose ? withStandInPaths(text, tools) : text;
  };
  try {
    NvccOutcome outcome{shown(build(tools))};
    if (arguments.runs && arguments.goal == Goal::program) {
      const Path program = pathFromUtf8(arguments.outputFile.empty() ? "a.out" : arguments.outputFile);
      outcome.command = Words{utf8("." / program)} + arguments.runArguments;
    }
    return outcome;
  } catch (const BadInput& failure) {
    throw BadInput(shown(failure.what()));
  }
}

}  // namespace gridlens
