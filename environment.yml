# Everything that ./run needs. It lowers cuda-version and gxx where the NVIDIA driver is older.
name: gridlens
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - gxx <15
  - cmake >=3.25
  - ninja
  - pkg-config
  - patchelf
  - cuda-version =12.9
  - cuda-nvcc
  - cuda-cudart-dev
  - cuda-cudart-static
  - imgui >=1.92
  - implot
  - libvulkan-headers
  - glfw
  - libgl-devel
  - cairo
  - fontconfig
  - freetype
  - expat
  - zlib
  - cli11
  - tomlplusplus
  - nlohmann_json
  - fmt
  - libpng
  - libjpeg-turbo
  - libexif
  - font-inter
  - font-ttf-source-code-pro
  - font-ttf-noto-cjk
  - harfbuzz
  - gtest
  - rapidcheck
