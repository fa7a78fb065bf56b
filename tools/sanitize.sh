#!/usr/bin/env bash
# Runs the host code under sanitizers, in a build of its own: tools/sanitize.sh [address|thread]
# `address` includes UBSan and LeakSanitizer. It needs what tools/test.sh installs.
set -euo pipefail
cd "$(dirname "$0")/.."

sanitizer=${1:-address}
case $sanitizer in
  address) flags="-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS" ;;
  thread) flags="-fsanitize=thread" ;;
  *) echo "usage: $0 [address|thread]" >&2 && exit 2 ;;
esac
folder=build/$sanitizer
cmake -S . -B "$folder" -G Ninja -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS="$flags" \
  -DFFTSMITH_QUICK_BUILD=ON -DFFTSMITH_BENCH_PEERS= -DFFTSMITH_BUILD_MPI=OFF
build() { cmake --build "$folder" --parallel "$(nproc)" --target "$@"; }

# These use a mock driver or none, so that every report is about this project.
if [[ $sanitizer == thread ]]; then
  build driver_test
  exec "$folder/tests/driver/driver_test" "[threads]"
fi
build driver_test tools_test
"$folder/tests/driver/driver_test" "~[long]"
"$folder/tests/tools/tools_test"
