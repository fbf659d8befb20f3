# Sets `licences` to one file with the licence of all that goes into the site.

set(licences "${PROJECT_BINARY_DIR}/generated/licences.txt")
file(WRITE "${licences}.new" "gridlens in the browser holds the work below. The libraries are compiled unchanged from the upstream\n"
     "archives in Debian's source packages of these names. To link gridlens with other versions, replace their\n"
     "folders in .env.sources and run ./run web in gridlens's source.\n\n"
     "This software is based in part on the work of the Independent JPEG Group, and on the work of the FreeType Team.\n")

function(add_licence name)
  file(GLOB files ${ARGN})
  if(NOT files)
    message(WARNING "The licence of ${name} was not found. Before you publish the site, delete .env.web and build again.")
  endif()
  foreach(file IN LISTS files)
    file(READ "${file}" text)
    file(APPEND "${licences}.new" "\n\n======== ${name} ========\n\n" "${text}")
  endforeach()
endfunction()

foreach(file imgui/LICENSE.txt highway/LICENSE-BSD3 zlib/LICENSE libpng1.6/LICENSE libjpeg-turbo/README.ijg
             libexif/COPYING freetype/docs/FTL.TXT pixman/COPYING cairo/COPYING-LGPL-2.1)
  string(REGEX MATCH "^[^/]+" package "${file}")
  add_licence(${package} "${GRIDLENS_SOURCES}/${file}")
endforeach()
add_licence(emscripten "${EMSCRIPTEN_ROOT_PATH}/LICENSE" "${EMSCRIPTEN_ROOT_PATH}/system/lib/libc/musl/COPYRIGHT"
            "${EMSCRIPTEN_ROOT_PATH}/system/lib/libcxx/LICENSE.TXT")
foreach(package fmt nlohmann_json tomlplusplus fast_float font-inter font-ttf-source-code-pro font-ttf-noto-cjk)
  file(GLOB record "${CMAKE_PREFIX_PATH}/conda-meta/${package}-[0-9]*.json")
  file(READ "${record}" record)
  string(JSON unpacked ERROR_VARIABLE ignored GET "${record}" extracted_package_dir)
  add_licence(${package} "${unpacked}/info/licenses/*")
endforeach()
file(COPY_FILE "${licences}.new" "${licences}" ONLY_IF_DIFFERENT)
