gridlens_tests(ptx gridlens_engine hwy::hwy)
