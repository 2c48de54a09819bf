#!/usr/bin/env bash
# Installs what is missing of the named groups: build, demo, test, prove, lint, packaging, rust,
# python, windows, bench, node, wasm, browser.
# Debian's packages go into the system, and conda-forge's into .deps/ if micromamba is on the PATH.
# CMake downloads the libraries that neither provides.
set -euo pipefail
cd "$(dirname "$0")/.."

has() { command -v "$1" >/dev/null; }

debian() {
  has apt-get || return 0
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get -qq update
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq install --no-install-recommends "${missing[@]}" >/dev/null
}

# conda <folder under .deps> <name[=version]>...
conda() {
  has micromamba || return 0
  local prefix=$PWD/.deps/$1 package pattern missing=() verb=install
  for package in "${@:2}"; do
    [[ $package == *=* ]] && pattern="${package/=/-}*" || pattern="$package-[0-9]*"
    compgen -G "$prefix/conda-meta/$pattern.json" >/dev/null || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  [[ -d $prefix/conda-meta ]] || verb=create
  echo "Installing ${missing[*]} into $prefix"
  micromamba "$verb" --quiet --yes --prefix "$prefix" --channel conda-forge "${missing[@]}"
}

# Installs what the workspaces list, unless that is as it was the last time.
node_packages() {
  local listed stamp=node_modules/.listed
  listed=$(cat package.json bindings/js/package.json playground/package.json)
  [[ -f $stamp && $(<"$stamp") == "$listed" ]] && return 0
  echo "Installing npm packages into $PWD/node_modules"
  npm install --no-package-lock --no-audit --no-fund --ignore-scripts --loglevel=error
  echo "$listed" >"$stamp"
}

for group in "$@"; do
  case $group in
    build)
      debian g++ cmake ninja-build python3 libfmt-dev libcli11-dev nlohmann-json3-dev
      conda conda spirv-headers=1.4.350
      ;;
    demo)
      if has micromamba; then conda conda glslang=16.6; else debian glslang-tools; fi
      ;;
    test)
      debian libgtest-dev librapidcheck-dev llvm z3
      conda conda glslang=16.6
      conda lavapipe mesa-lavapipe=26.2 libvulkan-loader libvulkan-headers
      ;;
    prove)
      debian z3
      ;;
    lint)
      debian clang clang-format libclang-rt-dev lld
      conda tidy clang-tools=22.1 clang-22=22.1
      conda conda ruff=0.16 mypy=2.3
      ;;
    packaging)
      debian clang clang-19 libc++-19-dev libc++abi-19-dev libfast-float-dev dpkg-dev file git \
        pkg-config
      ;;
    python)
      debian python3-dev python3-pip
      conda python python=3.11 nanobind scikit-build-core numpy pytest pip
      ;;
    rust)
      { cargo clippy --version && cargo fmt --version; } &>/dev/null ||
        debian cargo-web rustc-web rust-web-clippy rustfmt-web
      ;;
    windows)
      debian g++-mingw-w64-x86-64-posix wine wine64
      # Debian keeps these among the host's own headers, which a cross compiler must not see.
      conda headers fmt=9.1 cli11=2.3 nlohmann_json=3.12
      ;;
    bench)
      debian gnuplot-nox
      ;;
    node)
      has npm || debian nodejs npm
      node_packages
      ;;
    wasm)
      debian cmake ninja-build python3
      conda conda spirv-headers=1.4.350
      conda headers fmt=9.1 nlohmann_json=3.12 fast_float=8.1
      conda emscripten emscripten=4.0.9
      ;;
    browser)
      has chromium || debian chromium fonts-dejavu-core
      ;;
    *)
      echo "$0: unknown group '$group'" >&2
      exit 2
      ;;
  esac
done
