# shellcheck shell=bash
# The Debian and Ubuntu packages that each step needs. Sourced by tools/dev and .ci/run.

LINT_CLANG_VERSION=19

is_installed() {
  dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

install_missing() {
  # On other systems the user installs them, and CMake says what it cannot find.
  command -v dpkg-query >/dev/null || return 0
  local package missing=() as_root=()
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  echo "Installing ${missing[*]}" >&2
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "error: that needs root, and there is no sudo; install them as root and try again" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get -qq update
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq install --no-install-recommends --no-remove "${missing[@]}" >/dev/null
}

default_clang_version() { clang -dumpversion | cut -d. -f1; }

# Other packages bring in a Clang as a library of theirs, as PoCL does. Of those, only the versions
# that CI covers count.
installed_clang_versions() {
  local compiler version
  for compiler in /usr/lib/llvm-*/bin/clang; do
    version=${compiler//[^0-9]/}
    ((${version:-0} >= 14)) || continue
    if [[ $version =~ ^(14|19|22|$(default_clang_version))$ ]] ||
      is_installed "libclang-$version-dev"; then
      echo "$version"
    fi
  done
}

install_for_building() {
  command -v clang >/dev/null || install_missing clang
  local version plugin_packages=()
  version=$(default_clang_version)
  if ((version < 14)); then
    echo "error: the default clang is version $version, and profrewrite needs 14 or later" >&2
    return 1
  fi
  # A Clang from elsewhere brings its own development files.
  if [[ $(readlink -f "$(command -v clang)") == /usr/lib/llvm-* ]]; then
    plugin_packages=("libclang-$version-dev" "llvm-$version-dev")
  fi
  install_missing build-essential cmake ninja-build libjansson-dev libdw-dev "${plugin_packages[@]}"
}

# Makes an environment of conda-forge's packages in a folder of the checkout, unless it is there.
install_from_conda() {
  [[ ! -f $1/conda-meta/complete ]] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "warning: there is no micromamba, so $1 is not installed, and its tests are skipped" >&2
    return 0
  fi
  echo "Installing ${*:2} in $1" >&2
  rm -rf "$1" # what an interrupted run left
  # With --quiet it would not say why it fails.
  micromamba create --yes --override-channels --channel conda-forge --prefix "$PWD/$1" "${@:2}" \
    >/dev/null && touch "$1/conda-meta/complete"
}

# The oldest CUPTI that the module serves, and the newest, with the headers that they include.
install_other_cuptis() {
  install_from_conda build-cupti/oldest cuda-{cupti,cudart}-dev cuda-version=12.1 cuda-nvcc-dev_linux-64
  install_from_conda build-cupti/newest cuda-{cupti,cudart}-dev cuda-version=13 cuda-crt-dev_linux-64
}

# Each links against glibc 2.28, which most clusters have. test/lit.cfg.py lists the same versions.
install_other_gccs() {
  local version versions=(9 16)
  [[ -z ${PROFREWRITE_THOROUGH:-} ]] || versions=({9..16})
  for version in "${versions[@]}"; do
    install_from_conda "build-toolchains/gcc-$version" {gcc,gxx}_impl_linux-64="$version" \
      sysroot_linux-64=2.28
  done
}

# Debian's packages are only unpacked, since every later build and test run would use them if they
# were installed.
unpack_clang_from_debian() (
  local folder=build-toolchains/clang-$1 package packages=({clang,clang-tools,lld,llvm}-"$1"
    llvm-"$1"-{dev,tools,linker-tools} libclang{,-common}-"$1"-dev lib{clang-cpp,llvm}"$1")
  (($1 == 15)) || packages+=("libclang-rt-$1-dev")
  [[ ! -f $folder/complete ]] || return 0
  echo "Unpacking Clang $1 in $folder" >&2
  rm -rf "$folder"
  mkdir -p "$folder"
  cd "$folder" && apt-get -qq download "${packages[@]}" || return
  for package in *.deb; do dpkg-deb --extract "$package" . || return; done
  rm ./*.deb
  touch complete
)

# The tests mix a Clang's objects with those of this machine's gcc and MPI, so conda's Clang must
# use the same libraries and linker. The argument is its bin folder.
use_system_libraries() {
  rm -f "$1"/*.cfg "$1"/{as,ld,ld.bfd}
  echo "--target=x86_64-pc-linux-gnu --sysroot=/ --gcc-toolchain=/usr" >"$1/x86_64-conda-linux-gnu.cfg"
}

# Prints its prefix.
install_other_clang() {
  if (($1 <= 16)); then
    unpack_clang_from_debian "$1" && echo "$PWD/build-toolchains/clang-$1/usr/lib/llvm-$1"
  else
    install_from_conda "build-toolchains/clang-$1" {clangdev,llvmdev,lld,compiler-rt}="$1" &&
      use_system_libraries "build-toolchains/clang-$1/bin" && echo "$PWD/build-toolchains/clang-$1"
  fi
}

install_for_testing() {
  install_for_building
  local version packages=(python3 libcmocka-dev duktape-dev googletest csmith libcsmith-dev
    libdevel-nytprof-perl jq pocl-opencl-icd ocl-icd-opencl-dev openmpi-bin libopenmpi-dev
    ccache clangd clang-tidy git pkg-config man-db file dpkg-dev valgrind
    libtrilinos-kokkos-dev libjemalloc2 meson autoconf automake gdb)
  if [[ $(uname -m) == x86_64 ]]; then
    packages+=(gcc-multilib qemu-user)
    install_other_gccs
    # Debian's cross compiler conflicts with gcc-multilib.
    install_from_conda build-toolchains/aarch64 {gcc,gxx}_impl_linux-aarch64=14 \
      sysroot_linux-aarch64=2.34
  fi
  for version in $(installed_clang_versions); do
    packages+=({libclang,llvm,libclang-rt}-"$version"-dev "llvm-$version-tools"
      {lld,clang-tools}-"$version")
  done
  # Ubuntu has browsers only as snaps.
  if grep -qx ID=debian /etc/os-release; then
    packages+=(chromium chromium-driver python3-selenium firefox-esr)
  fi
  # Only one version of OpenMP can be installed, and it serves every Clang.
  compgen -G '/usr/lib/llvm-*/lib/libomp.so' >/dev/null || packages+=(libomp-dev)
  command -v npm >/dev/null || packages+=(nodejs npm)
  install_missing "${packages[@]}"
  npm ls --prefix test/support/npm &>/dev/null ||
    npm ci --silent --no-audit --no-fund --prefix test/support/npm
  [[ -z ${PROFREWRITE_THOROUGH:-} ]] || install_other_cuptis
}

install_for_benchmarking() {
  install_for_building
  local packages=(python3 time valgrind uftrace heaptrack
    duktape-dev googletest libfmt-dev libeigen3-dev
    "libclang-rt-$(default_clang_version)-dev")
  compgen -G '/usr/lib/llvm-*/lib/libomp.so' >/dev/null || packages+=(libomp-dev)
  command -v llvm-symbolizer >/dev/null || packages+=(llvm)
  # Ubuntu's perf comes in a package for each kernel, so there the user installs it.
  if grep -qx ID=debian /etc/os-release; then packages+=(linux-perf); fi
  install_missing "${packages[@]}"
}

install_for_linting() {
  install_for_testing
  install_missing clang{,-format,-tidy}-$LINT_CLANG_VERSION {libclang,llvm}-$LINT_CLANG_VERSION-dev \
    shellcheck flake8 mypy git
}
