gridlens_precompiled_header(gridlens_pch)

# A file whose name ends in a system's, such as files_windows.cpp, is built for that system alone. "desktop" is
# Linux and Windows, and "posix" is Linux and the web. A folder linux/ is for Linux, and no_linux.cpp stands in for it.
# A folder web/ is for the page.
if(EMSCRIPTEN)
  set(other_systems "linux|windows|desktop")
elseif(WIN32)
  set(other_systems "linux|posix|web")
else()
  set(other_systems "windows|web")
endif()

# One library for each folder, from the bottom up: a layer includes and links only those before it.
function(gridlens_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "([^o]|[^n]o)_(${other_systems})\\.cpp$")
  if(LINUX)
    list(FILTER sources EXCLUDE REGEX "/no_linux.cpp$")
  else()
    list(FILTER sources EXCLUDE REGEX "/app/${name}/linux/")
  endif()
  if(NOT EMSCRIPTEN)
    list(FILTER sources EXCLUDE REGEX "/app/${name}/web/")
  endif()
  # The CUDA engine's files and their stand-ins exclude each other, and so do the window's.
  if(GRIDLENS_HAS_CUDA)
    list(FILTER sources EXCLUDE REGEX "/no_cuda[^/]*$")
  else()
    list(FILTER sources EXCLUDE REGEX "/cuda_[^/]*$")
  endif()
  if(name STREQUAL "ui" AND GRIDLENS_WINDOW)
    list(FILTER sources EXCLUDE REGEX "/no_window.cpp$")
  elseif(name STREQUAL "ui")
    list(FILTER sources INCLUDE REGEX "/no_window.cpp$")
  endif()
  add_library(gridlens_${name} STATIC ${sources})
  target_include_directories(gridlens_${name} PUBLIC "${PROJECT_SOURCE_DIR}")
  target_link_libraries(gridlens_${name} PUBLIC ${ARGN})
  gridlens_build_quickly(gridlens_${name} gridlens_pch)
endfunction()

gridlens_layer(base gridlens_assets Threads::Threads fmt::fmt nlohmann_json::nlohmann_json
               $<TARGET_NAME_IF_EXISTS:Fontconfig::Fontconfig>)
target_link_libraries(gridlens_base PRIVATE FastFloat::fast_float PkgConfig::Uchardet Iconv::Iconv PkgConfig::Asio PkgConfig::Uv)
target_include_directories(gridlens_base SYSTEM PRIVATE "${GRIDLENS_UTFCPP_INCLUDE}")
# The pool's mutex already orders its work, and ThreadSanitizer cannot follow fences.
target_compile_definitions(gridlens_base PRIVATE ASIO_DISABLE_FENCED_BLOCK)
gridlens_layer(ptx gridlens_base hwy::hwy)
gridlens_layer(model gridlens_ptx)
gridlens_layer(checks gridlens_model)
gridlens_layer(compile gridlens_model)
gridlens_layer(device gridlens_checks)
if(LINUX)
  target_link_libraries(gridlens_device PRIVATE Eigen3::Eigen)
  gridlens_hot(device/linux/blas_arithmetic.cpp device/linux/blas_memory.cpp)
endif()
gridlens_layer(engine gridlens_checks)
gridlens_layer(sources gridlens_compile gridlens_device gridlens_engine)
gridlens_layer(program gridlens_compile gridlens_device)
gridlens_layer(io gridlens_checks tomlplusplus::tomlplusplus PNG::PNG JPEG::JPEG PkgConfig::Exif GIF::GIF
               TIFF::TIFF PkgConfig::WebP SDL3::SDL3 $<TARGET_NAME_IF_EXISTS:PkgConfig::Zip>)
gridlens_layer(view gridlens_checks Freetype::Freetype)
gridlens_layer(course gridlens_io gridlens_view gridlens_program)
gridlens_layer(figure gridlens_view gridlens_io PkgConfig::Cairo)
gridlens_layer(ui gridlens_sources gridlens_program gridlens_course gridlens_figure)
gridlens_layer(cli gridlens_ui CLI11::CLI11)

gridlens_hot(
  base/lowest_pairs.cpp

  ptx/address_pattern.cpp
  ptx/block
  ptx/checks/contests.cpp
  ptx/checks/follower.cpp
  ptx/checks/tags.cpp
  ptx/checks/unwritten.cpp
  ptx/checks/races.cpp
  ptx/cost
  ptx/cpu/interpreter*.cpp
  ptx/cpu/memory.cpp
  ptx/cpu/s*.cpp
  ptx/observers

  model/block/replayed_block.cpp
  model/cost
  model/coverage.cpp
  model/input.cpp
  model/guess/contents.cpp
  model/guess/made_up_fill.cpp
  model/kernel/idle_places.cpp
  model/kernel/recording.cpp
  model/lesson/recording.cpp

  engine/cpu_engine.cpp
  engine/engine.cpp

  device/footprint.cpp

  io/image_bmp.cpp
  io/image_tiff_samples_linux.cpp

  view/backdrop.cpp
  view/coverage_plot.cpp
  view/maps.cpp
  view/field.cpp
  view/pictures.cpp
  view/pyramid.cpp

  figure/cairo_cells.cpp
  figure/gif_writer.cpp)

# <windows.h> takes many ordinary words for its macros, so it stays out of the batches.
file(GLOB_RECURSE windows_sources *_windows.cpp)
set_source_files_properties(${windows_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(GRIDLENS_SANITIZE MATCHES "thread")
  set_property(SOURCE ptx/cpu/simd_memory.cpp APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=thread)
endif()
# The loops that the kernels are compared with, built as people build their programs.
set_source_files_properties(cli/bench_loops.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON
                                                           SKIP_UNITY_BUILD_INCLUSION ON)

# Where to look for nvcc when a user's kernel must be compiled and there is none on PATH.
if(GRIDLENS_HAS_CUDA AND LINUX)
  set(nvcc "${CMAKE_CUDA_COMPILER}")
  set(host_compiler "${CMAKE_CUDA_HOST_COMPILER}")
endif()
set_property(SOURCE compile/nvcc.cpp PROPERTY COMPILE_DEFINITIONS GRIDLENS_BUILD_NVCC="${nvcc}"
             GRIDLENS_BUILD_HOST_COMPILER="${host_compiler}")

if(GRIDLENS_HAS_CUDA)
  target_link_libraries(gridlens_engine PRIVATE gridlens_kernels PkgConfig::Uv)
  set_property(SOURCE engine/cuda_driver.cpp PROPERTY COMPILE_DEFINITIONS
               GRIDLENS_CUDA_DRIVER="$<IF:$<PLATFORM_ID:Windows>,nvcuda.dll,libcuda.so.1>")
endif()
# Each user's nvcc compiles the runtime for itself. Here it is built only for the warnings and the linter.
if(GRIDLENS_HAS_CUDA AND LINUX)
  file(GLOB runtime CONFIGURE_DEPENDS "runtime/*.cpp")
  add_library(gridlens_runtime OBJECT ${runtime})
  target_include_directories(gridlens_runtime SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  target_compile_definitions(gridlens_runtime PRIVATE GRIDLENS_PROGRAM="gridlens" GRIDLENS_TOOLKIT="" CUDA_ENABLE_DEPRECATED)
endif()
if(GRIDLENS_WINDOW)
  target_link_libraries(gridlens_ui PUBLIC imgui::imgui glfw)
endif()

if(NOT WIN32)
  add_executable(gridlens main.cpp)
  target_link_libraries(gridlens PRIVATE gridlens_cli)
endif()
target_compile_definitions(gridlens_cli PRIVATE GRIDLENS_VERSION="${PROJECT_VERSION}")
