"""Holds the cost model's time for each kernel against the clock."""

import argparse
import json
import subprocess
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks import arithmetic, report
from benchmarks.compiled import written
from benchmarks.harness import HLO2CPP
from benchmarks.sweeps import SWEEPS

# Those that need no option.
EXAMPLES = (
    "c_makefile/fit_line",
    "control_loop/balance",
    "linear_recurrence/linear_recurrence",
    "llama_block/llama_block",
    "mandelbrot/mandelbrot",
)
SHORTEST_SECONDS = 5e-7  # Less is lost in reading the clock.


def modules() -> list[Path]:
    examples = [report.ROOT / f"examples/{name}.hlo" for name in EXAMPLES]
    programs = [sweep.program(sweep.sizes[i]) for sweep in SWEEPS for i in (0, -1)]
    return [*examples, *map(written, programs + arithmetic.programs())]


def row(kind: str, times: list[tuple[float, float]]) -> list[str]:
    expected, measured = np.log2(times).T
    errors = measured - expected
    spread = abs(errors - np.median(errors))
    shares = (f"{np.mean(spread <= octaves):.0%}" for octaves in (1, 2))
    return [kind, str(len(times)), f"{2 ** np.median(errors):.2f}", *shares]


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()

    times = defaultdict(list)
    for module in modules():
        printed = subprocess.check_output([HLO2CPP, "bench", module, "--runs=20", "--json"])
        for kernel in json.loads(printed)["kernels"]:
            pair = kernel["expected_seconds"], kernel["seconds"] / max(kernel["calls"], 1)
            if pair[0] > 0 and pair[1] >= SHORTEST_SECONDS:
                times["Loops" if kernel["kind"] == "loops" else "Routines"].append(pair)
                times["All"].append(pair)
    head = ["Kernels", "Count", "Median, measured/expected", "Within twice that", "Four times"]
    rows = [row(kind, times[kind]) for kind in ("Loops", "Routines", "All")]
    report.publish("cost_model", report.setting(), report.table(head, rows))


if __name__ == "__main__":
    main()
