#pragma once

// A command describes itself as data, so that only command_line.cpp compiles the parser.

#include "app/cli/invocation.h"

namespace gridlens {

enum class ExitStatus : std::uint8_t { clean, fault, badInput, unavailable };

struct Flag {
  std::string name;         // without dashes; "o,output" has a short form too, and is asked for as "output"
  std::string placeholder;  // empty for a switch
  std::string help;
};

struct Command {
  std::string name;
  std::string summary;
  bool takesScene;
  std::vector<Flag> flags;
  ExitStatus (*run)(Invocation&);
};

Command windowCommand();
Command reportCommand();
Command traceCommand();
Command exportCommand();
Command lessonsCommand();
Command devicesCommand();
Command benchCommand();

}  // namespace gridlens
