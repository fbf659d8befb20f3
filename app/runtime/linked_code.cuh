// Stands before the toolkit's crt/host_runtime.h, which only the code that nvcc generates includes. With -rdc, a file
// would register its kernels through what the device link makes. Here the host's linker lists all such files, and the
// device links their PTX.

#pragma GCC system_header
#include_next "crt/host_runtime.h"

extern "C" {
__attribute__((visibility("hidden"))) extern const void* const __start_gridlens_linked[];
__attribute__((visibility("hidden"))) extern const void* const __stop_gridlens_linked[];
void gridlensRegisterLinked(void (*registerParts)(void**), const void* const* binaries, const void* const* end);
}

#undef ____cudaRegisterLinkedBinary
#define ____cudaRegisterLinkedBinary(registerParts)                                                      \
  {                                                                                                      \
    __attribute__((section("gridlens_linked"), used)) static const void* binary = &__FATIDNAME(__NV_MODULE_ID); \
    gridlensRegisterLinked(registerParts, __start_gridlens_linked, __stop_gridlens_linked);              \
  }
