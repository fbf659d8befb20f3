# The two programs, and the zip that holds them.

configure_file(gridlens.rc.in gridlens.rc @ONLY)
add_library(gridlens_start OBJECT main_windows.cpp "${CMAKE_CURRENT_BINARY_DIR}/gridlens.rc")
set_property(SOURCE "${CMAKE_CURRENT_BINARY_DIR}/gridlens.rc" PROPERTY OBJECT_DEPENDS
             "${CMAKE_CURRENT_SOURCE_DIR}/gridlens.ico" "${CMAKE_CURRENT_SOURCE_DIR}/gridlens.manifest")
target_link_libraries(gridlens_start PUBLIC gridlens_cli comdlg32 windowscodecs uuid)

# A program either always gets a console or is not waited for. Terminals prefer .com, so "gridlens" means that one there.
add_executable(gridlens WIN32)
add_executable(gridlens_terminal)
set_target_properties(gridlens_terminal PROPERTIES OUTPUT_NAME gridlens SUFFIX .com ARCHIVE_OUTPUT_NAME gridlens_terminal)
foreach(program gridlens gridlens_terminal)
  target_link_libraries(${program} PRIVATE gridlens_start)
  target_link_options(${program} PRIVATE -municode -Wl,--stack,8388608)
endforeach()

if(GRIDLENS_HAS_CUDA)
  add_library(mock_driver MODULE EXCLUDE_FROM_ALL ../../tests/cli/driver/driver.cpp)
  set_target_properties(mock_driver PROPERTIES PREFIX "" OUTPUT_NAME nvcuda LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/mocks")
  target_include_directories(mock_driver SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
endif()
add_executable(mock_nvcc EXCLUDE_FROM_ALL ../../tests/wine/nvcc.cpp)
set_target_properties(mock_nvcc PROPERTIES OUTPUT_NAME nvcc RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/mocks")
file(GLOB device_tests CONFIGURE_DEPENDS ../../tests/device/*.cpp)
add_executable(device_tests EXCLUDE_FROM_ALL ${device_tests} ../../tests/support/main.cpp)
target_link_libraries(device_tests PRIVATE gridlens_sources GTest::gtest)
target_compile_options(device_tests PRIVATE -O0)
set_target_properties(device_tests PROPERTIES UNITY_BUILD ON RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/mocks")

install(TARGETS gridlens gridlens_terminal libexif RUNTIME DESTINATION .)
install(FILES ../../README.md ../../README.zh.md ../../CHANGELOG.md DESTINATION .)
install(DIRECTORY ../../docs DESTINATION .)
install(FILES ../../third_party/NOTICES.md DESTINATION third_party)
include(Licences.cmake)

set(CPACK_SYSTEM_NAME windows-x86_64)
set(CPACK_GENERATOR ZIP)
include(CPack)
