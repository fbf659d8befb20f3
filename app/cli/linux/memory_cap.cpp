#include "app/cli/memory_cap.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace gridlens {

// It counts data and not addresses, of which the CUDA driver reserves many gigabytes.
void capMemory(std::int64_t bytes) {
  constexpr int kColumnOfData = 6;
  std::ifstream sizes("/proc/self/statm");
  std::int64_t pages = 0;
  for (int column = 0; column < kColumnOfData; ++column) sizes >> pages;
  rlimit limit{};
  getrlimit(RLIMIT_DATA, &limit);
  limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, pages * sysconf(_SC_PAGESIZE) + bytes);
  setrlimit(RLIMIT_DATA, &limit);
}

}  // namespace gridlens
