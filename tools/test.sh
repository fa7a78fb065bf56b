#!/usr/bin/env bash
# Installs what is missing, builds everything in build/ and runs the tests.
# Arguments go to CMake: tools/test.sh -DFFTSMITH_WERROR=ON
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/packages.sh

install_missing "${library_packages[@]}" "${tool_packages[@]}" "${test_packages[@]}"
install_missing "${optional_test_packages[@]}" ||
  echo "Going on without the tests that need: ${optional_test_packages[*]}"
make_venv tests/python/requirements.txt
make_torch_env || echo "Going on without the tests of torch, which need micromamba"
# Unlike -G, the variable leaves an existing build folder with the generator that it has.
CMAKE_GENERATOR=Ninja cmake -S . -B build -DBUILD_TESTING=ON -DFFTSMITH_QUICK_BUILD=ON \
  "${python_options[@]}" "$@"
cmake --build build --parallel "$(nproc)"
ctest --test-dir build --parallel "$(nproc)" --output-on-failure --no-tests=error
