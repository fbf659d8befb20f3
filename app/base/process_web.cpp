// A page has no other programs.

#include <cstdlib>

#include "app/base/error.h"
#include "app/base/process.h"

namespace gridlens {

WorkFolder::WorkFolder() {
  std::string name = "/tmp/gridlens-XXXXXX";
  if (!mkdtemp(name.data())) throw std::system_error(errno, std::generic_category(), name);
  path_ = name;
}

WorkFolder::~WorkFolder() {
  std::error_code error;
  remove_all(path_, error);
}

Path programIn(const Path& /*folder*/, const std::string& /*name*/) { return {}; }
Path programOnPath(const std::string& /*name*/) { return {}; }
std::vector<Path> programsOnPath(const std::string& /*name*/) { return {}; }
Path ownProgram() { return {}; }

ProcessResult runProcess(const Path&, std::vector<std::string>, const WorkFolder&, std::chrono::milliseconds,
                         const std::stop_token&, const std::vector<std::string>&, const Path&, std::optional<Sandbox>) {
  throw Error("A page cannot start another program."_t);
}

}  // namespace gridlens
