// Errors, the device and its properties.

#include <array>
#include <cstring>
#include <map>
#include <utility>

#include "connection.h"
#include "errors.h"

using namespace gridlens::runtime;

namespace {

// What --arch does not decide is as on common GPUs.
constexpr int kClockKilohertz = 1000000;
constexpr int kLongestTexture = 131072;
constexpr int kTallestTexture = 65536;

unsigned deviceFlags = cudaDeviceMapHost;
cudaFuncCache cachePreference = cudaFuncCachePreferNone;

// By cudaLimit.
constexpr std::array<std::size_t, 7> kUsualLimits{1024, 1 << 20, 8 << 20, 2, gridlens::runtime::kUsualPendingLaunches,
                                                  64,   0};
std::array limits = kUsualLimits;

std::size_t* limitOf(cudaLimit limit) {
  return static_cast<std::size_t>(limit) < limits.size() ? &limits[limit] : nullptr;
}

cudaError_t reset(const char* function) {
  limits = kUsualLimits;
  return askInOrder(function, Reset());
}

cudaError_t requireOurs(const char* function, int device) {
  return device == 0 ? cudaSuccess : fail(function, cudaErrorInvalidDevice);
}

cudaDeviceProp propertiesOfDevice() {
  DeviceFacts facts{};
  fetch("cudaGetDeviceProperties", &facts, DescribeDevice());
  cudaDeviceProp p{};
  std::memcpy(p.name, "gridlens", sizeof "gridlens");
  p.major = facts.major;
  p.minor = facts.minor;
  p.totalGlobalMem = facts.totalBytes;
  p.multiProcessorCount = facts.multiprocessors;
  p.maxThreadsPerMultiProcessor = facts.threadsPerSm;
  p.maxBlocksPerMultiProcessor = facts.blocksPerSm;
  p.regsPerMultiprocessor = facts.registersPerSm;
  p.regsPerBlock = facts.registersPerBlock;
  p.sharedMemPerMultiprocessor = facts.sharedPerSm;
  p.sharedMemPerBlockOptin = facts.sharedPerBlock;
  p.reservedSharedMemPerBlock = facts.reservedShared;
  p.sharedMemPerBlock = 48 << 10;
  p.totalConstMem = 64 << 10;
  p.warpSize = 32;
  p.maxThreadsPerBlock = p.maxThreadsDim[0] = p.maxThreadsDim[1] = 1024;
  p.maxThreadsDim[2] = 64;
  p.maxGridSize[0] = INT32_MAX;
  p.maxGridSize[1] = p.maxGridSize[2] = 65535;
  p.memPitch = INT32_MAX;
  p.textureAlignment = 512;
  p.texturePitchAlignment = 32;
  p.maxTexture1D = p.maxTexture2D[0] = p.maxTexture2DLinear[0] = kLongestTexture;
  p.maxTexture2D[1] = p.maxTexture2DLinear[1] = kTallestTexture;
  p.maxTexture2DLinear[2] = 2097120;
  p.memoryBusWidth = 256;
  p.l2CacheSize = 4 << 20;
  p.asyncEngineCount = 2;
  p.canMapHostMemory = p.concurrentKernels = p.unifiedAddressing = p.managedMemory = p.concurrentManagedAccess = 1;
  p.cooperativeLaunch = p.streamPrioritiesSupported = p.globalL1CacheSupported = p.localL1CacheSupported = 1;
  p.canUseHostPointerForRegisteredMem = p.hostRegisterSupported = p.computePreemptionSupported = 1;
  p.memoryPoolsSupported = 1;
#if CUDART_VERSION < 13000
  p.clockRate = p.memoryClockRate = kClockKilohertz;
  p.deviceOverlap = 1;
#endif
  return p;
}

// Those that are not listed are 0: the device lacks that feature.
std::map<cudaDeviceAttr, std::size_t> attributesOf(const cudaDeviceProp& p) {
  return {{cudaDevAttrMaxThreadsPerBlock, p.maxThreadsPerBlock},
          {cudaDevAttrMaxBlockDimX, p.maxThreadsDim[0]},
          {cudaDevAttrMaxBlockDimY, p.maxThreadsDim[1]},
          {cudaDevAttrMaxBlockDimZ, p.maxThreadsDim[2]},
          {cudaDevAttrMaxGridDimX, p.maxGridSize[0]},
          {cudaDevAttrMaxGridDimY, p.maxGridSize[1]},
          {cudaDevAttrMaxGridDimZ, p.maxGridSize[2]},
          {cudaDevAttrMaxSharedMemoryPerBlock, p.sharedMemPerBlock},
          {cudaDevAttrMaxSharedMemoryPerBlockOptin, p.sharedMemPerBlockOptin},
          {cudaDevAttrMaxSharedMemoryPerMultiprocessor, p.sharedMemPerMultiprocessor},
          {cudaDevAttrReservedSharedMemoryPerBlock, p.reservedSharedMemPerBlock},
          {cudaDevAttrTotalConstantMemory, p.totalConstMem},
          {cudaDevAttrWarpSize, p.warpSize},
          {cudaDevAttrMaxPitch, p.memPitch},
          {cudaDevAttrMaxRegistersPerBlock, p.regsPerBlock},
          {cudaDevAttrMaxRegistersPerMultiprocessor, p.regsPerMultiprocessor},
          {cudaDevAttrClockRate, kClockKilohertz},
          {cudaDevAttrMemoryClockRate, kClockKilohertz},
          {cudaDevAttrGlobalMemoryBusWidth, p.memoryBusWidth},
          {cudaDevAttrL2CacheSize, p.l2CacheSize},
          {cudaDevAttrTextureAlignment, p.textureAlignment},
          {cudaDevAttrTexturePitchAlignment, p.texturePitchAlignment},
          {cudaDevAttrMaxTexture1DWidth, p.maxTexture1D},
          {cudaDevAttrMaxTexture1DLinearWidth, 1 << 28},
          {cudaDevAttrMaxTexture2DWidth, p.maxTexture2D[0]},
          {cudaDevAttrMaxTexture2DHeight, p.maxTexture2D[1]},
          {cudaDevAttrMaxTexture2DLinearWidth, p.maxTexture2DLinear[0]},
          {cudaDevAttrMaxTexture2DLinearHeight, p.maxTexture2DLinear[1]},
          {cudaDevAttrMaxTexture2DLinearPitch, p.maxTexture2DLinear[2]},
          {cudaDevAttrMultiProcessorCount, p.multiProcessorCount},
          {cudaDevAttrMaxThreadsPerMultiProcessor, p.maxThreadsPerMultiProcessor},
          {cudaDevAttrMaxBlocksPerMultiprocessor, p.maxBlocksPerMultiProcessor},
          {cudaDevAttrComputeCapabilityMajor, p.major},
          {cudaDevAttrComputeCapabilityMinor, p.minor},
          {cudaDevAttrAsyncEngineCount, p.asyncEngineCount},
          {cudaDevAttrGpuOverlap, 1},
          {cudaDevAttrCanMapHostMemory, p.canMapHostMemory},
          {cudaDevAttrConcurrentKernels, p.concurrentKernels},
          {cudaDevAttrUnifiedAddressing, p.unifiedAddressing},
          {cudaDevAttrManagedMemory, p.managedMemory},
          {cudaDevAttrConcurrentManagedAccess, p.concurrentManagedAccess},
          {cudaDevAttrCooperativeLaunch, p.cooperativeLaunch},
          {cudaDevAttrStreamPrioritiesSupported, p.streamPrioritiesSupported},
          {cudaDevAttrGlobalL1CacheSupported, p.globalL1CacheSupported},
          {cudaDevAttrLocalL1CacheSupported, p.localL1CacheSupported},
          {cudaDevAttrCanUseHostPointerForRegisteredMem, p.canUseHostPointerForRegisteredMem},
          {cudaDevAttrHostRegisterSupported, p.hostRegisterSupported},
          {cudaDevAttrComputePreemptionSupported, p.computePreemptionSupported},
          {cudaDevAttrMemoryPoolsSupported, p.memoryPoolsSupported}};
}

}  // namespace

// The toolkit's headers name the parameters their own way.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

cudaError_t cudaGetLastError() { return std::exchange(lastError(), cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return lastError(); }
const char* cudaGetErrorName(cudaError_t error) { return wordsFor(error).name; }
const char* cudaGetErrorString(cudaError_t error) { return wordsFor(error).text; }

cudaError_t cudaRuntimeGetVersion(int* version) { return give(__func__, version, CUDART_VERSION); }
cudaError_t cudaDriverGetVersion(int* version) { return give(__func__, version, CUDART_VERSION); }
cudaError_t cudaGetDeviceCount(int* count) { return give(__func__, count, 1); }
cudaError_t cudaGetDevice(int* device) { return give(__func__, device, 0); }
cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* /*wish*/) { return give(__func__, device, 0); }
cudaError_t cudaSetDevice(int device) { return requireOurs(__func__, device); }
cudaError_t cudaDeviceSynchronize() { return askInOrder(__func__, WaitForDevice()); }
cudaError_t cudaDeviceReset() { return reset(__func__); }
#if CUDART_VERSION < 13000
cudaError_t cudaThreadSynchronize() { return askInOrder(__func__, WaitForDevice()); }
cudaError_t cudaThreadExit() { return reset(__func__); }
#endif

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return device == 0 ? give(__func__, properties, propertiesOfDevice()) : requireOurs(__func__, device);
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  if (device != 0) return requireOurs(__func__, device);
  if (attribute < 1 || attribute >= cudaDevAttrMax) return fail(__func__);
  return give(__func__, value, attributesOf(propertiesOfDevice())[attribute]);
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  DeviceFacts facts{};
  const cudaError_t error = fetch(__func__, &facts, DescribeDevice());
  if (free) *free = facts.freeBytes;
  if (total) *total = facts.totalBytes;
  return error;
}

// There is one device, which is not its own peer.
cudaError_t cudaDeviceEnablePeerAccess(int /*peer*/, unsigned /*flags*/) {
  return fail(__func__, cudaErrorInvalidDevice);
}
cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return fail(__func__, peer == 0 ? cudaErrorPeerAccessNotEnabled : cudaErrorInvalidDevice);
}
cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return (device | peer) == 0 ? give(__func__, can, 0) : fail(__func__, cudaErrorInvalidDevice);
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) { return give(__func__, flags, deviceFlags); }
cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return (flags & ~cudaDeviceMask) == 0 ? give(__func__, &deviceFlags, flags | cudaDeviceMapHost) : fail(__func__);
}
cudaError_t cudaDeviceSetLimit(cudaLimit limit, std::size_t value) {
  constexpr std::size_t kLargestStack = std::size_t{512} << 10;
  if (!limitOf(limit) || (limit == cudaLimitStackSize && value > kLargestStack)) return fail(__func__);
  std::array asked = limits;
  asked[limit] = value;
  const cudaError_t error =
      askInOrder(__func__, SetLimits{asked[cudaLimitStackSize], asked[cudaLimitPrintfFifoSize],
                                     asked[cudaLimitMallocHeapSize], asked[cudaLimitDevRuntimePendingLaunchCount]});
  if (error == cudaSuccess) limits = asked;
  return error;
}
cudaError_t cudaDeviceGetLimit(std::size_t* value, cudaLimit limit) {
  return limitOf(limit) ? give(__func__, value, *limitOf(limit)) : fail(__func__);
}
cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* wish) { return give(__func__, wish, cachePreference); }
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache wish) { return give(__func__, &cachePreference, wish); }
cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* size) {
  return give(__func__, size, cudaSharedMemBankSizeFourByte);
}
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig /*wish*/) { return accept(__func__); }
cudaError_t cudaCtxResetPersistingL2Cache() { return accept(__func__); }
cudaError_t cudaProfilerStart() { return accept(__func__); }
cudaError_t cudaProfilerStop() { return accept(__func__); }

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
