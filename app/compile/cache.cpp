#include "app/compile/cache.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/base/files.h"

namespace gridlens {
namespace {

constexpr std::size_t kDigestLength = 24;
constexpr std::size_t kMostFiles = 2000;
constexpr std::uintmax_t kMostBytes = 500 << 20;

void dropOldest(const Path& folder) {
  std::error_code error;
  std::vector<std::tuple<std::filesystem::file_time_type, std::uintmax_t, Path>> files;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    if (entry.is_regular_file(error)) files.emplace_back(entry.last_write_time(error), entry.file_size(error), entry);
  }
  std::ranges::sort(files, std::greater());
  std::size_t count = 0;
  std::uintmax_t bytes = 0;
  for (const auto& [time, size, file] : files) {
    if (++count > kMostFiles || bytes > kMostBytes) remove(file, error);
    bytes += std::min(size, kMostBytes);
  }
}

}  // namespace

std::string digestOf(std::string_view text) {
  return fmt::format("{:016x}{:08x}", std::hash<std::string_view>()(text), static_cast<std::uint32_t>(text.size()));
}

Path cachedFile(std::string_view madeFrom) { return cacheFolder() / digestOf(madeFrom); }

std::optional<std::string> findInCache(std::string_view madeFrom) {
  const Path file = cachedFile(madeFrom);
  try {
    std::string bytes = readBuiltFile(file);
    const std::string seal = bytes.substr(bytes.size() - std::min(bytes.size(), kDigestLength));
    bytes.resize(bytes.size() - seal.size());
    if (seal != digestOf(bytes)) return std::nullopt;
    std::error_code error;
    last_write_time(file, std::filesystem::file_time_type::clock::now(), error);
    return bytes;
  } catch (const BadInput&) {
    return std::nullopt;
  }
}

void keepInCache(std::string_view madeFrom, std::string bytes) {
  std::error_code error;
  create_directories(cacheFolder(), error);
  try {
    writeFile(cachedFile(madeFrom), bytes.append(digestOf(bytes)));
  } catch (const BadInput& failure) {
    throw Error(
        "{0}."_t(failure.message()).then("Set XDG_CACHE_HOME to a folder in which compiled programs can be kept."_t));
  }
  dropOldest(cacheFolder());
}

void keepFile(const Path& file, std::string_view bytes) {
  std::error_code error;
  if (exists(file, error) && startOfFile(file, bytes.size() + 1) == bytes) return;
  create_directories(file.parent_path(), error);
  writeFile(file, bytes);
}

std::string readBuiltFile(const Path& file) { return readFile(file, std::size_t{1} << 31); }

}  // namespace gridlens
