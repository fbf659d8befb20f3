// Kernels and their launches, with the entry points that only the code which nvcc generates calls.

#include <utility>

#include "connection.h"

using namespace gridlens::runtime;

namespace {

// What stands between <<< and >>>. Only there is the user's own line the innermost.
struct Configuration {
  dim3 grid;
  dim3 block;
  std::size_t sharedBytes;
  cudaStream_t stream;
  Stack stack;
};

// The arguments of one launch may make another.
constexpr std::size_t kDeepestLaunches = 16;
thread_local Configuration pushed[kDeepestLaunches];
thread_local std::size_t pushedCount = 0;
thread_local const Stack* poppedStack = nullptr;

cudaError_t launch(const char* function, const void* kernel, dim3 grid, dim3 block, void** arguments,
                   std::size_t sharedBytes, cudaStream_t stream, bool cooperative = false) {
  const Stack stack = poppedStack ? *std::exchange(poppedStack, nullptr) : currentStack();
  runHostFunctions();
  const Launch command{wordOf(kernel),
                       {grid.x, grid.y, grid.z},
                       {block.x, block.y, block.z},
                       wordOf(arguments),
                       sharedBytes,
                       wordOf(stream),
                       cooperative};
  return errorOf(send(function, command, stack));
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

void** __cudaRegisterFatBinary(void* binary) {
  ask(__func__, LoadModule{wordOf(binary)});
  return static_cast<void**>(binary);
}
// For each file of relocatable code, from linked_code.cuh. A shared library has a list of its own.
void gridlensRegisterLinked(void (*registerParts)(void**), const void* const* binaries, const void* const* end) {
  static const void* const* loaded = nullptr;
  if (std::exchange(loaded, binaries) != binaries)
    ask(__func__, LoadModule{wordOf(binaries), static_cast<Word>(end - binaries)});
  registerParts(const_cast<void**>(binaries));
}
void __cudaRegisterFatBinaryEnd(void** /*module*/) {}
void __cudaUnregisterFatBinary(void** /*module*/) {}
char __cudaInitModule(void** /*module*/) { return 1; }

// nvcc declares it void and clang int, which must be exact in wasm.
int __cudaRegisterFunction(void** module, const char* function, char*, const char* symbol, int, uint3*, uint3*, dim3*,
                           dim3*, int*) {
  return ask(__func__, AddKernel{wordOf(module), wordOf(function), wordOf(symbol)});
}
void __cudaRegisterVar(void** module, char* variable, char*, const char* symbol, int, std::size_t, int, int) {
  ask(__func__, AddVariable{wordOf(module), wordOf(variable), wordOf(symbol), false});
}
void __cudaRegisterManagedVar(void** module, void** pointer, char*, const char* symbol, int, std::size_t, int, int) {
  fetch(__func__, pointer, AddVariable{wordOf(module), 0, wordOf(symbol), true});
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t sharedBytes, cudaStream_t stream) {
  if (pushedCount == kDeepestLaunches) return fail(__func__, cudaErrorNotSupported);
  pushed[pushedCount++] = {grid, block, sharedBytes, stream, currentStack()};
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, std::size_t* sharedBytes, void* stream) {
  if (pushedCount == 0) return fail(__func__, cudaErrorInvalidConfiguration);
  const Configuration& last = pushed[--pushedCount];
  *grid = last.grid;
  *block = last.block;
  *sharedBytes = last.sharedBytes;
  *static_cast<cudaStream_t*>(stream) = last.stream;
  poppedStack = &last.stack;
  return cudaSuccess;
}

cudaError_t __cudaGetKernel(const void** kernel, const void* function) { return give(__func__, kernel, function); }

cudaError_t __cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, std::size_t sharedBytes,
                               cudaStream_t stream) {
  return launch("cudaLaunchKernel", kernel, grid, block, arguments, sharedBytes, stream);
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, std::size_t sharedBytes,
                             cudaStream_t stream) {
  return launch(__func__, kernel, grid, block, arguments, sharedBytes, stream);
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                        std::size_t sharedBytes, cudaStream_t stream) {
  return launch(__func__, kernel, grid, block, arguments, sharedBytes, stream, true);
}

// But for clusters, the other attributes only tune speed.
cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* how, const void* kernel, void** arguments) {
  if (!how) return fail(__func__);
  bool cooperative = false;
  for (unsigned i = 0; i < how->numAttrs; ++i) {
    const cudaLaunchAttribute& attribute = how->attrs[i];
    if (attribute.id == cudaLaunchAttributeClusterDimension) {
      return fail("cudaLaunchAttributeClusterDimension", cudaErrorNotSupported);
    }
    cooperative |= attribute.id == cudaLaunchAttributeCooperative && attribute.val.cooperative != 0;
  }
  return launch(__func__, kernel, how->gridDim, how->blockDim, arguments, how->dynamicSmemBytes, how->stream,
                cooperative);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* out, const void* kernel) {
  KernelFacts facts{};
  if (const cudaError_t error = fetch(__func__, &facts, DescribeKernel{wordOf(kernel)})) return error;
  cudaFuncAttributes attributes{};
  attributes.numRegs = facts.registers;
  attributes.sharedSizeBytes = facts.sharedBytes;
  attributes.maxDynamicSharedSizeBytes = facts.mostDynamicShared;
  attributes.maxThreadsPerBlock = facts.mostThreads;
  attributes.ptxVersion = facts.ptxVersion;
  attributes.binaryVersion = facts.binaryVersion;
  attributes.preferredShmemCarveout = cudaSharedmemCarveoutDefault;
  return give(__func__, out, attributes);
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) return accept(__func__);
  if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return fail(__func__, cudaErrorNotSupported);
  return ask(__func__, AllowShared{wordOf(kernel), value});
}
cudaError_t cudaFuncSetCacheConfig(const void*, cudaFuncCache) { return accept(__func__); }
cudaError_t cudaFuncSetSharedMemConfig(const void*, cudaSharedMemConfig) { return accept(__func__); }

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int threads,
                                                          std::size_t sharedBytes) {
  return fetch(__func__, blocks, CountResidentBlocks{wordOf(kernel), threads, sharedBytes});
}
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel, int threads,
                                                                   std::size_t sharedBytes, unsigned /*flags*/) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, threads, sharedBytes);
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
