#!/usr/bin/env bash
# Installs what is missing, builds the library without optimisation and runs examples/tones.cpp.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/packages.sh

install_missing "${library_packages[@]}"
cmake -S . -B build-quickstart -G Ninja -DBUILD_TESTING=OFF -DFFTSMITH_BUILD_TOOLS=OFF \
  -DFFTSMITH_QUICK_BUILD=ON -DCMAKE_BUILD_TYPE=None
cmake --build build-quickstart --target tones --parallel "$(nproc)"
echo
build-quickstart/examples/tones build-quickstart/kernels
