include(GoogleTest)
find_package(CUDAToolkit QUIET)  # nvcc and its headers serve the tests in builds without the CUDA engine too

if(NOT MSVC)
  add_compile_options(-O0)  # optimising test code takes longer than running it
endif()
gridlens_precompiled_header(gridlens_test_pch <gtest/gtest.h> <random> <nlohmann/json.hpp>)
target_link_libraries(gridlens_test_pch PRIVATE GTest::gtest nlohmann_json::nlohmann_json)

# gridlens_tests(NAME LIBRARIES...) makes the program NAME_tests from the calling folder and registers its tests. All
# builds share a cache, so nvcc compiles each case once.
function(gridlens_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE gridlens_test_support ${ARGN} rapidcheck)
  gridlens_build_quickly(${name}_tests gridlens_test_pch)
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES LABELS ${name} ENVIRONMENT "RC_PARAMS=seed=1" ENVIRONMENT_MODIFICATION "XDG_CACHE_HOME=set:${PROJECT_SOURCE_DIR}/.env.test-cache" TIMEOUT 1500)
endfunction()

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(gridlens_test_support STATIC ${support})
target_link_libraries(gridlens_test_support PUBLIC gridlens_base GTest::gtest)
gridlens_build_quickly(gridlens_test_support gridlens_test_pch)
target_compile_definitions(gridlens_test_support PRIVATE GRIDLENS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
if(GRIDLENS_SANITIZE STREQUAL "thread")
  # These start no threads but those of the engines and the analysis, which other suites work harder.
  list(FILTER suites EXCLUDE REGEX "/(cost|course|fuzz|hardware|images|io|program)/CMakeLists.txt$")
endif()
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
