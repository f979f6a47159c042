"""Holds the cost model's time for each kernel against the clock.

Run it from the project's root as `python -m benchmarks.cost_model`, with JAX installed. It rewrites
its part of docs/performance.md.
"""

import argparse
import json
import subprocess
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks import arithmetic, report
from benchmarks.compiled import lowered
from benchmarks.race import processor
from benchmarks.sweeps import SWEEPS

ROOT = Path(__file__).resolve().parent.parent
SHORTEST_SECONDS = 5e-7  # Less is lost in reading the clock.


def modules(folder: Path) -> list[Path]:
    paths = sorted(ROOT.glob("examples/*/*.hlo"))
    programs = [sweep.program(sweep.sizes[i]) for sweep in SWEEPS for i in (0, -1)]
    for program in programs + arithmetic.programs():
        paths.append(folder / f"{program.name}.hlo")
        paths[-1].write_text(lowered(program).as_text("hlo"))
    return paths


def row(kind: str, times: list[tuple[float, float]]) -> list[str]:
    expected, measured = np.log2(times).T
    errors = measured - expected
    spread = abs(errors - np.median(errors))
    shares = (f"{np.mean(spread <= octaves):.0%}" for octaves in (1, 2))
    return [kind, str(len(times)), f"{2 ** np.median(errors):.2f}", *shares]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hlo2cpp", type=Path, default=ROOT / "build/bin/hlo2cpp")
    parser.add_argument("--folder", type=Path, default=ROOT / "build/cost_model")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)

    times = defaultdict(list)
    for module in modules(options.folder):
        command = [options.hlo2cpp, "bench", module, "--threads", "1", "--runs", "20", "--json"]
        for kernel in json.loads(subprocess.check_output(command))["kernels"]:
            pair = kernel["expected_seconds"], kernel["seconds"] / max(kernel["calls"], 1)
            if pair[0] > 0 and pair[1] >= SHORTEST_SECONDS:
                times["Loops" if kernel["kind"] == "loops" else "Routines"].append(pair)
                times["All"].append(pair)
    head = ["Kernels", "Count", "Median, measured/expected", "Within twice that", "Four times"]
    rows = [row(kind, times[kind]) for kind in ("Loops", "Routines", "All")]
    table = f"{processor()}.\n\n{report.markdown(head, rows)}"
    print(table)
    report.replace_part(ROOT / "docs/performance.md", "cost_model", table)


if __name__ == "__main__":
    main()
