#!/usr/bin/env bash
# Runs the fuzzers of tests/fuzz: the reader of HLO for SECONDS, and each of the others for a tenth
# of that. What they learn stays in build-fuzz/corpus, and an input that fails in build-fuzz.
set -euo pipefail
cd "$(dirname "$0")/.."
readonly ROOT=$PWD SECONDS_OF_HLO=${1:-600}

cmake --preset fuzz --log-level=WARNING
cmake --build build-fuzz --target hlo_fuzzer npy_fuzzer array_files_fuzzer write_seeds
cd build-fuzz
mkdir -p corpus/{hlo,npy,array_files}
(cd corpus && ../tests/fuzz/write_seeds "$ROOT"/tests/{end_to_end/modules,embedding}/*.hlo)
cp "$ROOT"/tests/embedding/*.{npz,safetensors} corpus/array_files

fuzz() {
  "tests/fuzz/$1_fuzzer" "corpus/$1" -max_total_time="$2" -max_len=8192 -timeout=60 -print_final_stats=1
}
fuzz npy $(((SECONDS_OF_HLO + 9) / 10))
fuzz array_files $(((SECONDS_OF_HLO + 9) / 10))
fuzz hlo "$SECONDS_OF_HLO"
