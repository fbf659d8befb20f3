gridlens_tests(hardware gridlens_sources gridlens_figure gridlens_course)
if(CUDAToolkit_FOUND)
  target_include_directories(hardware_tests SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
endif()
