# Builds shaders, translations, lessons, fonts and the runtime's sources into the binary, so that it runs from any folder.

if(NOT TARGET gridlens_embed)  # a cross-build may bring one that runs here
  add_executable(gridlens_embed cmake/embed.cpp)
  set_target_properties(gridlens_embed PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tools")
endif()

# gridlens_embed(FUNCTION [NAME FILE]...) adds a generated source to GRIDLENS_ASSET_SOURCES.
function(gridlens_embed function)
  set(source "${PROJECT_BINARY_DIR}/generated/${function}.cpp")
  set(files ${ARGN})
  list(FILTER files INCLUDE REGEX "^(/|[A-Za-z]:)")
  add_custom_command(OUTPUT "${source}" COMMAND gridlens_embed "${source}" ${function} ${ARGN}
                     DEPENDS gridlens_embed ${files} COMMENT "Embedding assets for ${function}" VERBATIM)
  set(GRIDLENS_ASSET_SOURCES ${GRIDLENS_ASSET_SOURCES} "${source}" PARENT_SCOPE)
endfunction()
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/generated")

file(GLOB_RECURSE text_files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" assets/* app/runtime/* shaders/*)
list(FILTER text_files EXCLUDE REGEX "^app/runtime/wasm/")
if(EMSCRIPTEN)  # only nvcc has a use for these
  list(FILTER text_files EXCLUDE REGEX "^app/runtime/")
endif()
foreach(file IN LISTS text_files)
  string(REGEX REPLACE "^(assets|app)/" "" name "${file}")
  list(APPEND texts "${name}" "${PROJECT_SOURCE_DIR}/${file}")
endforeach()
gridlens_embed(embeddedTexts ${texts})

# Each role takes the first of its fonts that is installed. Set GRIDLENS_FONT_<role> to choose another file.
set(font_folders fonts share/fonts share/fonts/TTF share/fonts/truetype/dejavu share/fonts/opentype/inter)
find_program(GRIDLENS_HB_SUBSET hb-subset)
macro(gridlens_font role)
  find_file(GRIDLENS_FONT_${role} NAMES ${ARGN} PATHS ${CMAKE_PREFIX_PATH} /usr PATH_SUFFIXES ${font_folders} REQUIRED)
  set(font "${GRIDLENS_FONT_${role}}")
  # Nothing here shapes text, so the page does without a third of Inter: its ligatures and alternate glyphs.
  if(EMSCRIPTEN AND GRIDLENS_HB_SUBSET AND font MATCHES "/Inter-[^/]*$")
    set(font "${PROJECT_BINARY_DIR}/generated/${role}.ttf")
    add_custom_command(OUTPUT "${font}" DEPENDS "${GRIDLENS_FONT_${role}}" VERBATIM
                       COMMAND "${GRIDLENS_HB_SUBSET}" "--font-file=${GRIDLENS_FONT_${role}}" "--output-file=${font}"
                               --unicodes=* --name-IDs=* --notdef-outline --layout-features=)
  endif()
  list(APPEND fonts fonts/${role} "${font}")
endmacro()
gridlens_font(text Inter-Regular.ttf Inter-Regular.otf DejaVuSans.ttf)
gridlens_font(bold Inter-SemiBold.ttf Inter-SemiBold.otf DejaVuSans-Bold.ttf)
gridlens_font(code SourceCodePro-Medium.ttf DejaVuSansMono.ttf)
gridlens_font(code-bold SourceCodePro-Bold.ttf DejaVuSansMono-Bold.ttf)

# Noto's variable font is 36 MB and hairline-thin unless told otherwise; one weight of its Chinese characters is 7 MB.
find_file(GRIDLENS_FONT_chinese NotoSansCJKsc-VF.ttf PATHS ${CMAKE_PREFIX_PATH} /usr PATH_SUFFIXES ${font_folders})
if(GRIDLENS_FONT_chinese AND GRIDLENS_HB_SUBSET)
  set(subset "${PROJECT_BINARY_DIR}/generated/chinese.ttf")
  add_custom_command(OUTPUT "${subset}" DEPENDS "${GRIDLENS_FONT_chinese}" VERBATIM
                     COMMAND "${GRIDLENS_HB_SUBSET}" "--font-file=${GRIDLENS_FONT_chinese}" "--output-file=${subset}"
                             --variations=wght=440 --unicodes=3000-303F,4E00-9FA5,FF00-FFEF --no-hinting
                             --layout-features=)
  if(EMSCRIPTEN)  # the page fetches it when it is needed, and carries only the name of the language
    set(subset "${PROJECT_BINARY_DIR}/generated/chinese-name.ttf")
    add_custom_command(OUTPUT "${subset}" DEPENDS "${PROJECT_BINARY_DIR}/generated/chinese.ttf" VERBATIM
                       COMMAND "${GRIDLENS_HB_SUBSET}" "--font-file=${PROJECT_BINARY_DIR}/generated/chinese.ttf"
                               "--output-file=${subset}" --text=简体中文)
  endif()
  list(APPEND fonts fonts/chinese "${subset}")
else()
  message(STATUS "No Noto Sans CJK or no hb-subset: Chinese will need a font on the user's system")
endif()
gridlens_embed(embeddedFonts ${fonts})

add_library(gridlens_assets STATIC ${GRIDLENS_ASSET_SOURCES})
target_include_directories(gridlens_assets PRIVATE "${PROJECT_SOURCE_DIR}")
