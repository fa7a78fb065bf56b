#!/usr/bin/env bash
# Installs the last commit's Python package in each way that the manual names, each in a new
# environment outside the checkout, and tries it there. The repaired wheel is left in build/wheels.
# It compiles the library once, which takes about a quarter of an hour of one core.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/packages.sh

install_missing "${library_packages[@]}" "${tool_packages[@]}" ccache git python3-dev python3-venv
root=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
# With the same relative paths in each build, ccache serves all but the first.
export TMPDIR=$work CCACHE_BASEDIR=$work CCACHE_DIR=$root/build/ccache SKBUILD_BUILD_DIR=build
export CMAKE_CXX_COMPILER_LAUNCHER=ccache PIP_DISABLE_PIP_VERSION_CHECK=1
unset PYTHONPATH

try() {
  local name=$1
  shift
  echo "== $name"
  python3 -m venv "$name"
  "$name/bin/pip" install --quiet --no-cache-dir "$@"
  rm -rf source/build
  "$name/bin/python" - <<'PYTHON'
import importlib.metadata, pathlib, numpy, fftsmith
assert fftsmith.numpy_fft.rfft([1, 2, 3, 4]).tolist() == [10, -2 + 2j, -2]
assert fftsmith.__version__ == importlib.metadata.version("fftsmith")
for name in ("py.typed", "_native.pyi"):
    assert pathlib.Path(fftsmith.__file__).with_name(name).is_file()
print("fftsmith", fftsmith.__version__, "with NumPy", numpy.__version__)
PYTHON
  "$name/bin/fftsmith" devices
}

git clone --quiet "$root" source
try from_folder ./source
try from_git "git+file://$work/source"

python3 -m venv packaging
packaging/bin/pip install --quiet auditwheel build patchelf
packaging/bin/python -m build --sdist --outdir dist source
try from_sdist dist/*.tar.gz

packaging/bin/pip wheel --quiet --no-deps --wheel-dir dist ./source
PATH=$work/packaging/bin:$PATH auditwheel repair --wheel-dir repaired dist/*.whl
try from_wheel repaired/*.whl
try with_oldest_numpy repaired/*.whl 'numpy==1.24.*; python_version < "3.12"'

# Beyond what it brings, the wheel may need only the libraries that every Linux has.
if ldd from_wheel/lib/*/site-packages/fftsmith/{*.so,fftsmith} | grep ' => ' |
  grep -vE "$work|lib(c|m|z|gcc_s|stdc\+\+)\.so"; then
  echo "The wheel lacks the libraries above" >&2
  exit 1
fi
mkdir -p "$root/build/wheels"
cp -v repaired/*.whl "$root/build/wheels"
