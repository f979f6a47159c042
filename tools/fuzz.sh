#!/usr/bin/env bash
# Runs the fuzzers of tests/fuzz: the compiler on HLO for SECONDS, each reader of StableHLO for a
# fifth of that, and each of the others for a tenth. What they learn stays in build-fuzz/corpus, and
# an input that fails in build-fuzz.
set -euo pipefail
cd "$(dirname "$0")/.."
readonly ROOT=$PWD SECONDS_OF_HLO=${1:-600}

cmake --preset fuzz --log-level=WARNING
cmake --build build-fuzz --target hlo_fuzzer npy_fuzzer array_files_fuzzer stablehlo_fuzzer \
  write_seeds
cd build-fuzz
mkdir -p corpus/{hlo,npy,array_files,stablehlo_text,stablehlo_bytecode}
(cd corpus && ../tests/fuzz/write_seeds "$ROOT"/tests/{end_to_end/modules,embedding}/*.hlo)
cp "$ROOT"/tests/embedding/*.{npz,safetensors} corpus/array_files
cp "$ROOT"/tests/stablehlo/modules/*.mlir corpus/stablehlo_text
cp "$ROOT"/tests/stablehlo/modules/*.{mlirbc,jax} corpus/stablehlo_bytecode

# fuzz FUZZER SECONDS [CORPUS]
fuzz() {
  "tests/fuzz/$1_fuzzer" "corpus/${3:-$1}" -max_total_time="$2" -max_len=16384 -timeout=60 \
    -print_final_stats=1
}
fuzz npy $(((SECONDS_OF_HLO + 9) / 10))
fuzz array_files $(((SECONDS_OF_HLO + 9) / 10))
fuzz stablehlo $(((SECONDS_OF_HLO + 4) / 5)) stablehlo_text
fuzz stablehlo $(((SECONDS_OF_HLO + 4) / 5)) stablehlo_bytecode
fuzz hlo "$SECONDS_OF_HLO"
