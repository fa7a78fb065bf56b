#!/usr/bin/env bash
# Builds for another system and tests there: tools/port.sh windows|aarch64|libc++
# It needs Debian 12 on x86-64, and installs what is missing.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/packages.sh

port=${1:-}
folder=$PWD/build/$port
prefix=$folder/prefix
options=(-DCMAKE_FIND_ROOT_PATH="$prefix" -DCMAKE_PREFIX_PATH="$prefix"
  -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY,PACKAGE}"=ONLY")
flags=""
emulator=()
suffix=""

case $port in
  windows)
    install_missing g++-mingw-w64-x86-64-posix wine wine64
    compiler=x86_64-w64-mingw32-g++-posix
    options+=(-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc-posix
      -DCMAKE_RC_COMPILER=x86_64-w64-mingw32-windres
      -DOpenCL_LIBRARY=/usr/lib/x86_64-linux-gnu/wine/x86_64-windows/opencl.dll)
    flags=-Wa,-mbig-obj
    emulator=(wine)
    suffix=.exe
    WINEPATH="$(dirname "$($compiler -print-libgcc-file-name)");/usr/x86_64-w64-mingw32/lib"
    export WINEPATH WINEPREFIX=$folder/wine WINEDEBUG=-all
    ;;
  aarch64)
    install_missing g++-aarch64-linux-gnu qemu-user
    compiler=aarch64-linux-gnu-g++
    options+=(-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64
      -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc
      -DOpenCL_LIBRARY="$prefix/usr/lib/aarch64-linux-gnu/libOpenCL.so.1")
    emulator=(qemu-aarch64 -L /usr/aarch64-linux-gnu)
    # The loader is only unpacked, so that the system needs no second architecture.
    apt=(apt-get -q -o APT::Architecture=arm64 -o APT::Architectures=arm64
      -o Dir::State::Lists="$folder/lists" -o Dir::Cache="$folder/lists")
    mkdir -p "$folder/lists/partial"
    (cd "$folder" && "${apt[@]}" update && "${apt[@]}" download ocl-icd-libopencl1)
    dpkg-deb --extract "$folder"/ocl-icd-libopencl1_*.deb "$prefix"
    ;;
  libc++)
    install_missing clang-19 libc++-19-dev libc++abi-19-dev
    compiler=clang++-19
    options+=(-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_C_COMPILER=clang-19
      -DOpenCL_LIBRARY=/usr/lib/x86_64-linux-gnu/libOpenCL.so)
    flags=-stdlib=libc++
    ;;
  *) echo "usage: $0 windows|aarch64|libc++" >&2 && exit 2 ;;
esac
install_missing "${library_packages[@]}" libcli11-dev catch2

# The dependencies that are all headers serve any system, once they stand apart from this one's.
mkdir -p "$prefix"/{include,lib/cmake/fmt,share/cmake}
cp -au /usr/include/{CL,CLI,catch2,fmt,nlohmann} "$prefix/include"
cp -au /usr/share/cmake/{CLI11,nlohmann_json} "$prefix/share/cmake"
cp -au /usr/lib/cmake/Catch2 "$prefix/lib/cmake"
# Catch2 insists on this library, which the tests do not link.
cp -au /usr/lib/libCatch2WithMain.a "$prefix/lib"
cp -au tools/port/fmt-config.cmake "$prefix/lib/cmake/fmt"

cmake -S . -B "$folder" -G Ninja -DCMAKE_BUILD_TYPE=None -DFFTSMITH_QUICK_BUILD=ON \
  -DFFTSMITH_WERROR=ON -DFFTSMITH_BUILD_MPI=OFF -DCMAKE_CXX_COMPILER="$compiler" \
  -DCMAKE_CXX_FLAGS="-O1 $flags" -DCMAKE_CROSSCOMPILING_EMULATOR="$(IFS=';' && echo "${emulator[*]}")" \
  "${options[@]}"
cmake --build "$folder" --parallel "$(nproc)" --target fftsmith_clfft fftsmith_command generator_test

run() { "${emulator[@]}" "$(find "$folder" -name "$1$suffix" -type f)" "${@:2}"; }
run generator_test
run fftsmith plan 1009 --profile gpu
# There is no driver for the emulated processor.
[[ $port == aarch64 ]] || run fftsmith check
