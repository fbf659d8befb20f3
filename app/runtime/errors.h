#pragma once

// The errors that this runtime gives, and others that programs often ask about, as NVIDIA's runtime words them.
// X(number, name after "cudaError", text)
#define GRIDLENS_CUDA_ERRORS(X)                                                                                 \
  X(1, InvalidValue, "invalid argument")                                                                        \
  X(2, MemoryAllocation, "out of memory")                                                                       \
  X(3, InitializationError, "initialization error")                                                             \
  X(4, CudartUnloading, "driver shutting down")                                                                 \
  X(9, InvalidConfiguration, "invalid configuration argument")                                                  \
  X(12, InvalidPitchValue, "invalid pitch argument")                                                            \
  X(13, InvalidSymbol, "invalid device symbol")                                                                 \
  X(16, InvalidHostPointer, "invalid host pointer")                                                             \
  X(17, InvalidDevicePointer, "invalid device pointer")                                                         \
  X(18, InvalidTexture, "invalid texture reference")                                                            \
  X(20, InvalidChannelDescriptor, "invalid channel descriptor")                                                 \
  X(21, InvalidMemcpyDirection, "invalid copy direction for memcpy")                                            \
  X(26, InvalidFilterSetting, "linear filtering not supported for non-float type")                              \
  X(27, InvalidNormSetting, "read as normalized float not supported for data type")                             \
  X(35, InsufficientDriver, "CUDA driver version is insufficient for CUDA runtime version")                     \
  X(46, DevicesUnavailable, "CUDA-capable device(s) is/are busy or unavailable")                                \
  X(98, InvalidDeviceFunction, "invalid device function")                                                       \
  X(100, NoDevice, "no CUDA-capable device is detected")                                                        \
  X(101, InvalidDevice, "invalid device ordinal")                                                               \
  X(209, NoKernelImageForDevice, "no kernel image is available for execution on the device")                    \
  X(217, PeerAccessUnsupported, "peer access is not supported between these two devices")                       \
  X(400, InvalidResourceHandle, "invalid resource handle")                                                      \
  X(401, IllegalState, "the operation cannot be performed in the present state")                                \
  X(600, NotReady, "device not ready")                                                                          \
  X(700, IllegalAddress, "an illegal memory access was encountered")                                            \
  X(701, LaunchOutOfResources, "too many resources requested for launch")                                       \
  X(702, LaunchTimeout, "the launch timed out and was terminated")                                              \
  X(704, PeerAccessAlreadyEnabled, "peer access is already enabled")                                            \
  X(705, PeerAccessNotEnabled, "peer access has not been enabled")                                              \
  X(708, SetOnActiveProcess, "cannot set while device is active in this process")                               \
  X(709, ContextIsDestroyed, "context is destroyed")                                                            \
  X(710, Assert, "device-side assert triggered")                                                                \
  X(712, HostMemoryAlreadyRegistered, "part or all of the requested memory range is already mapped")            \
  X(713, HostMemoryNotRegistered, "pointer does not correspond to a registered memory region")                  \
  X(714, HardwareStackError, "hardware stack error")                                                            \
  X(715, IllegalInstruction, "an illegal instruction was encountered")                                          \
  X(716, MisalignedAddress, "misaligned address")                                                               \
  X(717, InvalidAddressSpace, "operation not supported on global/shared address space")                         \
  X(718, InvalidPc, "invalid program counter")                                                                  \
  X(719, LaunchFailure, "unspecified launch failure")                                                           \
  X(720, CooperativeLaunchTooLarge, "too many blocks in cooperative launch")                                    \
  X(800, NotPermitted, "operation not permitted")                                                               \
  X(801, NotSupported, "operation not supported")                                                               \
  X(900, StreamCaptureUnsupported, "operation not permitted when stream is capturing")                          \
  X(901, StreamCaptureInvalidated, "operation failed due to a previous error during capture")                   \
  X(902, StreamCaptureMerge, "operation would result in a merge of separate capture sequences")                 \
  X(903, StreamCaptureUnmatched, "capture was not ended in the same stream as it began")                        \
  X(904, StreamCaptureUnjoined, "capturing stream has unjoined work")                                           \
  X(905, StreamCaptureIsolation, "dependency created on uncaptured work in another stream")                     \
  X(906, StreamCaptureImplicit, "operation would make the legacy stream depend on a capturing blocking stream") \
  X(907, CapturedEvent, "operation not permitted on an event last recorded in a capturing stream")              \
  X(910, GraphExecUpdateFailure,                                                                                \
    "the graph update was not performed because it included changes which violated constraints specific to "    \
    "instantiated graph update")                                                                                \
  X(999, Unknown, "unknown error")

namespace gridlens::runtime {

#define GRIDLENS_ENUMERATOR(number, name, text) k##name = (number),
enum CudaError : int { kSuccess, GRIDLENS_CUDA_ERRORS(GRIDLENS_ENUMERATOR) };
#undef GRIDLENS_ENUMERATOR

struct ErrorWords {
  const char* name;
  const char* text;
};

inline ErrorWords wordsFor(int error) {
#define GRIDLENS_CASE(number, name, text) \
  case number: return {"cudaError" #name, text};
  switch (error) {
    case kSuccess: return {"cudaSuccess", "no error"}; GRIDLENS_CUDA_ERRORS(GRIDLENS_CASE)
    default: return {"unrecognized error code", "unrecognized error code"};
  }
#undef GRIDLENS_CASE
}

}  // namespace gridlens::runtime
