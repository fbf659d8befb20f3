// Where WASI's C library lacks what programs for Linux use, or does it differently.

#include <cstdlib>

#include "../connection.h"
#include "checks.h"

using namespace gridlens::runtime;

namespace {

// The additive generator of glibc, so that a program prints what it prints on Linux.
class Generator {
 public:
  void seed(std::uint32_t value) {
    state_[0] = value == 0 ? 1 : value;
    for (int i = 1; i < kLength; ++i)
      state_[i] = (16807LL * static_cast<std::int32_t>(state_[i - 1]) % INT32_MAX + INT32_MAX) % INT32_MAX;
    position_ = 0;
    for (int i = 0; i < 10 * kLength; ++i) next();
  }

  int next() {
    if (position_ < 0) seed(1);
    const std::uint32_t sum = state_[(position_ + 3) % kLength] += state_[position_];
    position_ = (position_ + 1) % kLength;
    return static_cast<int>(sum >> 1);
  }

 private:
  static constexpr int kLength = 31;
  std::uint32_t state_[kLength] = {};
  int position_ = -1;
} generator;

}  // namespace

// The linker's --wrap sends the program's calls here, so that it may still define such a name itself.
extern "C" {

int __wrap_rand() { return generator.next(); }
long __wrap_random() { return generator.next(); }
void __wrap_srand(unsigned seed) { generator.seed(seed); }
void __wrap_srandom(unsigned seed) { generator.seed(seed); }

// There is no shell, for "pause" or anything else.
int __wrap_system(const char* command) { return command ? -1 : 0; }

void __wrap_abort() { crash(Crash::abort); }

int __wrap_pthread_create(void*, const void*, void*, void*) {
  return fail("std::thread or pthread_create", cudaErrorNotSupported);
}

// Every kind of sleep ends up here.
int __real___wasi_poll_oneoff(const void* wishes, void* events, std::size_t count, std::size_t* happened);
int __wrap___wasi_poll_oneoff(const void* wishes, void* events, std::size_t count, std::size_t* happened) {
  const int result = __real___wasi_poll_oneoff(wishes, events, count, happened);
  letOthersWork();
  return result;
}

// This C++ library cannot catch an exception.
void* __cxa_allocate_exception(std::size_t bytes) { return std::malloc(bytes); }
void __cxa_free_exception(void* exception) { std::free(exception); }
void __cxa_throw(void*, void*, void*) { fail(kThrows, cudaErrorNotSupported); }
void __cxa_rethrow() { fail(kThrows, cudaErrorNotSupported); }

}  // extern "C"
