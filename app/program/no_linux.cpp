// Stands in for linux/ on the other systems.

#include "app/program/build.h"

namespace gridlens {

Error needsLinux() {
  return Error(
      "Whole programs run in gridlens for Linux. On Windows that needs WSL 2, and docs/install.md shows how."_t);
}

std::optional<UnknownOption> findUnknownOption(const std::vector<std::string>&, const std::stop_token&) {
  return std::nullopt;
}

NvccOutcome standInForNvcc(const std::vector<std::string>&, const std::stop_token&) { throw needsLinux(); }

Variables standInVariables(const std::stop_token&) { throw needsLinux(); }

// NOLINTNEXTLINE(performance-unnecessary-value-param): the real one changes them
void becomeCommand(std::vector<std::string>, const Variables&) { throw needsLinux(); }

}  // namespace gridlens
