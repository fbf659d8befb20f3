#pragma once

// Ctrl+C, SIGTERM and SIGHUP. The process still ends by the signal, but only once it has cleared up.

#include <stop_token>

namespace gridlens {

// From here on, those signals request `interruption()`. Work that does not heed it gets a moment, and no more.
void catchInterrupts();
std::stop_token interruption();
// Ends the process by the signal that was caught, if any.
void exitIfInterrupted();

// Held for as long as something must not be left behind: a temporary file or a child process.
class ExitDelay {
 public:
  ExitDelay();  // throws Cancelled when the process is already ending
  ExitDelay(const ExitDelay&) = delete;
  ExitDelay& operator=(const ExitDelay&) = delete;
  ~ExitDelay();
};

}  // namespace gridlens
