"""Times each unit of work across neighbouring sizes, on one core, to show any cliff between them.

It fails if the time jumps by more than a quarter.
"""

import argparse
import math
import os
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

from benchmarks import report, svg
from benchmarks.compiled import generated
from benchmarks.harness import best_of, pinned
from benchmarks.sweeps import SWEEPS, Sweep

CHART = "sizes.svg"
ROUNDS = 7
LARGEST_JUMP = 1.25
LANES = 16
WIDTH, HEIGHT, MARGIN, COLUMNS = 250, 110, 44, 3  # Of a panel, in pixels.

Times = dict[int, float]  # Nanoseconds for each unit of work, by size.


def measure(sweep: Sweep) -> Times:
    programs = [sweep.program(size) for size in sweep.sizes]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        calls = list(pool.map(generated, programs))
    with pinned():
        times = zip(sweep.sizes, best_of(ROUNDS, calls), strict=True)
    return {size: seconds * 1e9 / sweep.units(size) for size, seconds in times}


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
        svg.text(left + WIDTH / 2, top - 10, sweep.title),
        svg.box(left, top + HEIGHT, WIDTH, 1, svg.GREY),
        svg.box(left, top, WIDTH, 1, svg.PALE),
        svg.text(left - 6, top + 4, f"{slowest:.2g}", "end"),
        svg.text(left - 6, top + HEIGHT + 4, "0", "end"),
    ]
    for size, time in times.items():
        y = round(top + HEIGHT * (1 - time / slowest))
        shapes.append(svg.box(x(size) - 2, y - 2, 4, 4, svg.BLUE))
        if size.bit_count() == 1:
            shapes.append(svg.text(x(size), top + HEIGHT + 16, str(size)))
    return shapes


def chart(results: dict[Sweep, Times]) -> str:
    shapes = []
    for i, (sweep, times) in enumerate(results.items()):
        row, column = divmod(i, COLUMNS)
        left, top = MARGIN + column * (WIDTH + 2 * MARGIN), 30 + row * (HEIGHT + 60)
        shapes += panel(left, top, sweep, times)
    rows = math.ceil(len(results) / COLUMNS)
    return svg.picture(COLUMNS * (WIDTH + 2 * MARGIN), rows * (HEIGHT + 60), shapes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only print the sweeps whose titles have one")
    options = parser.parse_args()

    results, rows, worst = {}, [], 1.0
    for sweep in SWEEPS:
        if options.words and not any(word in sweep.title for word in options.words):
            continue
        results[sweep] = times = measure(sweep)
        print(sweep.title, *(f"{size}:{time:.3g}" for size, time in times.items()), flush=True)
        jump, a, b = largest_jump(sweep, times)
        rows.append([sweep.title, sweep.unit, f"{jump - 1:.0%}", f"{a} and {b}"])
        worst = max(worst, jump)
    table = report.table(["Sweep", "Unit of work", "Largest jump", "Between"], rows)
    if options.words:
        print(table)
    else:
        picture = f"![Nanoseconds for each unit of work, by size]({CHART})"
        report.publish("sizes", picture, report.setting(), table)
        report.PAGE.with_name(CHART).write_text(chart(results))
    if worst > LARGEST_JUMP:
        raise SystemExit("error: the time jumps by more than a quarter")


if __name__ == "__main__":
    main()
