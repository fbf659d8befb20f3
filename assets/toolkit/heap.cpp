// The end of the runtime as a library. Another's link line has no --wrap, so these stand in front of the C library's
// allocator instead. new and delete end up here too.

#include <dlfcn.h>

#include <atomic>
#include <new>

namespace {

// An old dlsym allocates, and copes if that fails.
template <auto& ours, class Result, class... Arguments>
Result callNext(const char* name, Arguments... arguments) {
  static std::atomic<Result (*)(Arguments...)> next;
  static thread_local bool isLooking __attribute__((tls_model("initial-exec")));
  if (!next) {
    if (isLooking) return Result();
    isLooking = true;
    next = reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_NEXT, name));
    isLooking = false;
  }
  return next.load()(arguments...);
}

}  // namespace

namespace gridlens::runtime {
extern "C" {

void* __real_malloc(std::size_t bytes) { return callNext<__real_malloc, void*>("malloc", bytes); }
void* __real_calloc(std::size_t count, std::size_t bytes) {
  return callNext<__real_calloc, void*>("calloc", count, bytes);
}
void* __real_realloc(void* start, std::size_t bytes) {
  return callNext<__real_realloc, void*>("realloc", start, bytes);
}
void __real_free(void* start) { callNext<__real_free, void>("free", start); }
void* __real__Znwm(std::size_t bytes) { return ::operator new(bytes); }
void* __real__Znam(std::size_t bytes) { return ::operator new[](bytes); }
void __real__ZdlPv(void* start) { ::operator delete(start); }
void __real__ZdaPv(void* start) { ::operator delete[](start); }
void __real__ZdlPvm(void* start, std::size_t) { ::operator delete(start); }
void __real__ZdaPvm(void* start, std::size_t) { ::operator delete[](start); }

void* __wrap_malloc(std::size_t bytes);
void* __wrap_calloc(std::size_t count, std::size_t bytes);
void* __wrap_realloc(void* start, std::size_t bytes);
void __wrap_free(void* start);

// Weak, so that a program's own allocator stands.
__attribute__((weak)) void* malloc(std::size_t bytes) noexcept { return __wrap_malloc(bytes); }
__attribute__((weak)) void* calloc(std::size_t count, std::size_t bytes) noexcept {
  return __wrap_calloc(count, bytes);
}
__attribute__((weak)) void* realloc(void* start, std::size_t bytes) noexcept { return __wrap_realloc(start, bytes); }
__attribute__((weak)) void free(void* start) noexcept { __wrap_free(start); }
}
}  // namespace gridlens::runtime
