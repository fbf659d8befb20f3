#pragma once

namespace gridlens {

// Does what the arguments ask, tells the user of any failure, and returns the exit status.
int runCommandLine(int argc, char** argv);

}  // namespace gridlens
