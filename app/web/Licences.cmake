# Sets `licences` to one file with the licence of all that goes into the site.

include(../../third_party/Licences.cmake)
add_licence(emscripten "${EMSCRIPTEN_ROOT_PATH}/LICENSE" "${EMSCRIPTEN_ROOT_PATH}/system/lib/libc/musl/COPYRIGHT"
            "${EMSCRIPTEN_ROOT_PATH}/system/lib/libcxx/LICENSE.TXT")
foreach(package @codemirror/state @codemirror/view @codemirror/commands @codemirror/language @codemirror/lang-cpp
                @codemirror/lint @codemirror/search @lezer/common @lezer/cpp @lezer/highlight @lezer/lr
                @marijn/find-cluster-break crelt style-mod w3c-keyname nanotar)
  add_licence(${package} "${modules}/${package}/LICENSE")
endforeach()
add_licence(@bjorn3/browser_wasi_shim "${modules}/@bjorn3/browser_wasi_shim/LICENSE-MIT")
# The package of clang has no licence file. LLVM and its libraries share that of libc++, and wasi-libc is made of musl.
add_licence("Clang, LLD and LLVM's libraries, as built by YoWASP" "${EMSCRIPTEN_ROOT_PATH}/system/lib/libcxx/LICENSE.TXT")
add_licence("wasi-libc (Apache 2.0 with LLVM exceptions, as above), with musl" "${EMSCRIPTEN_ROOT_PATH}/system/lib/libc/musl/COPYRIGHT")
file(COPY_FILE "${licences}.new" "${licences}" ONLY_IF_DIFFERENT)
