gridlens_tests(ptx gridlens_sources hwy::hwy)
