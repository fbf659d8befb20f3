#pragma once

// What differs between operating systems, and only app/base needs.

#include <functional>

#include "app/base/system.h"

namespace gridlens {

bool needsNoQuotes(const std::string& argument);

// In one step, so that `target` is always whole.
std::error_code replaceFile(const Path& draft, const Path& target);

// With the exit status that a shell gives a program which this signal has ended.
[[noreturn]] void endBySignal(int signal);

struct ProcessHabits {
  char pathSeparator;
  const char* programSuffix;
  unsigned spawnFlags;  // libuv's
};
ProcessHabits processHabits();

// One whose path the compilers can cope with.
Path temporaryFolder();

// Gives what sends a signal to this new child and to all that it starts.
std::function<void(int signal)> signallerOfFamily(int child);

// From an encoding as iconv names it. Empty if the bytes are not in it.
std::string toUtf8(std::string bytes, const std::string& encoding);

}  // namespace gridlens
