// Under gridlens env this is libcuda.so.1. Only NVIDIA's own runtime asks it anything.

#include <cerrno>
#include <cstdio>
#include <cstdlib>

extern "C" {

int cuGetProcAddress() {
  std::fprintf(stderr,
               "gridlens: %s has NVIDIA's runtime, so it would run unchecked. Build all of it again under gridlens "
               "env, as in: gridlens env make -B\n",
               program_invocation_name);
  std::exit(2);
}
int cuGetProcAddress_v2() { return cuGetProcAddress(); }
int cuDriverGetVersion() { return cuGetProcAddress(); }

// gridlens itself looks for a GPU in this way.
int cuInit() {
  constexpr int kNoDevice = 100;
  return kNoDevice;
}
}
