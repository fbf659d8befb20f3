# Sets `licences` to one file with the licence of all that goes into the site.

include(../../third_party/Licences.cmake)
add_licence(emscripten "${EMSCRIPTEN_ROOT_PATH}/LICENSE" "${EMSCRIPTEN_ROOT_PATH}/system/lib/libc/musl/COPYRIGHT"
            "${EMSCRIPTEN_ROOT_PATH}/system/lib/libcxx/LICENSE.TXT")
file(COPY_FILE "${licences}.new" "${licences}" ONLY_IF_DIFFERENT)
