#include "app/io/zip.h"

#include <sys/stat.h>
#include <zip.h>

#include <algorithm>
#include <mutex>

#include "app/base/encoding.h"
#include "app/base/files.h"
#include "app/base/text.h"

namespace gridlens {
namespace {

constexpr std::ptrdiff_t kDeepestPath = 32;

BadInput unreadable(const Path& name, zip_error_t* error) {
  return fileError(name, "this cannot be unpacked ({0})"_t(std::string(zip_error_strerror(error))));
}

class Archive {
 public:
  Archive(std::string bytes, const Path& name) : bytes_(std::move(bytes)) {
    zip_error_t error;
    zip_error_init(&error);
    const std::unique_ptr<zip_error_t, decltype(&zip_error_fini)> message(&error, zip_error_fini);
    zip_source_t* source = zip_source_buffer_create(bytes_.data(), bytes_.size(), 0, &error);
    if (source) zip_.reset(zip_open_from_source(source, ZIP_RDONLY, &error));
    if (zip_) return;
    zip_source_free(source);
    throw unreadable(name, &error);
  }

  zip_t* get() const { return zip_.get(); }

  std::string unpack(const zip_stat_t& entry, const Path& name, std::size_t mostBytes) {
    if (entry.size > mostBytes) throw fileError(name, "the file is larger than {0} MB"_t(mostBytes >> 20));
    const std::scoped_lock lock(mutex_);
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(get(), entry.index, 0), zip_fclose);
    if (!file) throw unreadable(name, zip_get_error(get()));
    std::string bytes(entry.size, '\0');
    // The checksum is tested by a read at the end.
    if (char more = 0;
        zip_fread(file.get(), bytes.data(), bytes.size()) != std::ssize(bytes) || zip_fread(file.get(), &more, 1) != 0)
      throw fileError(name, "this part of the zip is damaged"_t);
    return bytes;
  }

 private:
  std::string bytes_;
  std::unique_ptr<zip_t, decltype(&zip_discard)> zip_{nullptr, zip_discard};
  std::mutex mutex_;
};

bool isLinkAt(zip_t* zip, zip_uint64_t index) {
  zip_uint8_t system = 0;
  zip_uint32_t attributes = 0;
  zip_file_get_external_attributes(zip, index, 0, &system, &attributes);
  return system == ZIP_OPSYS_UNIX && S_ISLNK(attributes >> 16);
}

}  // namespace

std::vector<ZipEntry> readZip(std::string bytes, const Path& name, std::size_t mostEntries) {
  const auto archive = std::make_shared<Archive>(std::move(bytes), name);
  const std::size_t count = zip_get_num_entries(archive->get(), 0);
  if (count > mostEntries) throw fileError(name, "there are more than {0} files"_t(mostEntries));
  std::vector<ZipEntry> entries;
  for (std::size_t i = 0; i < count; ++i) {
    zip_stat_t entry;
    if (zip_stat_index(archive->get(), i, ZIP_FL_ENC_RAW, &entry) != 0)
      throw unreadable(name, zip_get_error(archive->get()));
    // In this order, since a GBK character may end in the byte of a backslash.
    const Path path = Path(replaceAll(decodeName(entry.name), "\\", "/")).lexically_normal();
    if (path.is_absolute() || std::ranges::count(path, "..") > 0 || std::ranges::distance(path) > kDeepestPath)
      throw fileError(name, "the path {0} leads out of the zip, or too deep into it"_t(excerpt(utf8(path))));
    if (!path.has_filename()) continue;
    entries.push_back({path, entry.size, isLinkAt(archive->get(), i),
                       [=](std::size_t mostBytes) { return archive->unpack(entry, path, mostBytes); }});
  }
  return entries;
}

}  // namespace gridlens
