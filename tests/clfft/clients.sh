#!/usr/bin/env bash
# Runs an unchanged client of clFFT on the drop-in library, by its library path alone.
#
#   clients.sh gpyfft|clfft-client|ufo LIBRARY_FOLDER PYTHON
#
# PYTHON is the system's, which has gpyfft and NumPy.
set -euo pipefail

client=$1 folder=$(realpath "$2") python=$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Runs a command on the drop-in, and fails unless the loader started that one and no other.
on_drop_in() {
  rm -f loader.*
  LD_LIBRARY_PATH=$folder LD_DEBUG=libs LD_DEBUG_OUTPUT=$work/loader "$@"
  diff <(sed -n 's/.*calling init: \(.*libclFFT.*\)/\1/p' loader.* | sort -u) - \
    <<<"$folder/libclFFT.so.2"
}

gpyfft() {
  on_drop_in "$python" -m pytest -q -p no:cacheprovider --pyargs gpyfft.test
}

clfft-client() {
  while read -ra flags; do
    echo "clFFT-client -c ${flags[*]}"
    on_drop_in clFFT-client -c "${flags[@]}" | tee report
    grep -q PASS report
  done <<EOF
-x 64
-x 64 --inLayout 2 --outLayout 2
-x 64 --inLayout 5 --outLayout 3
-x 16 -y 8
-x 8 -y 4 -z 2
-x 64 --double
-x 17
EOF
}

ufo() {
  export UFO_DEVICE_TYPE=cpu
  "$python" -c 'import numpy; numpy.random.default_rng(1).random((32, 64), "f4").tofile("in.raw")'
  local steps=(read path=in.raw raw-width=64 raw-height=32 raw-bitdepth=32
    '!' fft dimensions=2 '!' ifft dimensions=2 '!' write)
  ufo-launch -q "${steps[@]}" filename=real.raw
  on_drop_in ufo-launch -q "${steps[@]}" filename=ours.raw
  "$python" - <<EOF
import numpy
real, ours = (numpy.fromfile(name, "f4") for name in ("real.raw", "ours.raw"))
difference = numpy.linalg.norm(ours - real) / numpy.linalg.norm(real)
print(ours.size, "values, relative L2 difference", difference)
assert ours.size == 32 * 64 and difference < 4 * numpy.finfo("f4").eps
EOF
}

"$client"
