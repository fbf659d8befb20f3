gridlens_tests(io gridlens_engine gridlens_io)
target_compile_definitions(io_tests PRIVATE GRIDLENS_CXX="${CMAKE_CXX_COMPILER}"
                           GRIDLENS_NVCC="$<$<BOOL:${GRIDLENS_HAS_CUDA}>:${CMAKE_CUDA_COMPILER}>")
