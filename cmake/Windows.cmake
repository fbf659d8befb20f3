# Compiler flags, tools and libraries for the cross-build with MinGW. scripts/build-windows sets this build up.

enable_language(C RC)
add_compile_definitions(_WIN32_WINNT=0x0A00 NOMINMAX)
# GCC cannot align the stack of a Windows program for AVX, and batches of files have many sections.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wa,-muse-unaligned-vector-move;-Wa,-mbig-obj>")
# What is left to load is the C library that comes with Windows 10.
add_link_options(-static -s)

add_executable(gridlens_embed IMPORTED)
set_target_properties(gridlens_embed PROPERTIES IMPORTED_LOCATION "${PROJECT_BINARY_DIR}/embed")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cmake/embed.cpp)
if("${PROJECT_SOURCE_DIR}/cmake/embed.cpp" IS_NEWER_THAN "${PROJECT_BINARY_DIR}/embed")
  execute_process(COMMAND "${GRIDLENS_HOST_COMPILER}" -std=c++20 "${PROJECT_SOURCE_DIR}/cmake/embed.cpp"
                          -o "${PROJECT_BINARY_DIR}/embed" COMMAND_ERROR_IS_FATAL ANY)
endif()

# Linux's nvcc builds the kernels, since they hold no host code.
find_program(CMAKE_CUDA_COMPILER nvcc PATHS "${CMAKE_PREFIX_PATH}/bin" NO_DEFAULT_PATH REQUIRED)
find_path(CUDAToolkit_INCLUDE_DIRS cuda.h PATHS "${CMAKE_PREFIX_PATH}/targets/x86_64-linux/include" NO_DEFAULT_PATH REQUIRED)
set(CMAKE_CUDA_HOST_COMPILER "${GRIDLENS_HOST_COMPILER}")
set(CMAKE_CUDA_ARCHITECTURES all-major CACHE STRING "The GPUs to build the kernels for")
set(GRIDLENS_HAS_CUDA ON)

include(third_party/WindowsLibraries.cmake)
