gridlens_tests(program gridlens_program)
add_dependencies(program_tests gridlens)
target_compile_definitions(program_tests PRIVATE GRIDLENS_BINARY="$<TARGET_FILE:gridlens>")
