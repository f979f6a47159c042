#!/usr/bin/env bash
# The parts of ./dev that need Python packages, which it keeps in environments under build/python.
# PYTHON names the interpreter. Expects build/bin/hlo2cpp.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly PYTHON=${PYTHON:-python3}
readonly OLDEST=(jax==0.10.2 flatbuffers pytest safetensors)
readonly GPT2=(huggingface-hub jax safetensors)
readonly NEWEST=("${GPT2[@]}" diffrax flatbuffers flax mujoco-mjx onnx onnxruntime pytest timm
  'torch<2.13' torchax transformers)
export PYTHONPATH=$PWD/python HLO2CPP_EXECUTABLE=$PWD/build/bin/hlo2cpp

# environment NAME PACKAGE...
environment() {
  local folder=build/python/$1
  shift
  [[ -f $folder/packages && $(<"$folder/packages") == "$PYTHON $*" ]] && return
  echo "Installing $* into $folder" >&2
  "$PYTHON" -m venv --clear "$folder"
  "$folder/bin/pip" install --quiet --disable-pip-version-check --no-compile "$@"
  echo "$PYTHON $*" >"$folder/packages"
}

if ! "$PYTHON" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
  echo "The Python package needs Python 3.11 or later; set PYTHON to one." >&2
  exit 1
fi

command=$1
shift
case $command in
  quick)
    environment oldest "${OLDEST[@]}"
    build/python/oldest/bin/python -m pytest --quiet tests/python
    ;;
  python)
    environment newest "${NEWEST[@]}"
    build/python/newest/bin/python -m pytest tests/python tests/real_programs tests/wheel "$@"
    ;;
  gpt2)
    environment gpt2 "${GPT2[@]}"
    [[ build/gpt2/gpt2.hlo -nt examples/gpt2/export.py ]] ||
      build/python/gpt2/bin/python examples/gpt2/export.py build/gpt2
    cmake -S examples/gpt2 -B build/gpt2 -G Ninja -DHLO2CPP_EXECUTABLE="$HLO2CPP_EXECUTABLE" >&2
    cmake --build build/gpt2 >&2
    build/gpt2/generate build/gpt2 "$@"
    ;;
esac
