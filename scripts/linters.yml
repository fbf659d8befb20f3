# What scripts/lint needs. Each release of LLVM formats and warns a little differently.
name: gridlens-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools =22
  - clang-22  # its headers let clang-tidy read CUDA
  - nodejs >=20  # for ESLint
  - shellcheck =0.11
