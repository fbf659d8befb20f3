// The calls that hand the program's memory to the system. They stand in front of the C library's, for libstdc++ too.

#include <dlfcn.h>
#include <sys/uio.h>

#include <cstdio>

#include "connection.h"

namespace gridlens::runtime {
namespace {

template <class Function>
Function* inLibrary(Function& /*ours*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

// Smaller ones go through the stream's own buffer, and so fault as the program would.
constexpr std::size_t kLeastUnbuffered = 1024;

}  // namespace

// The headers may define these names inline, so ours have them only for the linker.
#define GRIDLENS_IN_FRONT_OF(name) __asm__(#name) __attribute__((weak))
std::size_t checkedFwrite(const void*, std::size_t, std::size_t, std::FILE*) GRIDLENS_IN_FRONT_OF(fwrite);
std::size_t checkedFread(void*, std::size_t, std::size_t, std::FILE*) GRIDLENS_IN_FRONT_OF(fread);
ssize_t checkedWrite(int, const void*, std::size_t) GRIDLENS_IN_FRONT_OF(write);
ssize_t checkedWritev(int, const iovec*, int) GRIDLENS_IN_FRONT_OF(writev);
ssize_t checkedRead(int, void*, std::size_t) GRIDLENS_IN_FRONT_OF(read);

std::size_t checkedFwrite(const void* start, std::size_t size, std::size_t count, std::FILE* file) {
  static const auto real = inLibrary(checkedFwrite, "fwrite");
  if (size * count >= kLeastUnbuffered) beforeSystemCall(start, size * count, false);
  return real(start, size, count, file);
}

std::size_t checkedFread(void* start, std::size_t size, std::size_t count, std::FILE* file) {
  static const auto real = inLibrary(checkedFread, "fread");
  if (size * count >= kLeastUnbuffered) beforeSystemCall(start, size * count, true);
  return real(start, size, count, file);
}

ssize_t checkedWrite(int file, const void* start, std::size_t bytes) {
  static const auto real = inLibrary(checkedWrite, "write");
  beforeSystemCall(start, bytes, false);
  return real(file, start, bytes);
}

ssize_t checkedWritev(int file, const iovec* pieces, int count) {
  static const auto real = inLibrary(checkedWritev, "writev");
  for (int i = 0; i < count; ++i) beforeSystemCall(pieces[i].iov_base, pieces[i].iov_len, false);
  return real(file, pieces, count);
}

ssize_t checkedRead(int file, void* start, std::size_t bytes) {
  static const auto real = inLibrary(checkedRead, "read");
  beforeSystemCall(start, bytes, true);
  return real(file, start, bytes);
}

}  // namespace gridlens::runtime
