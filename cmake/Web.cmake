# Compiler flags and libraries for the browser. scripts/build-web sets this build up.

enable_language(C)
add_compile_options(-fwasm-exceptions -msimd128 "$<$<COMPILE_LANGUAGE:CXX>:-fexperimental-library>")
# Above -O1 the linker runs Binaryen, which takes minutes, and conda-forge's is too old for this emscripten.
# A number of bytes must fit into the 31 bits of ptrdiff_t, so memory ends at 2 GB.
add_link_options(-O1 -fwasm-exceptions -fexperimental-library -Wl,--strip-all -sASSERTIONS=0 -sALLOW_MEMORY_GROWTH
                 -sMAXIMUM_MEMORY=2GB -sSTACK_SIZE=4MB)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE BOTH)  # for the fonts

include(third_party/WebLibraries.cmake)
