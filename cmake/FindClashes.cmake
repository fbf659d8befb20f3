# cmake -DROOT=... -DLIST=... -P FindClashes.cmake lists each source that declares a name in its unnamed namespace which
# an earlier one of its folder declares too. It relies on clang-format, which starts such a declaration in column 0.

file(GLOB_RECURSE sources "${ROOT}/app/*.cpp" "${ROOT}/tests/*.cpp")
# The runtime is in no batch. Its files are also assets, and ninja would insist on one that has been renamed.
list(FILTER sources EXCLUDE REGEX "/app/runtime/")
set(apart "")
foreach(source IN LISTS sources)
  file(READ "${source}" code)
  string(FIND "${code}" "\nnamespace {\n" start)
  string(FIND "${code}" "\n}  // namespace\n" end)
  if(start LESS 0 OR end LESS start)
    continue()
  endif()
  math(EXPR length "${end} - ${start}")
  string(SUBSTRING "${code}" ${start} ${length} code)
  string(REGEX REPLACE "[][;]" "=" code "${code}")
  # The name is the last word before the parameters, the value, the body or the base.
  string(REGEX REPLACE "<[^<>\n]*(<[^<>\n]*>[^<>\n]*)*>|::| final" "" code "${code}")
  string(REGEX MATCHALL "\n[A-Za-z][A-Za-z0-9_ *&]*[ *&][A-Za-z0-9_]+ ?[({=:]" declarations "${code}")
  list(FILTER declarations EXCLUDE REGEX "^\nusing (namespace |[A-Za-z0-9_]+=)")
  list(TRANSFORM declarations REPLACE "^.*[ *&]([A-Za-z0-9_]+) ?.$" "\\1" OUTPUT_VARIABLE names)
  list(REMOVE_ITEM names main)  # of the programs that tests quote
  cmake_path(GET source PARENT_PATH folder)
  if(NOT folder STREQUAL last_folder)
    string(MD5 taken "${folder}")
    set(last_folder "${folder}")
  endif()
  set(others ${names})
  list(REMOVE_ITEM others "" ${${taken}})
  if("${others}" STREQUAL "${names}")
    list(APPEND ${taken} ${names})
  else()
    string(APPEND apart "${source}\n")
  endif()
endforeach()
file(CONFIGURE OUTPUT "${LIST}" CONTENT "${apart}" @ONLY)

# Unlike DEPENDS, a depfile may name a source that has since been deleted.
list(TRANSFORM sources REPLACE "[ #]" "\\\\\\0")
list(JOIN sources " " sources)
string(REGEX REPLACE "[ #]" "\\\\\\0" target "${LIST}")
file(WRITE "${LIST}.d" "${target}: ${sources}\n")
