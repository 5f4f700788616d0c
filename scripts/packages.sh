# Sourced by the other scripts: what Biotope needs from the system, and how to get it.
# shellcheck shell=bash disable=SC2034

build_packages=(
  g++ cmake ninja-build pkg-config ccache
  libhwy-dev libtbb-dev libglm-dev librandom123-dev libfftw3-dev
  libtomlplusplus-dev libcli11-dev libfmt-dev nlohmann-json3-dev libzstd-dev libxxhash-dev
  libutfcpp-dev libboost-dev
  libglfw3-dev python3-glad libimgui-dev libgl-dev libegl-dev libstb-dev
  libgl1-mesa-dri libegl-mesa0 libglx-mesa0 fonts-dejavu-core
)

test_packages=(
  doctest-dev libbox2d-dev lammps python3-ase python3-gsd python3-mdanalysis
  gnuplot-nox libopenmpi-dev openmpi-bin iproute2 procps python3-venv python3-dev
  ffmpeg xvfb xauth xdotool glslang-tools
)

# From PyPI. The last two read phylogenies, and the very last fails with pandas 3.
python_packages=(
  'nanobind~=3.1' 'numpy>=2.2.5' 'pytest~=9.0' 'gymnasium~=1.1' 'pettingzoo~=1.25' 'ase~=3.25'
  'ruff~=0.14.0' 'mypy~=1.18.0' 'pandas<3' 'phylotrackpy~=0.2.4' 'ALifeStdDev~=0.3.3'
)

packaging_packages=(
  dpkg-dev file git groff-base
)

# From version 22 clang-tidy skips system headers, and takes a third of the time.
lint_packages=(
  clang-format-19 clang-tidy-22 shellcheck
)

fuzz_packages=(
  clang-19 libclang-rt-19-dev llvm-19
)

# install_packages NAME...: installs those that are missing, after saying which.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt here. If the build fails, install your system's equivalents of: $*" >&2
    return
  fi
  local name missing=()
  for name in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$name" 2>/dev/null) == installed* ]] ||
      missing+=("$name")
  done
  ((${#missing[@]} > 0)) || return 0

  local as_root=()
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "These packages are missing; ask an administrator to install: ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  echo "Installing with ${as_root[*]}${as_root[*]:+ }apt-get: ${missing[*]}" >&2
  # One unreachable source should not stop packages that come from the others.
  "${as_root[@]}" apt-get update -qq >&2 || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Makes the virtual environment of the tests and of lint, and sets the options that build in it.
install_test_python() {
  local home=$PWD/build/test-python
  python_options=(-DBIOTOPE_PYTHON=ON "-DPython_EXECUTABLE=$home/bin/python")
  [[ $(cat "$home/installed" 2>/dev/null) != "${python_packages[*]}" ]] || return 0
  echo "Installing into $home: ${python_packages[*]}" >&2
  python3 -m venv "$home"
  "$home/bin/pip" install --quiet --disable-pip-version-check "${python_packages[@]}"
  echo "${python_packages[*]}" >"$home/installed"
}

# nvcc_path: the one that a build would choose, or nothing.
nvcc_path() { cmake -P "$(dirname "${BASH_SOURCE[0]}")/../cmake/ChooseNvcc.cmake" 2>/dev/null; }

have_nvcc() { [[ -n $(nvcc_path) ]]; }

have_gpu() { nvidia-smi -L 2>/dev/null | grep -q '^GPU'; }

# announce_first_build [CMAKE_OPTION...]: from the CPU time of cold builds on a 2.6 GHz Xeon.
announce_first_build() {
  local seconds=370 cores
  ! have_nvcc || ((seconds += 170))
  [[ $* != *TESTS=ON* ]] || ((seconds += 280))
  cores=$(nproc)
  # The longest single file takes about a minute.
  echo "A first build takes up to about $((seconds / cores / 60 + 1)) min on $cores cores" >&2
}

# [target=NAME] build PRESET [CMAKE_OPTION...]: configures and builds, from the repository's root.
build() {
  local preset=$1
  shift
  [[ -d build/$preset ]] || announce_first_build "$@"
  cmake --preset "$preset" --log-level=WARNING "$@" >/dev/null
  # With paths relative to the root, ccache serves every checkout and clone.
  CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1 cmake --build --preset "$preset" --target "${target:-all}" --parallel "$(nproc)" >&2
}
