# Most of the code runs once for each click or command, so it is built for a quick build: with -O1 and a precompiled
# header. gridlens_hot() names the rest.

if(NOT MSVC)
  add_compile_options("$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<CONFIG:Release>>:-O1>")
endif()

# gridlens_precompiled_header(NAME HEADERS...) makes a target whose header others take with REUSE_FROM.
function(gridlens_precompiled_header name)
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/empty.cpp" CONTENT "")
  add_library(${name} OBJECT "${PROJECT_BINARY_DIR}/generated/empty.cpp")
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PRIVATE fmt::fmt Threads::Threads)
  target_precompile_headers(${name} PRIVATE <cmake/precompiled.h> ${ARGN})
endfunction()

# gridlens_hot(FOLDER_OR_GLOB...) marks files with a loop over threads, accesses or pixels. Each is compiled on its own,
# without the precompiled header, fully optimised, and with floating point that gives the same bits on every processor.
function(gridlens_hot)
  foreach(pattern IN LISTS ARGN)
    if(IS_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/${pattern}")
      string(APPEND pattern "/*.cpp")
    endif()
    file(GLOB_RECURSE files CONFIGURE_DEPENDS "${pattern}")
    if(NOT files)
      message(FATAL_ERROR "gridlens_hot: no file matches ${pattern}. If it was renamed, list its new name.")
    endif()
    set_source_files_properties(${files} PROPERTIES SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
    if(NOT MSVC)
      set_property(SOURCE ${files} APPEND PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O3> -ffp-contract=off
                   -fno-math-errno)
    endif()
  endforeach()
endfunction()
