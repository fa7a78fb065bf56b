#!/usr/bin/env bash
# Checks one way of getting fftsmith. CTest runs it in a folder of the build, with these set:
# SOURCE and BUILD, the trees; PREFIX, to install to; LIBDIR and CLFFT_ROOT, relative to a prefix.
set -euo pipefail

here=$SOURCE/tests/package
libraries=$PREFIX/$LIBDIR
drop_in=$PREFIX/$CLFFT_ROOT

# Installs and then moves the prefix, so that no installed file can depend on where it is.
check_install() {
  rm -rf "$PREFIX"
  cmake --install "$BUILD" --prefix "$PWD/first"
  mv first "$PREFIX"
  "$PREFIX/bin/fftsmith" plan 64 --profile gpu
  [[ $(ldd "$PREFIX/bin/fftsmith") == *"libfftsmith.so.0 => $PREFIX/"* ]]
  [[ -z $(find "$PREFIX" -iname '*clfft*' -not -path "$drop_in*" -not -name '*.md') ]]
}

exports() { nm --dynamic --defined-only --demangle --format=just-symbols "$1" | sed 's/@.*//' | sort -u; }
declared() { grep -oP "\\b$1\\w+(?=\\()" "$2" | sort -u; }
soname() { objdump -p "$1" | awk '$1 == "SONAME" { print $2 }'; }

check_symbols() {
  [[ $(soname "$drop_in/lib/libclFFT.so") == libclFFT.so.2 ]]
  exports "$drop_in/lib/libclFFT.so" > clfft
  [[ $(wc -l < clfft) == 35 ]]
  declared clfft "$drop_in/include/clFFT.h" | diff - <(grep -vx clfftLocalMemSize clfft)

  [[ $(soname "$libraries/libfftsmith.so") == libfftsmith.so.0 ]]
  exports "$libraries/libfftsmith.so" > native
  declared fftsmith_ <(cat "$SOURCE"/runtime/include/fftsmith/*.h) | diff - <(grep ^fftsmith_ native)
  # What is left must belong to a class or function that a public header exports.
  local public for_own_clients='detail::(accepting_write_only_output|recent_plans|wait_for_stream|dump|as_header)|c::(record_failure|refuse)'
  public=$(grep -rhoP 'class FFTSMITH_EXPORT \K\w+|^FFTSMITH_EXPORT .*?\K\w+(?=\()' "$PREFIX/include" | paste -sd'|')
  diff /dev/null <(grep -vE "^(fftsmith_|FFTSMITH_(0|CXX_3)$|([a-z ]+ for )?fftsmith::((detail::|cuda::)?($public)|$for_own_clients)\\b)" native)
}

check_find_package() {
  cmake -S "$here/client" -B . -DCMAKE_PREFIX_PATH="$PREFIX;$drop_in"
  cmake --build .
  ./client
  ./spectrum
  ./clfft_client
}

check_released_examples() {
  cmake -S "$SOURCE/tests/released/client" -B . -DCMAKE_PREFIX_PATH="$PREFIX"
  cmake --build . --parallel 2
  ctest --tests-regex first --no-tests=error --output-on-failure
}

# shellcheck disable=SC2046 # pkg-config prints several words
check_pkg_config() {
  export PKG_CONFIG_PATH=$libraries/pkgconfig:$drop_in/lib/pkgconfig
  local strict=(-std=c99 -O0 -Wall -Wextra -Werror)
  "$CC" "${strict[@]}" "$SOURCE/examples/spectrum.c" $(pkg-config --cflags --libs fftsmith) -o spectrum
  "$CC" "${strict[@]}" "$here/client/clfft_client.c" $(pkg-config --cflags --libs clFFT) -lOpenCL -o clfft_client
  LD_LIBRARY_PATH=$libraries ./spectrum
  ./clfft_client
}

# It fetches the last commit, not the working tree. Building the library a second time takes a
# minute or more, so that part needs FFTSMITH_SLOW_TESTS=1.
check_fetch_content() {
  cmake -S "$here/parent" -B . -DURL="file://$SOURCE" -DCOMMIT="$(git -C "$SOURCE" rev-parse HEAD)" \
    -DFFTSMITH_QUICK_BUILD=ON
  cmake --install . --prefix "$PWD/installed"
  [[ ! -e installed ]]
  if [[ ${FFTSMITH_SLOW_TESTS:-} ]]; then
    cmake --build . --parallel 2
    ./client
  fi
}

check_deb() {
  cpack --config "$BUILD/CPackConfig.cmake" -B "$PWD"
  [[ $(dpkg-deb --field fftsmith_*.deb Depends) == *libopencl1* ]]
  dpkg-deb --extract fftsmith_*.deb root
  root/usr/bin/fftsmith plan 64 --profile gpu
  [[ $(ldd "root/usr/$CLFFT_ROOT/lib/libclFFT.so.2") == *"libfftsmith.so.0 => $PWD/root/"* ]]
}

rm -rf "$1"
mkdir "$1"
cd "$1"
set -x
"check_$1"
