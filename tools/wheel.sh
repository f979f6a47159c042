#!/usr/bin/env bash
# Makes build/hlo2cpp-*-manylinux_2_28_x86_64.whl: a program that needs only glibc, with Highway.
# What it fetches and builds stays in build/wheel, so a later run compiles only what has changed.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly GLIBC=2.28
readonly PLATFORM=manylinux_${GLIBC/./_}_x86_64
readonly CONDA_PACKAGES=(gxx_linux-64=14 "sysroot_linux-64=$GLIBC" llvmdev=22 zlib cli11 patchelf)
readonly PYTHON_PACKAGES=('auditwheel>=6' 'scikit-build-core>=0.11')
# conda-forge has only shared libraries of Highway and libzip, so they are built from Debian's source.
readonly DEBIAN_SOURCES='http://deb.debian.org/debian trixie main'

readonly WORK=$PWD/build/wheel
readonly TOOLCHAIN=$WORK/toolchain
readonly BUNDLE=$WORK/bundle # What is installed with the program, laid out as in the prefix.
readonly LICENCES=$BUNDLE/share/doc/hlo2cpp/licenses
export CC=$TOOLCHAIN/bin/x86_64-conda-linux-gnu-gcc CXX=$TOOLCHAIN/bin/x86_64-conda-linux-gnu-g++
unset CFLAGS CXXFLAGS CPPFLAGS LDFLAGS # The wheel is for other machines than this one.

fail() {
  echo "$*" >&2
  exit 1
}

# once STEP: runs that function, unless an earlier run finished it.
once() {
  [[ -f $WORK/$1.done ]] && return
  echo "Wheel: ${1//_/ }"
  "$1"
  touch "$WORK/$1.done"
}

# keep_licence NAME FILE...
keep_licence() { install -D --mode=644 --target-directory="$LICENCES/$1" "${@:2}"; }

# Prints the folder of a conda package's licences, which are not installed with it.
conda_licences() {
  python3 -c 'import json, sys; print(json.load(sys.stdin)["extracted_package_dir"], end="")' \
    <"$(echo "$TOOLCHAIN/conda-meta/$1"-[0-9]*.json)"
  echo /info/licenses
}

fetch_toolchain() {
  rm -rf "$TOOLCHAIN"
  micromamba create --quiet --yes --prefix "$TOOLCHAIN" --override-channels --channel conda-forge \
    "${CONDA_PACKAGES[@]}"
  keep_licence llvm "$(conda_licences llvmdev)/llvm/LICENSE.TXT"
  keep_licence zlib "$(conda_licences zlib)/LICENSE"
  keep_licence cli11 "$(conda_licences cli11)/LICENSE"
  keep_licence gcc "$TOOLCHAIN/share/licenses/gcc/RUNTIME.LIBRARY.EXCEPTION" \
    /usr/share/common-licenses/GPL-3
  python3 -m venv --clear "$WORK/python"
  "$WORK/python/bin/pip" install --quiet --disable-pip-version-check "${PYTHON_PACKAGES[@]}"
}

fetch_sources() (
  rm -rf "$WORK/sources"
  mkdir -p "$WORK"/sources/{lists/partial,cache}
  cd "$WORK/sources"
  echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $DEBIAN_SOURCES" >list
  local options=(-qq -o "Dir::Etc::SourceList=$PWD/list" -o Dir::Etc::SourceParts=/dev/null
    -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD/cache" -o APT::Update::Error-Mode=any)
  apt-get "${options[@]}" update
  apt-get "${options[@]}" source highway libzip >/dev/null
  mv highway-*/ highway
  mv libzip-*/ libzip
)

# build_library NAME OPTION...: installs a static library into $WORK/NAME.
build_library() {
  local folder=$WORK/sources/$1-build
  cmake -S "$WORK/sources/$1" -B "$folder" -G Ninja --log-level=ERROR -Wno-dev \
    -DCMAKE_BUILD_TYPE=Release -DBUILD_SHARED_LIBS=OFF -DCMAKE_POSITION_INDEPENDENT_CODE=ON \
    -DCMAKE_INSTALL_PREFIX="$WORK/$1" -DCMAKE_INSTALL_LIBDIR=lib "${@:2}"
  cmake --build "$folder" --target install >"$folder/log" || fail "$(cat "$folder/log")"
}

# NumPy only stores or deflates, so libzip needs no other library than zlib.
build_libzip() {
  build_library libzip -DBUILD_{TOOLS,REGRESS,OSSFUZZ,EXAMPLES,DOC}=OFF \
    -DENABLE_{GNUTLS,MBEDTLS,OPENSSL,BZIP2,LZMA,ZSTD}=OFF \
    -DZLIB_INCLUDE_DIR="$TOOLCHAIN/include" -DZLIB_LIBRARY="$TOOLCHAIN/lib/libz.a"
  keep_licence libzip "$WORK/sources/libzip/LICENSE"
}

# compiler/host/installation.cc and cmake_modules/UseHighway.cmake read this layout. It is not under
# lib, which `pip install --target` would drop.
build_highway() {
  local source=$WORK/sources/highway folder=$BUNDLE/share/hlo2cpp/highway
  build_library highway -DHWY_ENABLE_{CONTRIB,EXAMPLES,TESTS}=OFF -DBUILD_TESTING=OFF
  install -D --mode=644 --target-directory="$folder/lib" "$WORK/highway/lib/libhwy.a"
  cp -r "$WORK/highway/include" "$folder"
  # What dispatching calls. CMake compiles these itself, so that they serve cross builds too.
  install -D --mode=644 --target-directory="$folder/source/hwy" \
    "$source"/hwy/{abort,per_target,targets}.cc
  keep_licence highway "$source"/LICENSE{,-BSD3}
}

# conda-forge adds a run path to GCC's specs, and keeps those without it as builtin.specs.
build_wheel() {
  local setting options=()
  for setting in \
    "HLO2CPP_BUNDLE_DIR=$BUNDLE" \
    "CMAKE_PREFIX_PATH=$WORK/libzip;$TOOLCHAIN" \
    "LLVM_DIR=$TOOLCHAIN/lib/cmake/llvm" \
    "ZLIB_LIBRARY=$TOOLCHAIN/lib/libz.a" \
    "CMAKE_EXE_LINKER_FLAGS=-static-libstdc++ -static-libgcc -specs=builtin.specs" \
    CMAKE_SKIP_RPATH=ON; do
    options+=("--config-settings=cmake.define.$setting")
  done
  rm -rf "$WORK/unchecked"
  "$WORK/python/bin/pip" wheel . --verbose --disable-pip-version-check --no-deps \
    --no-build-isolation --wheel-dir "$WORK/unchecked" --config-settings=build-dir="$WORK/cmake" \
    "${options[@]}"
}

# auditwheel gives the tag only if no symbol is too new. It would accept libstdc++ and zlib, and
# copy in other libraries, so the program's own list is checked first.
check_wheel() {
  local others
  others=$("$TOOLCHAIN/bin/patchelf" --print-needed "$WORK/cmake/bin/hlo2cpp" |
    sed -E '/^(lib(c|m|dl|rt|pthread)|ld-linux-x86-64)\.so\./d')
  [[ -z $others ]] || fail "The program needs more than the C library: $others"
  rm -f build/hlo2cpp-*.whl
  PATH=$PATH:$TOOLCHAIN/bin "$WORK/python/bin/auditwheel" repair --plat "$PLATFORM" --only-plat \
    --wheel-dir build "$WORK"/unchecked/*.whl
}

[[ $(uname -sm) == 'Linux x86_64' ]] || fail "The wheel is built on x86-64 Linux, and for it."
command -v micromamba >/dev/null || fail "This needs micromamba, to fetch conda-forge's compilers."
# What another version of this script fetched and built may be stale.
recipe=$(sha256sum <tools/wheel.sh)
[[ $(cat "$WORK/recipe" 2>/dev/null) == "$recipe" ]] || rm -rf "$WORK"
mkdir -p "$WORK"
echo "$recipe" >"$WORK/recipe"

once fetch_toolchain
once fetch_sources
once build_libzip
once build_highway
build_wheel
check_wheel
echo build/hlo2cpp-*.whl
