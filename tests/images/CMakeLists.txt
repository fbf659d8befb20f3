gridlens_tests(images gridlens_io)
