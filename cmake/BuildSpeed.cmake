# Most of the code runs once for each click or command, so it is built for a quick build: with -O1, a precompiled
# header and in batches. gridlens_hot() names the rest.

if(NOT MSVC)
  # The page's download is a sixth smaller with -Os, which takes Clang no longer.
  add_compile_options("$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<CONFIG:Release>>:$<IF:$<PLATFORM_ID:Emscripten>,-Os,-O1>>")
endif()

# gridlens_precompiled_header(NAME HEADERS...) makes a target that holds cmake/precompiled.h and those headers.
function(gridlens_precompiled_header name)
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/empty.cpp" CONTENT "")
  add_library(${name} OBJECT "${PROJECT_BINARY_DIR}/generated/empty.cpp")
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PRIVATE fmt::fmt Threads::Threads)
  target_precompile_headers(${name} PRIVATE <cmake/precompiled.h> ${ARGN})
endfunction()

# A file that shares a local name with another of its folder is compiled on its own. The list is made again after each
# edit, and the build is configured again when it changes.
set(apart_list "${PROJECT_BINARY_DIR}/generated/files-apart.txt")
set(find_clashes "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" "-DLIST=${apart_list}" -P "${CMAKE_CURRENT_LIST_DIR}/FindClashes.cmake")
execute_process(COMMAND ${find_clashes} COMMAND_ERROR_IS_FATAL ANY)
file(STRINGS "${apart_list}" files_apart)
add_custom_command(OUTPUT "${apart_list}" COMMAND ${find_clashes} DEPFILE "${apart_list}.d" COMMENT "Looking for local names that clash" VERBATIM)
add_custom_target(gridlens_clashes DEPENDS "${apart_list}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${apart_list}")

# gridlens_build_quickly(TARGET PRECOMPILED_HEADER) compiles the files of a folder as one. A large folder is split by
# initial letter, which keeps an edit cheap and the batches stable as files are added.
function(gridlens_build_quickly target header)
  target_precompile_headers(${target} REUSE_FROM ${header})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP UNITY_BUILD_RELOCATABLE ON)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET source FILENAME name)
    cmake_path(GET folder FILENAME batch)
    file(GLOB neighbours "${folder}/*.cpp")
    list(LENGTH neighbours count)
    if(count GREATER 15 AND name STRGREATER "m")
      string(APPEND batch "_m_to_z")
    endif()
    if(source IN_LIST files_apart)
      set_property(SOURCE "${source}" PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
    set_property(SOURCE "${source}" PROPERTY UNITY_GROUP ${batch})
  endforeach()
endfunction()

# gridlens_hot(FOLDER_OR_GLOB...) marks files with a loop over threads, accesses or pixels. Each is compiled on its own,
# without the precompiled header, fully optimised, and with floating point that gives the same bits on every processor.
function(gridlens_hot)
  set(level $<$<CONFIG:Release>:-O3>)
  if(GRIDLENS_SANITIZE)
    set(level -O1)
  endif()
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
      set_property(SOURCE ${files} APPEND PROPERTY COMPILE_OPTIONS ${level} -ffp-contract=off -fno-math-errno)
    endif()
  endforeach()
endfunction()
