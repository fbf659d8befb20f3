# Runs at install time: copies the environment's libraries beside the program and lists them in `bundled`.

if(POLICY CMP0207)
  cmake_policy(SET CMP0207 NEW)
endif()
if(NOT patchelf)
  message(FATAL_ERROR "Installing from a conda environment needs patchelf. Add it and configure again.")
endif()

# The graphics driver is built against the host's copies of these, and ours look for their data in the environment.
# They are still carried, last on the search path, so that the command line starts on a server that has none.
set(host_first "^lib(GL|EGL|OpenGL|X|xcb|vulkan)")

file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${built}" RESOLVED_DEPENDENCIES_VAR needed
     CONFLICTING_DEPENDENCIES_PREFIX ambiguous)
# ImGui links SDL2, which is now a shim that opens SDL3 by name as it loads.
if(needed MATCHES "/libSDL2" AND EXISTS "${environment}/lib/libSDL3.so.0")
  file(GET_RUNTIME_DEPENDENCIES LIBRARIES "${environment}/lib/libSDL3.so.0" RESOLVED_DEPENDENCIES_VAR needed_by_sdl)
  list(APPEND needed "${environment}/lib/libSDL3.so.0" ${needed_by_sdl})
endif()

set(bundled "")
# An earlier version's libraries would hide the host's.
file(REMOVE_RECURSE "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/${private_libraries}")
foreach(library IN LISTS needed ambiguous_FILENAMES)
  cmake_path(GET library FILENAME name)
  set(library "${environment}/lib/${name}")
  if(NOT EXISTS "${library}" OR library IN_LIST bundled)
    continue()
  endif()
  list(APPEND bundled "${library}")
  set(folder "${CMAKE_INSTALL_PREFIX}/${private_libraries}")
  if(name MATCHES "${host_first}")
    string(APPEND folder /fallback)
  endif()
  file(REAL_PATH "${library}" library)
  file(INSTALL "${library}" DESTINATION "${folder}" RENAME "${name}")
endforeach()

# CMake would leave in the path that conda's linker adds. RPATH, unlike RUNPATH, also serves the libraries' own needs.
set(own "$ORIGIN/../${private_libraries}")
execute_process(COMMAND "${patchelf}" --force-rpath --set-rpath
                        "${own}:/usr/lib/${architecture}-linux-gnu:/usr/lib64:/usr/lib:${own}/fallback"
                        "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/bin/gridlens" COMMAND_ERROR_IS_FATAL ANY)
