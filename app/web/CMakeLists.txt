# The site, and the same code under Node for the tests.

target_link_options(gridlens_embed PRIVATE -sNODERAWFS)  # the build runs it under Node

set(library "${CMAKE_CURRENT_SOURCE_DIR}/library.js")
function(gridlens_wasm name)
  add_executable(${name} ${ARGN})
  target_link_options(${name} PRIVATE "--js-library=${library}")
  set_target_properties(${name} PROPERTIES LINK_DEPENDS "${library}")
endfunction()

# gridlens_bundle(OUTPUT ENTRY ESBUILD_OPTIONS...) makes one script of a file and all that it imports.
set(modules "${CMAKE_CURRENT_SOURCE_DIR}/node_modules")
file(GLOB typescript CONFIGURE_DEPENDS */*.ts editor/*.css site/*.js)
function(gridlens_bundle output entry)
  add_custom_command(OUTPUT "${output}" DEPENDS ${typescript} package.json VERBATIM
                     COMMAND "${modules}/.bin/esbuild" "${CMAKE_CURRENT_SOURCE_DIR}/${entry}" "--outfile=${output}" --bundle
                             --target=es2022 --log-level=warning ${ARGN})
endfunction()

# What a program needs if it is given a Toolchain (toolchain/toolchain.ts), and further methods to export.
function(gridlens_takes_toolchain name)
  string(JOIN , methods FS HEAPU8 ENV UTF8ToString stringToNewUTF8 ${ARGN})
  target_link_options(${name} PRIVATE -sFORCE_FILESYSTEM -sEXPORTED_RUNTIME_METHODS=${methods})
endfunction()

# The stand-in comes first, so that the linker leaves the compiler out.
gridlens_wasm(web_page main_web.cpp worker_compiler_web.cpp)
target_link_libraries(web_page PRIVATE gridlens_ui)
target_link_options(web_page PRIVATE --no-entry -sEXPORT_ES6 -sENVIRONMENT=web -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2
                    -sEXPORTED_FUNCTIONS=_malloc,_free -sEXPORTED_RUNTIME_METHODS=FS,HEAPU8,UTF8ToString,stringToNewUTF8
                    -Wl,--compress-relocations)

gridlens_wasm(web_runner runner_web.cpp)
target_link_libraries(web_runner PRIVATE gridlens_program)
gridlens_takes_toolchain(web_runner)
target_link_options(web_runner PRIVATE --no-entry -sEXPORT_ES6 -sENVIRONMENT=worker -sEXPORTED_FUNCTIONS=_malloc,_free
                    -Wl,--compress-relocations)

set(site "${PROJECT_BINARY_DIR}/site")
file(MAKE_DIRECTORY "${site}")
# site_file(NAME FROM) copies a file into the site, and gzips it if the name ends in .bin.
function(site_file name from)
  set(command "${CMAKE_COMMAND}" -E copy "${from}" "${site}/${name}")
  if(name MATCHES "\\.bin$")
    set(level 9)
    if(name STREQUAL "window.bin")
      set(level 12)  # slow, but every visit waits for this file
    endif()
    set(command libdeflate-gzip -${level} -c "${from}" > "${site}/${name}")
  endif()
  add_custom_command(OUTPUT "${site}/${name}" COMMAND ${command} DEPENDS "${from}" ${ARGN} VERBATIM)
  set(site_files ${site_files} "${site}/${name}" PARENT_SCOPE)
endfunction()

foreach(page index.html page.css loader.js offline.js)
  site_file(${page} "${CMAKE_CURRENT_SOURCE_DIR}/site/${page}")
endforeach()

# site_program(NAME TARGET) gives the site NAME.bin and, minified, NAME.js.
macro(site_program name target)
  set(built "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${target}")
  add_custom_command(TARGET ${target} POST_BUILD BYPRODUCTS "${built}.wasm" COMMAND "${CMAKE_COMMAND}" -E true)
  add_custom_command(OUTPUT "${built}.min.js" DEPENDS ${target} "${built}.wasm" VERBATIM
                     COMMAND "${modules}/.bin/esbuild" "${built}.js" "--outfile=${built}.min.js" --minify --target=es2022
                             --log-level=error)
  site_file(${name}.js "${built}.min.js")
  site_file(${name}.bin "${built}.wasm" ${target})
endmacro()
site_program(window web_page)
site_program(runner web_runner)

# The first frame needs only the first of these.
foreach(entry site/page.js editor/editor.ts worker/worker.ts)
  cmake_path(GET entry STEM name)
  gridlens_bundle("${site}/${name}.js" ${entry} --format=esm --minify --loader:.css=text)
  list(APPEND site_files "${site}/${name}.js")
endforeach()
site_file(chinese.bin "${PROJECT_BINARY_DIR}/generated/chinese.ttf" gridlens_assets)
site_file(gridlens.svg "${PROJECT_SOURCE_DIR}/assets/gridlens.svg")

# Clang, with its headers and libraries and ours.
set(clang "${modules}/@yowasp/clang/gen/llvm.core.wasm")
set(sysroot "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/sysroot.tar")
file(GLOB_RECURSE packed CONFIGURE_DEPENDS toolchain/include/* ../runtime/*)
add_custom_command(OUTPUT "${sysroot}" DEPENDS toolchain/pack.ts package.json ${packed} VERBATIM
                   COMMAND node --no-warnings "${CMAKE_CURRENT_SOURCE_DIR}/toolchain/pack.ts" "${PROJECT_SOURCE_DIR}" "${sysroot}")
site_file(clang.bin "${clang}")
site_file(sysroot.bin "${sysroot}")

include(Licences.cmake)
site_file(licences.txt "${licences}")

# The page asks for this first, and for all the rest under an address that holds it. Files of an earlier build go.
list(TRANSFORM site_files REPLACE "^.*/" "" OUTPUT_VARIABLE site_names)
add_custom_command(OUTPUT "${site}/version.txt" DEPENDS ${site_files} VERBATIM WORKING_DIRECTORY "${site}"
                   COMMAND cat ${site_names} | sha256sum | head --bytes=16 > version.txt)
file(GLOB stale RELATIVE "${site}" "${site}/*")
list(REMOVE_ITEM stale ${site_names} version.txt)
foreach(name IN LISTS stale)
  if(name MATCHES "\\.(js|bin)$")
    file(REMOVE "${site}/${name}")
  endif()
endforeach()
add_custom_target(site DEPENDS "${site}/version.txt")

# The stand-in comes first, so that the linker leaves the window out.
gridlens_wasm(web_command_line ../main.cpp ../ui/no_window.cpp)
target_link_libraries(web_command_line PRIVATE gridlens_cli)
target_link_options(web_command_line PRIVATE -sMODULARIZE -sEXPORTED_RUNTIME_METHODS=callMain -sINVOKE_RUN=0)

# The same with the machine's files and the page's compiler: ./run web run.
gridlens_wasm(web_files ../main.cpp ../ui/no_window.cpp)
target_link_libraries(web_files PRIVATE gridlens_cli)
gridlens_takes_toolchain(web_files callMain)
target_link_options(web_files PRIVATE -sMODULARIZE -sINVOKE_RUN=0 -sNODERAWFS)
set(bin "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
gridlens_bundle("${bin}/gridlens.mjs" toolchain/under_node.ts --platform=node --format=esm)
add_custom_command(OUTPUT "${bin}/clang.wasm" DEPENDS "${clang}" COMMAND "${CMAKE_COMMAND}" -E copy "${clang}" "${bin}/clang.wasm" VERBATIM)
add_custom_target(web_run DEPENDS web_files "${bin}/gridlens.mjs" "${bin}/clang.wasm" "${sysroot}")

file(GLOB portable_tests CONFIGURE_DEPENDS ../../tests/ptx/*.cpp ../../tests/device/*.cpp)
gridlens_wasm(web_tests ${portable_tests} ../../tests/support/main.cpp)
target_link_libraries(web_tests PRIVATE gridlens_sources GTest::gtest RapidCheck::RapidCheck)
target_compile_options(web_tests PRIVATE -O0)
target_link_options(web_tests PRIVATE "--pre-js=${PROJECT_SOURCE_DIR}/tests/web/seed.js")
set_target_properties(web_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

enable_testing()
# wasm has no rounding modes of its own to compare with.
add_test(NAME instructions COMMAND web_tests --gtest_brief=1 --gtest_filter=-Rounding.AgreesWithTheProcessor)
foreach(suite launches programs kernels host page editor)
  add_test(NAME ${suite} COMMAND node --test-reporter=spec "${PROJECT_SOURCE_DIR}/tests/web/${suite}_test.js")
  set_tests_properties(${suite} PROPERTIES ENVIRONMENT "GRIDLENS_WEB_BUILD=${PROJECT_BINARY_DIR}" TIMEOUT 1500)
endforeach()
foreach(suite page editor)
  add_test(NAME ${suite}_in_firefox COMMAND xvfb-run --auto-servernum "--server-args=-screen 0 1600x1000x24"
                                            node --test-reporter=spec "${PROJECT_SOURCE_DIR}/tests/web/${suite}_test.js")
  set_tests_properties(${suite}_in_firefox PROPERTIES TIMEOUT 1500 RESOURCE_LOCK display
                       ENVIRONMENT "GRIDLENS_WEB_BUILD=${PROJECT_BINARY_DIR};GRIDLENS_BROWSER=firefox")
endforeach()
