name: Wheels

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: tools/check_wheel.sh
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-linux
          path: build/wheels

  others:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: macos-15
            repairer: delocate
            repair: delocate-wheel
          - os: windows-2025
            repairer: delvewheel
            repair: delvewheel repair --ignore-existing --analyze-existing --analyze-existing-exes
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash -el {0}
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-file: .github/environment.yml
      - run: |
          pip wheel --no-deps --wheel-dir dist . \
            "-Ccmake.define.CMAKE_PREFIX_PATH=$CONDA_PREFIX;$CONDA_PREFIX/Library" \
            -Ccmake.define.CMAKE_FIND_FRAMEWORK=LAST -Ccmake.define.CMAKE_INSTALL_RPATH_USE_LINK_PATH=ON
          pip install ${{ matrix.repairer }}
          ${{ matrix.repair }} --wheel-dir wheels dist/*.whl
          pip install wheels/*.whl
          fftsmith devices
          python -c 'import fftsmith; assert fftsmith.numpy_fft.rfft([1, 2, 3, 4])[0] == 10'
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.os }}
          path: wheels
