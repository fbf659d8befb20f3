gridlens_tests(cli gridlens_engine gridlens_io)
add_dependencies(cli_tests gridlens)
target_compile_definitions(cli_tests PRIVATE GRIDLENS_BINARY="$<TARGET_FILE:gridlens>")
