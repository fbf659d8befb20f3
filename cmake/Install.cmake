# `cmake --install` and the CPack archive. The folders are fixed, so that an archive is the same from any distribution.

set(documents share/doc/gridlens)
set(private_libraries lib/gridlens)

# Libraries that are not bundled below stay where the linker found them.
set_target_properties(gridlens PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS gridlens DESTINATION bin)
install(FILES assets/gridlens.desktop DESTINATION share/applications)
install(FILES assets/gridlens.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES third_party/NOTICES.md DESTINATION ${documents})
install(DIRECTORY docs/ DESTINATION ${documents})

# A system's libraries outlive the checkout; those of a conda environment have to come along.
cmake_path(SET environment NORMALIZE "${fmt_DIR}/../../..")
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND IS_DIRECTORY "${environment}/conda-meta")
  find_program(GRIDLENS_PATCHELF patchelf HINTS "${environment}/bin")
  set(embedded_fonts ${GRIDLENS_FONT_text} ${GRIDLENS_FONT_bold} ${GRIDLENS_FONT_code} ${GRIDLENS_FONT_code-bold}
                     ${GRIDLENS_FONT_chinese})
  install(CODE "
    cmake_policy(VERSION 3.25)
    set(CMAKE_OBJDUMP [[${CMAKE_OBJDUMP}]])
    set(patchelf [[${GRIDLENS_PATCHELF}]])
    file(REAL_PATH [[${environment}]] environment)
    set(built [[$<TARGET_FILE:gridlens>]])
    set(embedded_fonts [[${embedded_fonts}]])
    set(architecture [[${CMAKE_SYSTEM_PROCESSOR}]])
    set(documents ${documents})
    set(private_libraries ${private_libraries})")
  install(SCRIPT cmake/BundleLibraries.cmake SCRIPT cmake/BundleLicences.cmake)
endif()

string(TOLOWER "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" CPACK_SYSTEM_NAME)
set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
include(CPack)
