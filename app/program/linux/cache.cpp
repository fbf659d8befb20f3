#include "app/program/linux/cache.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/base/files.h"

namespace gridlens {

Path cachedFile(std::string_view madeFrom) {
  return cacheFolder() / fmt::format("{:016x}-{:x}", std::hash<std::string_view>()(madeFrom), madeFrom.size());
}

bool isCached(const Path& file) {
  std::error_code error;
  last_write_time(file, std::filesystem::file_time_type::clock::now(), error);
  return is_regular_file(file, error);
}

void keepInCache(const Path& file, std::string_view bytes) {
  constexpr std::size_t kFilesKept = 200;
  std::error_code error;
  create_directories(file.parent_path(), error);
  try {
    writeFile(file, bytes);
  } catch (const BadInput& failure) {
    throw Error(failure.message().then("Set XDG_CACHE_HOME to a folder in which compiled programs can be kept."_t));
  }
  std::vector<std::pair<std::filesystem::file_time_type, Path>> files;
  for (const auto& entry : std::filesystem::directory_iterator(file.parent_path(), error)) {
    files.emplace_back(entry.last_write_time(error), entry.path());
  }
  std::ranges::sort(files, std::greater());
  for (std::size_t i = kFilesKept; i < files.size(); ++i) remove(files[i].second, error);
}

std::string readBuiltFile(const Path& file) { return readFile(file, std::size_t{1} << 31); }

}  // namespace gridlens
