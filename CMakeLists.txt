cmake_minimum_required(VERSION 3.25)
project(gridlens VERSION 0.1.0 DESCRIPTION "See how a CUDA launch maps threads to data" LANGUAGES CXX)

option(GRIDLENS_CUDA "Build the CUDA engine if there is a CUDA compiler" ON)
option(GRIDLENS_WINDOW "Build the window; without it only the command line remains" ON)
option(GRIDLENS_TESTS "Build the tests" ON)
option(GRIDLENS_WERROR "Treat warnings as errors" OFF)
set(GRIDLENS_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(cmake/Compilers.cmake)
include(third_party/Libraries.cmake)
include(cmake/Assets.cmake)
add_subdirectory(app)
include(cmake/Install.cmake)

if(GRIDLENS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
