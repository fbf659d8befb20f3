// Under gridlens env this is libcuda.so.1. Only NVIDIA's own runtime asks it anything, and gridlens in search of a GPU.

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

extern "C" {

int cuGetProcAddress() {
  constexpr int kNoDevice = 100;
  if (std::strcmp(program_invocation_short_name, "gridlens") == 0) return kNoDevice;
  std::fprintf(stderr,
               "gridlens: %s has NVIDIA's runtime, so it would run unchecked. Build all of it again under gridlens "
               "env, as in: gridlens env make -B\n",
               program_invocation_name);
  std::exit(2);
}
int cuGetProcAddress_v2() { return cuGetProcAddress(); }
int cuDriverGetVersion() { return cuGetProcAddress(); }
int cuInit() { return cuGetProcAddress(); }
}
