#pragma once

// A command describes itself as data, so that only command_line.cpp compiles the parser.

#include "app/cli/invocation.h"

namespace gridlens {

enum class ExitStatus : std::uint8_t { clean, fault, badInput, unavailable };

// Which words go to Invocation::passedOn.
enum class PassesOn : std::uint8_t {
  nothing,
  unknown,      // those that are not its own
  command,      // all from the first of those
  afterDashes,  // "--" and all that follow
};

struct Flag {
  std::string name;         // without dashes; "o,output" has a short form too, and is asked for as "output"
  std::string placeholder;  // empty for a switch
  std::string help;         // empty hides it
};

struct Command {
  std::string name;
  std::string summary;
  bool takesScene;
  std::vector<Flag> flags;
  ExitStatus (*run)(Invocation&);
  std::string files;                           // the help for a list of files, if it takes one
  std::vector<std::string> sceneKeys{"lang"};  // what it takes of a scene's options, if not all
  PassesOn passesOn = PassesOn::nothing;
};

// Names the GPU to estimate for, where no --gpu can.
constexpr const char* kGpuVariable = "GRIDLENS_GPU";

Command windowCommand();
Command runCommand();
Command nvccCommand();
Command envCommand();
Command reportCommand();
Command markCommand();
Command traceCommand();
Command exportCommand();
Command explainCommand();
Command lessonsCommand();
Command exerciseCommand();
Command devicesCommand();
Command benchCommand();

}  // namespace gridlens
