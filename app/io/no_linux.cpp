// Stands in for linux/ on the other systems.

#include "app/base/files.h"
#include "app/io/zip.h"

namespace gridlens {

// NOLINTNEXTLINE(performance-unnecessary-value-param): the real one keeps them
std::vector<ZipEntry> readZip(std::string, const Path& name, std::size_t) {
  throw fileError(name, "only gridlens for Linux opens a zip, so unpack it first"_t);
}

}  // namespace gridlens
