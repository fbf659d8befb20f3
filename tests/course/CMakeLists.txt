gridlens_tests(course gridlens_course gridlens_sources)
add_dependencies(course_tests gridlens)
target_compile_definitions(course_tests PRIVATE GRIDLENS_BINARY="$<TARGET_FILE:gridlens>")
