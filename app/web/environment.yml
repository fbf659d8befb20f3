# Everything that ./run web needs from conda-forge. The libraries that must be compiled come from Debian's sources.
name: gridlens-web
channels:
  - conda-forge
  - nodefaults
dependencies:
  - emscripten =4.0.9
  - cmake >=3.25
  - ninja >=1.12
  - libdeflate
  - playwright
  - libgl-devel
  - cli11
  - tomlplusplus
  - nlohmann_json
  - fmt
  - fast_float
  - utfcpp
  - font-inter
  - font-ttf-source-code-pro
  - font-ttf-noto-cjk
  - harfbuzz
