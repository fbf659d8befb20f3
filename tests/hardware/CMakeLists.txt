gridlens_tests(hardware gridlens_engine gridlens_figure gridlens_course)
if(GRIDLENS_HAS_CUDA)
  target_include_directories(hardware_tests SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
endif()
