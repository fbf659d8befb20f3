#include "app/cli/mark/handed_files.h"

#include <algorithm>

#include "app/base/encoding.h"
#include "app/base/files.h"
#include "app/io/zip.h"

namespace gridlens {
namespace {

constexpr std::size_t kMostFiles = 50000;
constexpr std::size_t kMostZipBytes = std::size_t{1} << 30;

bool isClutter(const Path& part) {
  const std::string name = utf8(part);
  return name.starts_with('.') || name == "__MACOSX" || name == "CMakeFiles" || name == "Thumbs.db";
}

std::function<std::string()> failingWith(const BadInput& failure) {
  return [why = failure.message()]() -> std::string { throw BadInput(why); };
}

BadInput linkError(const Path& name) { return fileError(name, "this is a link, and mark follows none"_t); }

void addZip(std::string bytes, const Path& zip, const Path& folder, std::vector<HandedFile>& files) {
  std::vector<ZipEntry> entries = readZip(std::move(bytes), zip, kMostFiles - std::min(files.size(), kMostFiles));
  for (ZipEntry& entry : entries) {
    if (std::ranges::any_of(entry.path, isClutter)) continue;
    const auto read = [unpack = std::move(entry.unpack)] { return unpack(kLargestSubmission); };
    files.push_back({folder / entry.path, entry.bytes, read});
    if (entry.isLink) files.back().read = failingWith(linkError(entry.path));
  }
}

void addFolder(const Path& folder, const Path& name, const Path& leftOut, std::vector<HandedFile>& files) {
  std::error_code error;
  const std::filesystem::directory_iterator entries(folder, error);
  if (error) throw fileError(folder, error.message());
  for (const auto& entry : entries) {
    if (isClutter(entry.path().filename())) continue;
    if (files.size() == kMostFiles) throw fileError(folder, "there are more than {0} files"_t(kMostFiles));
    const Path inner = name / pathFromUtf8(decodeName(utf8(entry.path().filename())));
    if (!entry.is_symlink(error) && equivalent(entry, leftOut, error)) continue;
    if (is_directory(entry.symlink_status(error))) {
      addFolder(entry, inner, leftOut, files);
    } else {
      files.push_back(handedFile(entry, inner));
    }
  }
}

// Only one level, since a zip can hold itself.
std::vector<HandedFile> withZipsOpened(std::vector<HandedFile> files) {
  std::vector<HandedFile> zips;
  const auto isZip = [](const HandedFile& file) { return extensionOf(file.path) == ".zip"; };
  std::ranges::copy_if(files, std::back_inserter(zips), isZip);
  std::erase_if(files, isZip);
  // The small ones first, so that a large one cannot crowd them out.
  std::ranges::sort(zips, {}, &HandedFile::bytes);
  std::size_t held = 0;
  for (const HandedFile& zip : zips) {
    try {
      held += std::min(zip.bytes, kMostZipBytes);
      if (held > kMostZipBytes)
        throw fileError(zip.path, "the zips have more than {0} MB in all"_t(kMostZipBytes >> 20));
      addZip(zip.read(), zip.path, Path(zip.path).replace_extension(), files);
    } catch (const BadInput& failure) {
      files.push_back({zip.path, 0, failingWith(failure)});
    }
  }
  return files;
}

}  // namespace

HandedFile handedFile(const Path& file, const Path& name) {
  std::error_code error;
  if (is_symlink(file, error)) return {name, 0, failingWith(linkError(name))};
  const std::size_t bytes = file_size(file, error);
  return {name, error ? 0 : bytes, [file] { return readFile(file, kLargestSubmission); }};
}

std::vector<HandedFile> filesIn(const Path& folderOrZip, const Path& leftOut) {
  std::vector<HandedFile> files;
  if (std::error_code error; is_directory(folderOrZip, error)) {
    addFolder(folderOrZip, {}, leftOut, files);
  } else {
    addZip(readFile(folderOrZip, kMostZipBytes), folderOrZip, {}, files);
  }
  files = withZipsOpened(std::move(files));
  std::ranges::sort(files, {}, &HandedFile::path);
  return files;
}

}  // namespace gridlens
