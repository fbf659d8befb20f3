# The tools for ./run windows, beside those of ../../environment.yml.
name: gridlens-windows
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx_impl_win-64 =15
  - jq
