// With --default-stream per-thread, CUDA's header renames each call that may use the default stream.

#include "connection.h"

namespace gridlens::runtime {
namespace {

template <auto function, class... Arguments>
cudaError_t inOwnStream(Arguments... arguments) {
  defaultsToPerThread() = true;
  const cudaError_t error = function(arguments...);
  defaultsToPerThread() = false;
  return error;
}

template <auto function, class... Arguments>
constexpr auto perThreadForm(cudaError_t (* /*function*/)(Arguments...)) {
  return inOwnStream<function, Arguments...>;
}

}  // namespace
}  // namespace gridlens::runtime

// The loader asks for the function that the new name stands for, which spares us writing out the parameters.
#define GRIDLENS_PER_THREAD(name, suffix)                                                           \
  decltype(name)* gridlensResolve_##name() { return gridlens::runtime::perThreadForm<name>(name); } \
  decltype(name) name##suffix __attribute__((ifunc("gridlensResolve_" #name)));

extern "C" {

cudaError_t __cudaLaunchKernel(const void*, dim3, dim3, void**, std::size_t, cudaStream_t);

GRIDLENS_PER_THREAD(cudaMemcpy, _ptds)
GRIDLENS_PER_THREAD(cudaMemcpy2D, _ptds)
GRIDLENS_PER_THREAD(cudaMemcpy3D, _ptds)
GRIDLENS_PER_THREAD(cudaMemcpyToSymbol, _ptds)
GRIDLENS_PER_THREAD(cudaMemcpyFromSymbol, _ptds)
GRIDLENS_PER_THREAD(cudaMemcpyToArray, _ptds)
GRIDLENS_PER_THREAD(cudaMemcpyFromArray, _ptds)
GRIDLENS_PER_THREAD(cudaMemcpy2DToArray, _ptds)
GRIDLENS_PER_THREAD(cudaMemcpy2DFromArray, _ptds)
GRIDLENS_PER_THREAD(cudaMemset, _ptds)
GRIDLENS_PER_THREAD(cudaMemset2D, _ptds)
GRIDLENS_PER_THREAD(cudaMemset3D, _ptds)
GRIDLENS_PER_THREAD(cudaMemcpyAsync, _ptsz)
GRIDLENS_PER_THREAD(cudaMemcpy2DAsync, _ptsz)
GRIDLENS_PER_THREAD(cudaMemcpy3DAsync, _ptsz)
GRIDLENS_PER_THREAD(cudaMemcpyToSymbolAsync, _ptsz)
GRIDLENS_PER_THREAD(cudaMemcpyFromSymbolAsync, _ptsz)
GRIDLENS_PER_THREAD(cudaMemcpy2DToArrayAsync, _ptsz)
GRIDLENS_PER_THREAD(cudaMemsetAsync, _ptsz)
GRIDLENS_PER_THREAD(cudaMemset2DAsync, _ptsz)
GRIDLENS_PER_THREAD(cudaMemset3DAsync, _ptsz)
GRIDLENS_PER_THREAD(cudaMallocAsync, _ptsz)
GRIDLENS_PER_THREAD(cudaMallocFromPoolAsync, _ptsz)
GRIDLENS_PER_THREAD(cudaFreeAsync, _ptsz)
GRIDLENS_PER_THREAD(cudaMemPrefetchAsync, _ptsz)
GRIDLENS_PER_THREAD(cudaLaunchKernel, _ptsz)
GRIDLENS_PER_THREAD(__cudaLaunchKernel, _ptsz)
GRIDLENS_PER_THREAD(cudaLaunchKernelExC, _ptsz)
GRIDLENS_PER_THREAD(cudaLaunchCooperativeKernel, _ptsz)
GRIDLENS_PER_THREAD(cudaLaunchHostFunc, _ptsz)
GRIDLENS_PER_THREAD(cudaEventRecord, _ptsz)
GRIDLENS_PER_THREAD(cudaEventRecordWithFlags, _ptsz)
GRIDLENS_PER_THREAD(cudaStreamAddCallback, _ptsz)
GRIDLENS_PER_THREAD(cudaStreamAttachMemAsync, _ptsz)
GRIDLENS_PER_THREAD(cudaGraphLaunch, _ptsz)
GRIDLENS_PER_THREAD(cudaGraphUpload, _ptsz)
GRIDLENS_PER_THREAD(cudaStreamBeginCapture, _ptsz)
GRIDLENS_PER_THREAD(cudaStreamEndCapture, _ptsz)
GRIDLENS_PER_THREAD(cudaStreamGetFlags, _ptsz)
GRIDLENS_PER_THREAD(cudaStreamGetPriority, _ptsz)
GRIDLENS_PER_THREAD(cudaStreamIsCapturing, _ptsz)
GRIDLENS_PER_THREAD(cudaStreamQuery, _ptsz)
GRIDLENS_PER_THREAD(cudaStreamSetAttribute, _ptsz)
GRIDLENS_PER_THREAD(cudaStreamSynchronize, _ptsz)
GRIDLENS_PER_THREAD(cudaStreamWaitEvent, _ptsz)

}  // extern "C"
