#include <csignal>

#include "app/base/interrupt.h"
#include "app/cli/command_line.h"

int main(int argc, char** argv) {
#ifdef SIGXFSZ
  std::signal(SIGXFSZ, SIG_IGN);  // a write past a file size limit then fails like any other, and is cleaned up
#endif
  gridlens::catchInterrupts();
  const int status = gridlens::runCommandLine(argc, argv);
  gridlens::exitIfInterrupted();
  return status;
}
