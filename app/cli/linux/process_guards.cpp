#include "app/cli/process_guards.h"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <fstream>

#include "app/base/process.h"
#include "app/program/linux/posix.h"

namespace gridlens {
namespace {

// A shell that waits for a pipe which only our end closes. A compiler may go on writing for a moment.
class Sweeper {
 public:
  Sweeper() { setenv("TMPDIR", folder_.path().c_str(), 1); }

 private:
  WorkFolder folder_;
  std::pair<Descriptor, Descriptor> pipe_ = pipeEnds();
  ChildProcess shell_{
      "/bin/sh",
      {"sh", "-c", R"(read -r _; for _ in 1 2 3; do sleep 0.2; rm -rf "$0" && exit; done)", folder_.path()},
      {{{0, pipe_.first.number()}, {1, -1}, {2, -1}}, {}, "/", true}};
};

}  // namespace

// It counts data and not addresses, of which the CUDA driver reserves many gigabytes.
void capMemory(std::int64_t bytes) {
  constexpr int kColumnOfData = 6;
  std::ifstream sizes("/proc/self/statm");
  std::int64_t pages = 0;
  for (int column = 0; column < kColumnOfData; ++column) sizes >> pages;
  rlimit limit{};
  getrlimit(RLIMIT_DATA, &limit);
  limit.rlim_max = limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, pages * sysconf(_SC_PAGESIZE) + bytes);
  setrlimit(RLIMIT_DATA, &limit);
}

void endWithParent() { prctl(PR_SET_PDEATHSIG, SIGKILL); }

std::shared_ptr<void> sweepTemporaryFiles() { return std::make_shared<Sweeper>(); }

}  // namespace gridlens
