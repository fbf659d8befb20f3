gridlens_tests(ptx gridlens_engine)
