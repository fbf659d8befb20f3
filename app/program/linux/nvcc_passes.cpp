#include "app/program/linux/nvcc_passes.h"

#include <fmt/format.h>

#include "app/base/files.h"
#include "app/base/text.h"

namespace gridlens {
namespace {

// What nvcc --dryrun lists: its variables, and its commands as a shell takes them.
struct Passes {
  explicit Passes(std::string_view listing) {
    for (std::string_view line : split(listing, '\n')) {
      if (!line.starts_with("#$ ") || line.starts_with("#$ rm ")) continue;
      line.remove_prefix(3);
      const std::size_t end = line.find_first_of("= \"/");
      if (end == std::string_view::npos || line[end] != '=') {
        commands.emplace_back(line);
      } else {
        variables += fmt::format("export {}={}\n", line.substr(0, end), shellQuoted(std::string(line.substr(end + 1))));
      }
    }
  }

  std::string variables;
  std::vector<std::string> commands;
};

// The two front ends must agree on the file's id, which the host's makes. Here each makes its own, and they are the
// same unless the file defines nothing that others can see. Empty if the passes are not as expected.
std::string scriptFor(const Passes& passes, const std::string& rule) {
  constexpr std::string_view kIdFile = "--module_id_file_name \"";
  const std::vector<std::string>& commands = passes.commands;
  const auto holds = [&](std::size_t pass, std::string_view text) {
    return commands[pass].find(text) != std::string::npos;
  };
  if (commands.size() < 6 || !holds(0, " -E ") || !holds(1, "cudafe++") || !holds(2, " -E ") || !holds(3, "cicc") ||
      !holds(3, kIdFile))
    return {};
  const std::size_t start = commands[3].find(kIdFile) + kIdFile.size();
  const std::string id = commands[3].substr(start, commands[3].find('"', start) - start);
  const std::string withOwnId =
      replaceAll(commands[3], std::string(kIdFile) + id, fmt::format("--gen_module_id_file {}{}.own", kIdFile, id));
  return passes.variables + fmt::format(
                                "( {0} -MD -MF {1}.host && {2} ) > {1}.log 2>&1 & host=$!\n"
                                "{3} -MD -MF {1} && {4} > {1}.more 2>&1; device=$?\n"
                                "wait $host; host=$?; cat {1}.log; [ $host = 0 ] || exit 1\n"
                                "if [ $device = 0 ] && [ \"$(cat \"{5}\")\" = \"$(cat \"{5}.own\")\" ]; then cat "
                                "{1}.more; else {6} || exit 1; fi\n"
                                "cat {1}.host >> {1} && {7}\n",
                                commands[0], shellQuoted(rule), commands[1], commands[2], withOwnId, id, commands[3],
                                join(std::vector(commands.begin() + 4, commands.end()), " && "));
}

}  // namespace

ProcessResult compileBothSidesAtOnce(const Nvcc& nvcc, Nvcc::Job job, const Path& rule, const WorkFolder& folder,
                                     const std::stop_token& stop) {
  Nvcc::Job listing = job;
  listing.arguments.emplace_back("--dryrun");
  const ProcessResult listed = nvcc.run(listing, folder, stop);
  // nvcc's own warnings would be lost.
  const bool isPlain = listed.succeeded && listed.output.find("nvcc warning") == std::string::npos;
  if (const std::string script = isPlain ? scriptFor(Passes(listed.output), utf8(rule)) : ""; !script.empty()) {
    const Path file = Path(rule).concat(".sh");
    writeFile(file, script);
    return runProcess("/bin/sh", {utf8(file)}, folder, job.limit, stop, {}, job.directory, job.sandbox);
  }
  job.arguments.insert(job.arguments.end(), {"-MD", "-MF", utf8(rule)});
  return nvcc.run(job, folder, stop);
}

}  // namespace gridlens
