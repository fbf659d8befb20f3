gridlens_tests(cost gridlens_sources gridlens_io)
add_dependencies(cost_tests gridlens)
target_compile_definitions(cost_tests PRIVATE GRIDLENS_BINARY="$<TARGET_FILE:gridlens>")
