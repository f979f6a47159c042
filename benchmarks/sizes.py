"""Times each unit of work across neighbouring sizes, on one core, to show any cliff between them.

Run it from the project's root as `python -m benchmarks.sizes`, with JAX installed. It rewrites its
part of docs/performance.md, and fails if the time jumps by more than a quarter.
"""

import argparse
import math
import os
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

from benchmarks import report
from benchmarks.compiled import generated
from benchmarks.race import least_seconds, processor
from benchmarks.sweeps import SWEEPS, Sweep

ROOT = Path(__file__).resolve().parent.parent
CHART = "sizes.svg"
ROUNDS = 7
LARGEST_JUMP = 1.25
LANES = 16
WIDTH, HEIGHT, MARGIN, COLUMNS = 250, 110, 44, 3  # Of a panel, in pixels.

Times = dict[int, float]  # Nanoseconds for each unit of work, by size.


def measure(sweep: Sweep, options: argparse.Namespace) -> Times:
    programs = [sweep.program(size) for size in sweep.sizes]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        calls = list(pool.map(lambda program: generated(program, options), programs))
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [max(cores)])
    times = dict.fromkeys(sweep.sizes, math.inf)
    for _ in range(ROUNDS):
        for size, call in zip(sweep.sizes, calls, strict=True):
            times[size] = min(times[size], least_seconds(call) * 1e9 / sweep.units(size))
    os.sched_setaffinity(0, cores)
    return times


def largest_jump(sweep: Sweep, times: Times) -> tuple[float, int, int]:
    """Between sizes within a quarter of each other, less what the idle lanes of a tail explain."""

    def padding(size: int) -> float:
        return math.ceil(size / LANES) * LANES / size if sweep.is_along_vectors else 1

    def jump(a: int, b: int) -> float:
        return times[a] / times[b] / max(padding(a) / padding(b), 1)

    return max(
        (max(jump(a, b), jump(b, a), 1), a, b) for a, b in pairwise(sweep.sizes) if b <= 1.25 * a
    )


def panel(left: int, top: int, sweep: Sweep, times: Times) -> list[str]:
    low, high = math.log2(sweep.sizes[0]), math.log2(sweep.sizes[-1])
    slowest = max(times.values())

    def x(size: int) -> int:
        return round(left + WIDTH * (math.log2(size) - low) / (high - low))

    shapes = [
        report.text(left + WIDTH / 2, top - 10, sweep.title),
        report.box(left, top + HEIGHT, WIDTH, 1, "#999999"),
        report.box(left, top, WIDTH, 1, "#dddddd"),
        report.text(left - 6, top + 4, f"{slowest:.2g}", "end"),
        report.text(left - 6, top + HEIGHT + 4, "0", "end"),
    ]
    for size, time in times.items():
        y = round(top + HEIGHT * (1 - time / slowest))
        shapes.append(report.box(x(size) - 2, y - 2, 4, 4, report.COLOURS[report.OURS]))
        if size.bit_count() == 1:
            shapes.append(report.text(x(size), top + HEIGHT + 16, str(size)))
    return shapes


def chart(results: dict[Sweep, Times]) -> str:
    shapes = []
    for i, (sweep, times) in enumerate(results.items()):
        row, column = divmod(i, COLUMNS)
        left, top = MARGIN + column * (WIDTH + 2 * MARGIN), 30 + row * (HEIGHT + 60)
        shapes += panel(left, top, sweep, times)
    rows = math.ceil(len(results) / COLUMNS)
    return report.svg(COLUMNS * (WIDTH + 2 * MARGIN), rows * (HEIGHT + 60), shapes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hlo2cpp", type=Path, default=ROOT / "build/bin/hlo2cpp")
    parser.add_argument("--folder", type=Path, default=ROOT / "build/sizes")
    parser.add_argument("words", nargs="*", help="only print the sweeps whose titles have one")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)

    results, rows, worst = {}, [], 1.0
    for sweep in SWEEPS:
        if options.words and not any(word in sweep.title for word in options.words):
            continue
        results[sweep] = times = measure(sweep, options)
        print(sweep.title, *(f"{size}:{time:.3g}" for size, time in times.items()), flush=True)
        jump, a, b = largest_jump(sweep, times)
        rows.append([sweep.title, sweep.unit, f"{jump - 1:.0%}", f"{a} and {b}"])
        worst = max(worst, jump)
    table = report.markdown(["Sweep", "Unit of work", "Largest jump", "Between"], rows)
    print(table)
    if not options.words:
        page = ROOT / "docs/performance.md"
        picture = f"![Nanoseconds for each unit of work, by size]({CHART})"
        report.replace_part(page, "sizes", f"{picture}\n\n{processor()}.\n\n{table}")
        page.with_name(CHART).write_text(chart(results))
    if worst > LARGEST_JUMP:
        raise SystemExit("error: the time jumps by more than a quarter")


if __name__ == "__main__":
    main()
