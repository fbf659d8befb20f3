#include "app/base/files.h"

#include <algorithm>
#include <cerrno>
#include <random>

#include "app/base/text.h"

namespace gridlens {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLargestText = std::size_t{16} << 20;

Phrase reason(const std::error_code& error) {
  if (error == std::errc::no_such_file_or_directory) return "there is no such file or folder"_t;
  if (error == std::errc::permission_denied || error == std::errc::read_only_file_system) {
    return "permission denied"_t;
  }
  if (error == std::errc::no_space_on_device) return "the disk is full"_t;
  return error.message();
}

std::error_code lastError() { return {errno, std::generic_category()}; }

// Pipes and devices are refused, since opening one can block for ever.
void requirePlainFile(const Path& path, const fs::file_status& status) {
  if (fs::is_directory(status)) throw fileError(path, "this is a folder, not a file"_t);
  if (fs::exists(status) && !fs::is_regular_file(status)) throw fileError(path, "this is not a regular file"_t);
}

std::string fromUtf16(std::string_view bytes, bool bigEndian) {
  const auto unit = [&](std::size_t at) -> char32_t {
    const auto first = static_cast<unsigned char>(bytes[at]);
    const auto second = static_cast<unsigned char>(bytes[at + 1]);
    return bigEndian ? first << 8 | second : second << 8 | first;
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    char32_t character = unit(at);
    if (character >= 0xD800 && character < 0xDC00 && at + 3 < bytes.size()) {
      at += 2;
      character = 0x10000 + ((character & 0x3FF) << 10 | (unit(at) & 0x3FF));
    }
    appendCharacter(text, character);
  }
  return text;
}

}  // namespace

BadInput fileError(const Path& path, const Phrase& why) {
  return BadInput("{0}: {1}"_t(excerpt(utf8(path), 300), why));
}

std::string readFile(const Path& path, std::size_t mostBytes) {
  std::error_code error;
  requirePlainFile(path, fs::status(path, error));
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) throw fileError(path, reason(error));
  if (size > mostBytes) throw fileError(path, "the file is larger than {0} MB"_t(mostBytes >> 20));
  const File file = openFile(path);
  if (!file) throw fileError(path, reason(lastError()));
  std::string bytes(size, '\0');
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
  if (std::ferror(file.get())) throw fileError(path, reason(lastError()));
  return bytes;
}

std::string readTextFile(const Path& path) {
  std::string text = readFile(path, kLargestText);
  if (text.size() >= 2) {
    const bool bigEndian = text.starts_with("\xFE\xFF") || text[0] == 0;
    if (bigEndian || text.starts_with("\xFF\xFE") || text[1] == 0) text = fromUtf16(text, bigEndian);
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  text = replaceAll(text, "\r\n", "\n");
  std::ranges::replace(text, '\r', '\n');
  return text;
}

void writeFile(const Path& path, std::string_view bytes) {
  std::error_code error;
  const fs::file_status before = fs::status(path, error);
  requirePlainFile(path, before);
  const Path target = fs::exists(before) ? fs::canonical(path, error) : path;  // write through a link, not over it
  const Path draft = target.parent_path() / (".gridlens-" + std::to_string(std::random_device()()) + ".part");
  const auto failure = [&](const std::error_code& why) {
    std::error_code ignored;
    fs::remove(draft, ignored);
    return fileError(path, "cannot be written: {0}"_t(reason(why)));
  };
  File file = createFile(draft);
  if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() || !flushToDisk(file.get())) {
    const std::error_code why = lastError();
    file.reset();
    throw failure(why);
  }
  file.reset();
  if (fs::exists(before)) fs::permissions(draft, before.permissions(), error);
  fs::rename(draft, target, error);
  if (error) throw failure(error);
}

std::string extensionOf(const Path& path) { return lowercase(utf8(path.extension())); }

}  // namespace gridlens
