#pragma once

// All that differs between operating systems.

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace gridlens {

using Path = std::filesystem::path;

// The app's strings are UTF-8 on every system.
Path pathFromUtf8(std::string_view text);
std::string utf8(const Path& path);

// Empty when unset.
std::string environmentVariable(const char* name);
std::string userLocale();
Path homeFolder();
Path configFolder();
Path cacheFolder();
// The home folder, if the user has none for pictures.
Path picturesFolder();

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

// Both give null, with errno set, on failure. createFile refuses a path that exists.
File openFile(const Path& path);
File createFile(const Path& path);
bool flushToDisk(std::FILE* file);
bool isWriteProtected(const Path& file);

// One argument as the user's shell must be given it.
std::string shellQuoted(const std::string& argument);

std::optional<std::int64_t> peakMemoryBytes();

struct FontFile {
  Path path;
  int face = 0;
};
// An installed font with Simplified Chinese, for builds that embed none.
std::optional<FontFile> installedChineseFont();

}  // namespace gridlens
