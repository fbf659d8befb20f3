include(../../third_party/Licences.cmake)
add_source_licences(cairo/COPYING-MPL-1.1 glfw3/LICENSE.md libuv1/LICENSE libuv1/LICENSE-extra libwebp/COPYING
                    uchardet/COPYING)
add_conda_licences("${CMAKE_PREFIX_PATH}" * cli11)
add_conda_licences("${GRIDLENS_MINGW}" COPYING mingw-w64-ucrt-x86_64-crt-git)
add_licence("libstdc++ and libgcc" "${GRIDLENS_MINGW}/share/licenses/gcc/RUNTIME.LIBRARY.EXCEPTION")
install(FILES "${licences}.new" DESTINATION third_party RENAME licences.txt)
