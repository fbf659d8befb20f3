gridlens_tests(base)
