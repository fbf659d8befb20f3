string(REPLACE "," " " sanitizers "${GRIDLENS_SANITIZE}")  # a comma would split the expression below
gridlens_tests(kernel gridlens_cli)
add_dependencies(kernel_tests gridlens)
target_compile_definitions(kernel_tests PRIVATE GRIDLENS_BINARY="$<TARGET_FILE:gridlens>"
                                                GRIDLENS_SANITIZED=$<BOOL:${sanitizers}>)
