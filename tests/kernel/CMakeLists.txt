gridlens_tests(kernel gridlens_cli)
add_dependencies(kernel_tests gridlens)
target_compile_definitions(kernel_tests PRIVATE GRIDLENS_BINARY="$<TARGET_FILE:gridlens>")
