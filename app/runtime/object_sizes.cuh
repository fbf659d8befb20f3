// Comes before each of the user's CUDA files. Only the compiler knows the size of an array on the stack or in static
// data, and only where it is named, so the copies become macros that pass it on.

#if defined(__CUDACC__) && !defined(__CUDA_ARCH__) && !defined(CUDA_API_PER_THREAD_DEFAULT_STREAM)
#include <cuda_runtime.h>

extern "C" void* gridlensNoteObject(const void* start, size_t bytes);

#if __GNUC__ >= 12
#define GRIDLENS_BYTES_AT(pointer) __builtin_dynamic_object_size(pointer, 0)
#else
#define GRIDLENS_BYTES_AT(pointer) __builtin_object_size(pointer, 0)
#endif
// A destination that is const must stay an error.
static inline void* gridlensDestination(void* start, size_t bytes) { return gridlensNoteObject(start, bytes); }
#define GRIDLENS_TO(pointer) gridlensDestination(pointer, GRIDLENS_BYTES_AT(pointer))
#define GRIDLENS_FROM(pointer) gridlensNoteObject(pointer, GRIDLENS_BYTES_AT(pointer))

#define cudaMemcpy(to, from, ...) cudaMemcpy(GRIDLENS_TO(to), GRIDLENS_FROM(from), __VA_ARGS__)
#define cudaMemcpyAsync(to, from, ...) cudaMemcpyAsync(GRIDLENS_TO(to), GRIDLENS_FROM(from), __VA_ARGS__)
#define cudaMemcpy2D(to, pitch, from, ...) cudaMemcpy2D(GRIDLENS_TO(to), pitch, GRIDLENS_FROM(from), __VA_ARGS__)
#define cudaMemcpyToSymbol(symbol, from, ...) cudaMemcpyToSymbol(symbol, GRIDLENS_FROM(from), __VA_ARGS__)
#define cudaMemcpyFromSymbol(to, ...) cudaMemcpyFromSymbol(GRIDLENS_TO(to), __VA_ARGS__)
#endif
