name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: tools/test.sh -DFFTSMITH_WERROR=ON
        shell: bash -el {0}

  others:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, windows-2025]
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
      # On Windows, conda's prefix for C libraries is the second.
      - run: >
          cmake -S . -B build -DFFTSMITH_QUICK_BUILD=ON -DCMAKE_FIND_FRAMEWORK=LAST
          "-DCMAKE_PREFIX_PATH=$CONDA_PREFIX;$CONDA_PREFIX/Library"
      - run: cmake --build build --config Release --parallel 3
      - run: ctest --test-dir build --build-config Release --output-on-failure --no-tests=error
