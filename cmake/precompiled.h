// Parsed once for every file that is not hot. A file still includes what it uses.
// Keep the project's own headers out: a change to anything here rebuilds everything.

// libstdc++'s <chrono> brings std::format, whose instantiations would cost each file half a second. We use fmt.
#define _GLIBCXX_CHRONO_IO_H

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <charconv>
#include <chrono>
#include <cmath>
#include <condition_variable>
#include <cstdint>
#include <cstring>
#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <set>
#include <span>
#include <stop_token>
#include <string>
#include <thread>
#include <unordered_map>
#include <variant>
#include <vector>
