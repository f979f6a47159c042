#!/usr/bin/env bash
# The parts of ./dev that need Python packages, which it keeps in environments under build/python.
# PYTHON names the interpreter. All commands but the first expect build/bin/hlo2cpp.
#
#   install-newest           only make that environment
#   oldest, newest           run the tests that belong to that environment
#   oldest, newest ARG...    run pytest there
#   build-smollm PRECISION   only build that example
#   python, gpt2, minilm,
#   smollm                   as for ./dev
set -euo pipefail
cd "$(dirname "$0")/.."

readonly TESTING=(flatbuffers pytest safetensors)
readonly OLDEST=(jax==0.10.2 flax "${TESTING[@]}") # The newest JAX is often ahead of Flax NNX.
# Without the bounds, pip would quietly take older releases for an interpreter that is too old.
readonly NEWEST=('jax>=0.12.2' 'torch>=2.16' "${TESTING[@]}" expecttest flax hypothesis scipy
  torchao transformers)
readonly REAL_PROGRAMS=(diffrax huggingface-hub mujoco-mjx onnx onnxruntime timm)
readonly EXAMPLES=(huggingface-hub jax safetensors)
export PYTHONPATH=$PWD/python:$PWD HLO2CPP_EXECUTABLE=$PWD/build/bin/hlo2cpp

# interpreter MINOR: prints a command that is Python 3.MINOR or later.
interpreter() {
  local candidate candidates=(python3 python3.{20..11})
  [[ -z ${PYTHON:-} ]] || candidates=("$PYTHON")
  for candidate in "${candidates[@]}"; do
    if "$candidate" -c "import sys; sys.exit(sys.version_info < (3, $1))" 2>/dev/null; then
      echo "$candidate"
      return
    fi
  done
  echo "This needs Python 3.$1 or later, which ${PYTHON:-python3} is not; set PYTHON to one." >&2
  return 1
}

# environment NAME MINOR PACKAGE...: an environment only grows, since PyTorch is several GB.
environment() {
  local folder=build/python/$1 minor=$2 python
  shift 2
  # The record's first line is the interpreter, and each other one a list of packages.
  if [[ ! -f $folder/installed || -n ${PYTHON:-} && $(head -1 "$folder/installed") != "$PYTHON" ]]
  then
    python=$(interpreter "$minor")
    "$python" -m venv --clear "$folder"
    echo "$python" >"$folder/installed"
  fi
  grep -qxF -- "$*" "$folder/installed" && return
  echo "Installing $* into $folder" >&2
  "$folder/bin/pip" install --quiet --disable-pip-version-check --no-compile "$@"
  echo "$*" >>"$folder/installed"
}

install_newest() { environment newest 12 "${NEWEST[@]}" "$@"; }

# pytest_in NAME ARG...
pytest_in() { "build/python/$1/bin/python" -m pytest -p tools.pytest_sample --quiet "${@:2}"; }

# build_example NAME FOLDER [ARG...]: each ARG goes to its export.py.
build_example() {
  environment examples 11 "${EXAMPLES[@]}"
  [[ $2/decode.hlo -nt examples/$1/export.py ]] ||
    build/python/examples/bin/python "examples/$1/export.py" "${@:2}"
  build_exported "$1" "$2"
}

# build_exported NAME FOLDER
build_exported() {
  cmake -S "examples/$1" -B "$2" -G Ninja -DHLO2CPP_EXECUTABLE="$HLO2CPP_EXECUTABLE" >&2
  cmake --build "$2" >&2
}

command=$1
shift
case $command in
  install-newest) install_newest ;;
  oldest)
    environment oldest 11 "${OLDEST[@]}"
    if (($#)); then
      pytest_in oldest "$@"
    else
      pytest_in oldest tests/python
      pytest_in oldest tests/jax_sweep --every 19
    fi
    ;;
  newest)
    install_newest
    if (($#)); then
      pytest_in newest "$@"
    else
      pytest_in newest tests/python tests/features tests/docs tests/pytorch tests/aten
      pytest_in newest tests/jax_sweep --every 14
      build/python/newest/bin/python tests/aten/sweep.py --every 31
      build/python/newest/bin/python tests/aten/sweep.py --every 29 --samples 1 --dynamic
    fi
    ;;
  python)
    install_newest "${REAL_PROGRAMS[@]}"
    pytest_in newest tests/real_programs tests/wheel/from_git_test.py "$@"
    ;;
  gpt2)
    build_example gpt2 build/gpt2
    build/gpt2/generate build/gpt2 "$@"
    ;;
  minilm)
    install_newest
    [[ build/minilm/minilm.hlo -nt examples/minilm/export.py ]] ||
      build/python/newest/bin/python examples/minilm/export.py build/minilm
    build_exported minilm build/minilm
    build/minilm/embed build/minilm "$@"
    ;;
  build-smollm | smollm)
    build_example smollm "build/smollm/${1:-}" "$@"
    [[ $command == build-smollm ]] || "build/smollm/$1/chat" "build/smollm/$1"
    ;;
esac
