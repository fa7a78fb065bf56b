# shellcheck shell=bash disable=SC2034
# The Debian and Ubuntu packages of each job, and the functions that install these and others.
# "a | b" means either: names differ between releases.

library_packages=(
  g++ cmake ninja-build libfmt-dev nlohmann-json3-dev
  ocl-icd-opencl-dev opencl-clhpp-headers pocl-opencl-icd
)
tool_packages=(libcli11-dev libfftw3-dev libpng-dev libsndfile1-dev libzip-dev)
test_packages=(
  'libcatch2-dev | catch2' dpkg-dev file flac git make pkg-config
  python3-dev python3-hypothesis python3-matplotlib python3-numpy python3-pil python3-pytest
  python3-scipy python3-venv
  libclfft-dev python3-gpyfft python3-parameterized
  libopenmpi-dev openmpi-bin
)
# Not in every release. Their tests run only where they are installed.
optional_test_packages=(oclgrind)
ci_packages=(
  "${optional_test_packages[@]}" clfft-client libufo-bin ufo-filters
  clang-format-14 clang-tidy-22 libclang-rt-22-dev libvkfft-dev shellcheck
)

# Installs those of its arguments that are missing, as root or through sudo.
install_missing() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu. Going on as if these were installed: $*" >&2
    return
  fi
  local plan
  if plan=$(apt-get --simulate --no-install-recommends satisfy "$@" 2>/dev/null) &&
    ! grep -q '^Inst ' <<<"$plan"; then
    return
  fi
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
  echo "Installing what is missing of: $*"
  # One unreachable source need not stop the others from serving the packages.
  "${as_root[@]}" apt-get -q update || true
  "${as_root[@]}" apt-get -q --yes --no-remove --no-install-recommends satisfy "$@"
}

# Installs a file of requirements in build/venv. That is of the distribution's own Python, so that
# one build of the package serves the NumPy of either.
make_venv() {
  PATH=/usr/bin:$PATH python3 -m venv build/venv
  build/venv/bin/pip install --quiet --disable-pip-version-check --requirement "$1"
}
python_options=(-DFFTSMITH_BUILD_PYTHON=ON "-DPython_EXECUTABLE=$PWD/build/venv/bin/python")

# Installs torch in build/torch, after make_venv and with its version of Python. It comes from
# conda-forge, since PyPI's brings gigabytes of CUDA.
make_torch_env() {
  local version
  version=$(build/venv/bin/python -c 'import sysconfig; print(sysconfig.get_python_version())')
  micromamba create --yes --quiet --prefix "$PWD/build/torch" --override-channels \
    --channel conda-forge "python=$version" 'pytorch=2.13.0=cpu_generic*' hypothesis pytest scipy
}
