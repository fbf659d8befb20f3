/* Under gridlens env, every nvcc includes this first, by way of NVCC_APPEND_FLAGS. */

#if defined(__CUDACC__) && !defined(GRIDLENS_STARTED_NVCC)
#error \
    "gridlens: the build names NVIDIA's nvcc by its path, so the program would run unchecked. Let it call plain nvcc, as in: gridlens env make NVCC=nvcc. For CMake, use a new build folder."
#endif
