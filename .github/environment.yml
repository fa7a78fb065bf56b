# What the workflows build with on macOS and Windows.
name: fftsmith
channels: [conda-forge]
dependencies:
  - catch2
  - clhpp
  - cli11
  - cmake
  - fmt
  - khronos-opencl-icd-loader
  - libpng
  - libsndfile
  - libzip
  - nlohmann_json
  - opencl-headers
  - pip
  - pocl
  - python=3.12
