#!/usr/bin/env bash
# Runs random modules for MINUTES, from FIRST_SEED on, and stops at the first round with a fault.
# A round checks each pass and stage against the interpreter, and then the generated code under
# AddressSanitizer and UBSan. Every fourth round is of freestanding code.
set -euo pipefail
cd "$(dirname "$0")/.."
readonly MINUTES=${1:-60} SEEDS_IN_ROUND=20
seed=${2:-1000} # The test suite takes the first hundred.

export CXX="${CXX:-c++} -fsanitize=address,undefined -fno-sanitize-recover=all"
CXX+=" -march=native -DHWY_COMPILE_ONLY_STATIC"
export LDLIBS='-lhwy -pthread' HLO2CPP_SEEDS=$SEEDS_IN_ROUND HLO2CPP_NO_SHRINKING=1

for ((round = 1; SECONDS < MINUTES * 60; ++round, seed += SEEDS_IN_ROUND)); do
  target=
  ((round % 4)) || target=ONE_LANE
  HLO2CPP_FIRST_SEED=$seed HLO2CPP_LAUNCHERS=$target:env build/tests/random_test \
    --gtest_brief=1 --gtest_filter='*KeepsTheResults:*CompiledCode*'
  echo "Seeds $seed to $((seed + SEEDS_IN_ROUND - 1)) pass, after $SECONDS s."
done
