#include "app/cli/command_line.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <span>

#include "app/base/text.h"
#include "app/cli/command.h"
#include "app/cli/output.h"
#include "app/io/kernel_options.h"
#include "app/io/link.h"

namespace gridlens {
namespace {

constexpr const char* kExamples = R"(Examples:
  gridlens                                        open the window
  gridlens run main.cu -- ARGUMENTS               run a CUDA program with no GPU, and check it
  gridlens env make                               build a course's programs so that they do the same
  gridlens photo.jpg --block 16x16                threshold your own picture
  gridlens report --size 9x5 --grid floor         see what a grid rounded down misses
  gridlens report scene.toml --json               a verdict for scripts
  gridlens trace --size 5x2 > threads.csv         every thread's x, y and index
  gridlens export --guard x -o figure.pdf         a figure for lecture notes
  gridlens export --size 640x480 -o launch.cu     a CUDA program to keep

Exit status: 0 clean, 1 report or run found a fault, 2 bad input, 3 no such engine, display or compiler.)";

// The first is the one without a name.
std::vector<Command> commands() {
  return {windowCommand(),   runCommand(),     envCommand(),    nvccCommand(),    reportCommand(),
          markCommand(),     traceCommand(),   exportCommand(), explainCommand(), lessonsCommand(),
          exerciseCommand(), devicesCommand(), benchCommand()};
}

CLI::Option* addValue(CLI::App& app, const std::string& names, const Flag& flag,
                      const std::function<void(const std::string&)>& keep) {
  return app.add_option_function<std::string>(names, keep, flag.help)->type_name(flag.placeholder)->trigger_on_parse();
}

void declare(CLI::App& app, const Command& command, Invocation& invocation) {
  for (const Flag& flag : command.flags) {
    const std::string name(split(flag.name, ',').back());
    std::string names = name == flag.name ? "--" + name : "-" + replaceAll(flag.name, ",", ",--");
    // The scene's options keep their names: --output is a kernel's buffer, and only -o is a file.
    if (command.takesScene && std::ranges::count(optionKeys(), name) > 0) names.resize(names.rfind(',') + 1);
    if (names.ends_with(',')) names.pop_back();
    if (names.empty()) continue;
    const auto keep = [&invocation, name](const std::string& value) { invocation.flags[name] = value; };
    if (flag.placeholder.empty()) {
      app.add_flag_callback(names, [keep] { keep(""); }, flag.help);
    } else {
      addValue(app, names, flag, keep)->group(flag.help.empty() ? "" : "OPTIONS");
    }
  }
  if (!command.files.empty()) {
    app.add_option("FILE", invocation.operands, command.files)->type_name("");
  } else if (command.takesScene) {
    app.add_option("FILE", invocation.sceneFile,
                   "A scene, lesson, image, kernel, published file or link; the flags override it")
        ->type_name("");
    addValue(app, "--lesson", {"lesson", "ID|FILE", "Open a lesson; commands take its first scene"},
             [&invocation](const std::string& value) { invocation.flags["lesson"] = value; });
    addValue(app, "--example", {"example", "NAME", "Open an example kernel: " + join(exampleNames(), ", ")},
             [&invocation](const std::string& value) { invocation.flags["example"] = value; });
  }
  for (const OptionHelp& option : optionHelp()) {
    if (!command.takesScene && std::ranges::count(command.sceneKeys, option.key) == 0) continue;
    const char* letter = option.key == "include-path" ? "-I," : option.key == "define-macro" ? "-D," : "";
    addValue(app, letter + ("--" + option.key), {option.key, option.placeholder, option.text},
             [&invocation, key = option.key](const std::string& value) {
               invocation.sceneOptions.push_back({key, value});
               if (key != "lang") return;
               const Language* language = Language::find(value);
               invocation.language = language ? language : &Language::english();
             })
        ->group("SCENE");
  }
}

// Takes out the words that the command's parser does not know, and all from "--" on.
std::vector<char*> ownWords(std::span<char*> arguments, const CLI::App& parser, PassesOn passesOn,
                            Invocation& invocation) {
  std::vector<char*> own(arguments.begin(), arguments.begin() + 2);
  bool isPassing = false;
  for (std::size_t i = own.size(); i < arguments.size(); ++i) {
    const std::string word = arguments[i];
    isPassing |= word == "--";
    const CLI::Option* option =
        word.starts_with('-') ? parser.get_option_no_throw(word.substr(0, word.find('='))) : nullptr;
    if (isPassing || (!option && passesOn != PassesOn::afterDashes)) {
      invocation.passedOn.push_back(word);
      isPassing |= passesOn == PassesOn::command;
      continue;
    }
    own.push_back(arguments[i]);
    const bool takesNext = option && option->get_expected_min() > 0 && word.find('=') == std::string::npos;
    if (takesNext && i + 1 < arguments.size()) own.push_back(arguments[++i]);
  }
  return own;
}

// nvcc's spellings of scene options, which the parser cannot declare. In its order: the last word first.
std::vector<std::string> respelled(std::span<char*> arguments, const std::vector<Command>& all) {
  std::vector<std::string> words(arguments.begin() + 1, arguments.end());
  const auto named = words.empty() ? all.end() : std::ranges::find(all, words.front(), &Command::name);
  for (std::string& word : words) {
    if (word == "--" || (named != all.end() && !named->takesScene)) break;
    const std::string name = word.substr(0, word.find('='));
    if (name == "-std" || name == "-arch") word.insert(0, "-");
    if (word == "--expt-relaxed-constexpr") word = "--constexpr=relaxed";
  }
  return {words.rbegin(), words.rend()};
}

BadInput unknown(const Phrase& complaint, const std::string& word, const std::vector<std::string>& known) {
  const std::optional<std::string> nearest = nearestWord(word, known);
  return BadInput(
      complaint(excerpt(word)).then(nearest ? "Did you mean \"{0}\"?"_t(*nearest) : "See gridlens --help."_t));
}

void refuseLeftovers(const CLI::App& app, const CLI::App& chosen, const Invocation& invocation,
                     std::span<char*> arguments) {
  std::error_code ignored;
  const std::string file = invocation.sceneFile.value_or(".");
  const std::vector<std::string> leftovers = app.remaining(true);
  // The value of an unknown option is parsed as the scene file, but the option is to blame.
  const auto isOptionAndValue = [&](const char* word, const char* next) {
    return next == file && std::ranges::count(leftovers, word) > 0;
  };
  const bool isValue = std::ranges::adjacent_find(arguments, isOptionAndValue) != arguments.end();
  if (&chosen == &app && !isValue && file.find_first_of("./\\#") == std::string::npos &&
      !exists(pathFromUtf8(file), ignored)) {
    std::vector<std::string> names;
    for (const Command& command : commands()) names.push_back(command.name);
    throw unknown("\"{0}\" is neither a command nor a file."_t, file, names);
  }
  for (const std::string& word : leftovers) {
    if (word == "--") continue;
    std::vector<std::string> names;
    for (const CLI::Option* option : chosen.get_options()) {
      for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
    }
    throw unknown("\"{0}\" is not expected here."_t, word, names);
  }
}

ExitStatus parseAndRun(int argc, char** argv, Invocation& invocation) {
  const std::vector<Command> all = commands();
  CLI::App app(all.front().summary, "gridlens");
  app.allow_extras()->require_subcommand(0, 1)->set_version_flag("--version", "gridlens " GRIDLENS_VERSION);
  app.get_formatter()->enable_footer_formatting(false);
  std::vector<CLI::App*> parsers;
  for (const Command& command : all) {
    parsers.push_back(parsers.empty() ? &app : app.add_subcommand(command.name, command.summary));
    declare(*parsers.back(), command, invocation);
  }
  app.footer(kExamples);
  std::vector<char*> words(argv, argv + argc);
  for (std::size_t i = 0; i < all.size() && argc > 1; ++i) {
    if (all[i].passesOn != PassesOn::nothing && all[i].name == argv[1])
      words = ownWords(words, *parsers[i], all[i].passesOn, invocation);
  }
  try {
    app.parse(respelled(words, all));
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    print(text.str());
    return ExitStatus::clean;
  } catch (const CLI::ParseError& error) {
    throw BadInput(Phrase(excerpt(error.what(), 200) + ".").then("See gridlens --help."_t));
  }
  std::size_t chosen = all.size() - 1;
  while (chosen > 0 && !parsers[chosen]->parsed()) --chosen;
  refuseLeftovers(app, *parsers[chosen], invocation, {argv, argv + argc});
  if (chosen > 0 && invocation.sceneFile && isLink(*invocation.sceneFile) && parseLink(*invocation.sceneFile).puzzle)
    throw BadInput("A puzzle opens only in the window."_t);
  if (!all[chosen].takesScene && all[chosen].passesOn == PassesOn::nothing) invocation.scene();  // checks --lang
  return all[chosen].run(invocation);
}

}  // namespace

int runCommandLine(int argc, char** argv) {
  Invocation invocation;
  try {
    return static_cast<int>(parseAndRun(argc, argv, invocation));
  } catch (const std::exception& failure) {
    if (!invocation.stop.stop_requested()) printNote(invocation.say(describe(failure)));
    const bool unavailable = dynamic_cast<const Error*>(&failure) && !dynamic_cast<const BadInput*>(&failure);
    return static_cast<int>(unavailable ? ExitStatus::unavailable : ExitStatus::badInput);
  }
}

}  // namespace gridlens
