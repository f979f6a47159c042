#!/usr/bin/env bash
# Puts in FOLDER the tools for tests/platforms that are not installed system-wide.
set -euo pipefail
mkdir -p "${1:?Usage: $0 FOLDER}"
cd "$1"

if [[ ! -d highway-arm64 ]]; then
  echo "Fetching Debian's Highway for AArch64"
  mkdir -p apt/lists/partial apt/cache
  arm64=(-qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State::status=/dev/null
    -o "Dir::State::Lists=$PWD/apt/lists" -o "Dir::Cache=$PWD/apt/cache")
  apt-get "${arm64[@]}" update
  library=$(apt-cache "${arm64[@]}" depends libhwy-dev | grep -om1 'libhwy[0-9][a-z0-9]*')
  (cd apt && apt-get "${arm64[@]}" download libhwy-dev "$library")
  for package in apt/*.deb; do dpkg-deb --extract "$package" apt/root; done
  mv apt/root/usr highway-arm64
  rm -r apt
fi

if [[ ! -d highway-windows ]]; then
  echo "Building Debian's Highway 1.2 for Windows"
  rm -rf apt
  mkdir -p apt/lists/partial apt/cache
  echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]" \
    "http://deb.debian.org/debian trixie main" >apt/list
  sources=(-qq -o "Dir::Etc::SourceList=$PWD/apt/list" -o Dir::Etc::SourceParts=/dev/null
    -o "Dir::State::Lists=$PWD/apt/lists" -o "Dir::Cache=$PWD/apt/cache")
  apt-get "${sources[@]}" update
  (
    cd apt
    apt-get "${sources[@]}" source highway >/dev/null
    mkdir -p root/include root/lib
    mv highway-*/hwy root/include
    x86_64-w64-mingw32-g++-posix -O2 -Iroot/include -c root/include/hwy/{abort,per_target,targets}.cc
    x86_64-w64-mingw32-ar rcs root/lib/libhwy.a ./*.o
  )
  mv apt/root highway-windows
  rm -r apt
fi

from_conda_forge() {
  [[ -d $1 ]] && return
  echo "Fetching conda-forge's $2"
  micromamba create --quiet --yes --prefix "$PWD/$1" --channel conda-forge "$2"
}

if command -v micromamba >/dev/null; then
  from_conda_forge highway-newest libhwy
  from_conda_forge emscripten emscripten=3.1.58 # 4.0.9 comes with a Binaryen too old for it.
else
  echo "Without micromamba, the tests of WebAssembly SIMD and the newest Highway will be skipped."
fi
