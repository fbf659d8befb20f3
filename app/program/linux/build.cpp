#include "app/program/build.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "app/base/files.h"
#include "app/base/text.h"
#include "app/compile/cache.h"
#include "app/model/hardware/multiprocessor.h"
#include "app/program/linux/build_errors.h"
#include "app/program/linux/toolchain.h"
#include "app/runtime/wire.h"

namespace gridlens {
namespace {

using Words = Toolchain::Words;

// Reads a rule for make.
void addPrerequisites(const std::string& rule, std::set<Path>& files) {
  const std::string text = replaceAll(replaceAll(replaceAll(rule, "\\\n", " "), "\\ ", "\1"), "\n", " ");
  for (const std::string_view word : split(std::string_view(text).substr(text.find(':') + 1), ' ')) {
    std::error_code error;
    const Path file = canonical(pathFromUtf8(replaceAll(word, "\1", " ")), error);
    if (!error && is_regular_file(file, error)) files.insert(file);
  }
}

// The cache has the list of a request's inputs, and a program for each state in which they have been.
std::string stateOfInputs(std::string request, const std::vector<Path>& inputs) {
  for (const Path& input : inputs) {
    std::error_code error;
    request += digestOf(exists(input, error) ? readBuiltFile(input) : "");
  }
  return request + "program";
}

// Leaves the program in the toolchain's folder.
Executable compileAndLink(const Toolchain& tools) {
  const NvccArguments& arguments = tools.arguments();
  const std::size_t count = arguments.sources.size();
  Words objects(count);
  Words warnings(count);
  Words notes(count);
  if (!tools.sandbox().empty()) tools.runtime();  // all share it, so it is made before their code can touch the folder
  std::vector<std::function<void()>> jobs;
  for (std::size_t i = 0; i < count; ++i) {
    const Words source = tools.wordsFor(arguments.sources[i], i);
    objects[i] = tools.temporary(fmt::format("object-{}.o", i));
    jobs.emplace_back(
        [&, source, i] { warnings[i] = tools.run(source + Words{"-c", "-o", objects[i]}, objects[i] + ".d"); });
    if (arguments.isCuda(arguments.sources[i]))
      jobs.emplace_back([&, source, i] { notes[i] = tools.notesOn(source, i); });
  }
  jobs.emplace_back([&] { tools.runtime(); });
  runAtOnce(jobs);
  const std::string program = tools.temporary("program");
  warnings.push_back(tools.run(objects + tools.linkedFiles() + tools.runtime() +
                               Words{"-Xcompiler=" + tools.notesFile(notes), "-o", program}));
  std::set<Path> inputs = arguments.namedFiles();
  for (const std::string& object : objects) addPrerequisites(readBuiltFile(object + ".d"), inputs);
  std::erase_if(inputs, [&](const Path& input) { return utf8(input).starts_with(utf8(tools.folder()) + "/"); });
  return {program, {}, {inputs.begin(), inputs.end()}, tools.notes() + join(warnings, "")};
}

// A program that names no GPU is compiled for an old one, as by nvcc. If that fails, it may need the default GPU's
// code.
Executable compileForAnyGpu(const Toolchain& tools, const std::stop_token& stop) {
  try {
    return compileAndLink(tools);
  } catch (const SourceRefused&) {
    NvccArguments arguments = tools.arguments();
    if (arguments.targets.oldest() != 0) throw;
    arguments.targets.setArch(std::to_string(defaultArchitecture().number()));
    const Toolchain newer(arguments, "gridlens", stop, tools.sandbox());
    for (std::size_t i = 0; i < arguments.sources.size(); ++i) {
      const std::string& source = arguments.sources[i];
      if (arguments.isCuda(source) && newer.notesOn(newer.wordsFor(source, i), i).empty()) throw;
    }
    Executable built = compileAndLink(newer);
    const Path kept = tools.temporary("program");
    std::filesystem::rename(std::exchange(built.file, kept), kept);
    return built;
  }
}

Executable builtBefore(const std::string& word) {
  const Path file = absolute(pathFromUtf8(word));
  if (!contains(readBuiltFile(file), runtime::kProtocol)) {
    throw fileError(word, "this is neither a source file nor a program that this version of gridlens nvcc has built"_t);
  }
  return {file, word, {file}};
}

}  // namespace

Executable buildProgram(const Words& words, const std::string& arch, const std::stop_token& stop, const Path& sandbox) {
  if (!sandbox.empty()) requireSandbox();
  if (sandbox.empty() && NvccArguments(words).sources.empty() && words.size() == 1 && !words[0].starts_with('-'))
    return builtBefore(words[0]);
  const NvccArguments arguments = argumentsOfRun(words, arch);
  const Toolchain tools(arguments, "gridlens", stop, sandbox.empty() ? sandbox : absolute(sandbox));
  const std::string request =
      join(Words{tools.identity() + utf8(tools.sandbox()), arch, utf8(std::filesystem::current_path())} + words, "\n");
  Executable built;
  if (const std::optional<std::string> names = findInCache(request)) {
    for (const std::string_view name : split(*names, '\0')) built.inputs.push_back(pathFromUtf8(name));
  }
  std::string state = stateOfInputs(request, built.inputs);
  if (const std::optional<std::string> warnings = findInCache(state + "warnings"); warnings && findInCache(state)) {
    built.warnings = *warnings;
  } else {
    const auto started = last_write_time(tools.folder());
    built = compileForAnyGpu(tools, stop);
    Words names;
    for (const Path& input : built.inputs) names.push_back(utf8(input));
    keepInCache(request, join(names, std::string(1, '\0')));
    // A file that was saved meanwhile may not be the one that was compiled.
    const auto isNewer = [&](const Path& input) { return last_write_time(input) > started; };
    state = stateOfInputs(std::ranges::any_of(built.inputs, isNewer) ? utf8(tools.folder()) : request, built.inputs);
    keepInCache(state, readBuiltFile(built.file));
    keepInCache(state + "warnings", built.warnings);
  }
  built.file = cachedFile(state);
  built.sandbox = tools.sandbox();
  permissions(built.file, std::filesystem::perms::owner_all);
  built.name = utf8(pathFromUtf8(arguments.sources.front()).replace_extension());
  return built;
}

}  // namespace gridlens
