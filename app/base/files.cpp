#include "app/base/files.h"

#include <algorithm>
#include <cerrno>
#include <random>

#include "app/base/encoding.h"
#include "app/base/interrupt.h"
#include "app/base/shown_path.h"
#include "app/base/system_details.h"
#include "app/base/text.h"

namespace gridlens {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLargestText = std::size_t{16} << 20;
const std::string kDraftPrefix = ".gridlens-";
const std::string kDraftSuffix = ".part";

Phrase reason(const std::error_code& error) {
  if (error == std::errc::no_such_file_or_directory) return "there is no such file or folder"_t;
  if (error == std::errc::permission_denied || error == std::errc::read_only_file_system) {
    return "permission denied"_t;
  }
  if (error == std::errc::no_space_on_device) return "the disk is full"_t;
  if (error == std::errc::device_or_resource_busy) return "another program has it open"_t;
  return error.message();
}

std::error_code lastError() { return {errno, std::generic_category()}; }

bool encodingIsGuessed(std::string_view bytes) {
  return !isUtf8(bytes) && !bytes.starts_with("\xFF\xFE") && !bytes.starts_with("\xFE\xFF");
}

// Pipes and devices are refused, since opening one can block for ever.
void requirePlainFile(const Path& path, const fs::file_status& status) {
  if (fs::is_directory(status)) throw fileError(path, "this is a folder, not a file"_t);
  if (fs::exists(status) && !fs::is_regular_file(status)) throw fileError(path, "this is not a regular file"_t);
}

// A process that is killed outright leaves its draft behind. One that is still being written is younger than this.
void removeStaleDrafts(const Path& folder) {
  const auto stale = fs::file_time_type::clock::now() - std::chrono::minutes(1);
  std::error_code error;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, error); entry != fs::directory_iterator();
       entry.increment(error)) {
    const std::string name = utf8(entry->path().filename());
    if (!name.starts_with(kDraftPrefix) || !name.ends_with(kDraftSuffix)) continue;
    const bool isOurs = parseInteger(utf8(entry->path().stem()).substr(kDraftPrefix.size())).has_value();
    if (isOurs && entry->is_regular_file(error) && entry->last_write_time(error) < stale) fs::remove(*entry, error);
  }
}

}  // namespace

BadInput fileError(const Path& path, const Phrase& why) { return BadInput("{0}: {1}"_t(shownPath(path), why)); }

std::string startOfFile(const Path& path, std::size_t bytes) {
  std::error_code error;
  const File file = fs::is_regular_file(path, error) ? openFile(path) : nullptr;
  std::string start(bytes, '\0');
  start.resize(file ? std::fread(start.data(), 1, bytes, file.get()) : 0);
  return start;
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
  const std::string bytes = readFile(path, kLargestText);
  std::string text = replaceAll(decodeText(bytes), "\r\n", "\n");
  std::ranges::replace(text, '\r', '\n');
  if (!encodingIsGuessed(bytes)) return text;
  // A GBK character may end in the byte of a backslash. Under a wrong guess, that would join a comment to the next
  // line.
  for (std::size_t at = 0; (at = text.find("\\\n", at + 1)) != std::string::npos;) {
    if (static_cast<unsigned char>(text[at - 1]) >= 0x80) text[at] = '?';
  }
  return text;
}

Phrase encodingAdvice(const Path& path, std::string_view name) {
  const bool isAscii = std::ranges::all_of(name, [](unsigned char byte) { return byte < 0x80; });
  if (isAscii || !encodingIsGuessed(startOfFile(path, kLargestText))) return {};
  return "{0} is not in UTF-8, so its letters may have been read wrongly. Save it as UTF-8."_t(shownPath(path));
}

void writeFile(const Path& path, std::string_view bytes) {
  std::error_code error;
  const fs::file_status before = fs::status(path, error);
  requirePlainFile(path, before);
  if (fs::exists(before) && isWriteProtected(path)) throw fileError(path, "the file is write-protected"_t);
  const bool isLink = fs::exists(before) && fs::is_symlink(path, error);
  const Path target = isLink ? fs::canonical(path, error) : path;  // write through a link, not over it
  const Path draft = target.parent_path() / (kDraftPrefix + std::to_string(std::random_device()()) + kDraftSuffix);
  removeStaleDrafts(target.parent_path());
  const ExitDelay untilRenamed;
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
  error = replaceFile(draft, target);
  if (error) throw failure(error);
}

void refuseToReplace(const Path& output, const std::vector<Path>& inputs) {
  for (const Path& input : inputs) {
    std::error_code error;
    if (!fs::equivalent(output, input, error)) continue;
    throw fileError(
        output, "this would replace {0}, which is an input. Choose another name."_t(excerpt(utf8(input.filename()))));
  }
}

std::string extensionOf(const Path& path) { return lowercase(utf8(path.extension())); }

}  // namespace gridlens
