"""Sums up the tables of docs/performance.md in the README's sentence and plot. It times nothing."""

import math
import re
import statistics
from typing import NamedTuple

from benchmarks import report, svg

README = report.ROOT / "README.md"
CHART = report.ROOT / "docs/speedups.svg"
LABELS, WIDTH, MARGIN, TOP, ROW = 240, 480, 25, 30, 38  # In pixels.


class Suite(NamedTuple):
    programs: str
    rival: str
    speedups: list[float]

    @property
    def mean(self) -> float:
        return statistics.geometric_mean(self.speedups)


def speedups(benchmark: str) -> list[float]:
    """The table's last row is their mean."""
    return [float(row["Speedup, 1 thread"]) for row in report.published_rows(benchmark)[:-1]]


def derivatives() -> list[float]:
    return [float(row["Speedup, dense"]) for row in report.published_rows("derivatives")[:-1]]


def square_products() -> list[float]:
    return [
        min(map(float, re.findall(r"\(\**([\d.]+)", row["OpenBLAS"] + row["oneDNN"])))
        for row in report.published_rows("products")
        if row["Product"].endswith("square")
    ]


def decoding() -> list[float]:
    """Each row of ours is followed by those of its rivals."""
    fields: list[list[float]] = []
    for row in report.published_rows("language_models"):
        if row["Contender"].startswith("hlo2cpp"):
            fields.append([])
        fields[-1].append(float(row["Decoding, tokens/s"]))
    return [ours / max(theirs) for ours, *theirs in fields]


def suites() -> list[Suite]:
    """Those whose benchmarks have been run."""
    every = [
        Suite("JAX programs", "XLA:CPU", speedups("modules")),
        Suite("PyTorch networks", "ONNX Runtime or OpenVINO", speedups("networks")),
        Suite("language-model decoders", "llama.cpp", decoding()),
        Suite("Jacobians and Hessians", "CasADi's C", derivatives()),
        Suite("square matrix products", "OpenBLAS or oneDNN", square_products()),
    ]
    return [suite for suite in every if suite.speedups]


def summary() -> str:
    *claims, last = (
        f"{suite.mean:.2f} times that of {suite.rival} on {len(suite.speedups)} {suite.programs}"
        for suite in suites()
    )
    sentence = (
        f"On one core, the generated code's speed is {', '.join(claims)}, and {last}. Those are"
        " geometric means, over the faster rival where there are two."
    )
    picture = f"![The speedup of each program]({CHART.relative_to(report.ROOT)})"
    return f"{report.paragraph(sentence)}\n\n{picture}"


def chart() -> str:
    rows = suites()
    octaves = [math.log2(speedup) for suite in rows for speedup in suite.speedups]
    low, high = math.floor(min(octaves)), math.ceil(max(octaves))

    def x(speedup: float) -> int:
        return round(LABELS + WIDTH * (math.log2(speedup) - low) / (high - low))

    height = ROW * len(rows)
    title = "Speedup on one core: a dot for each program, and a bar for their mean"
    shapes = [svg.text(LABELS + WIDTH / 2, TOP - 12, title)]
    for tick in (2**octave for octave in range(low, high + 1)):
        shapes.append(svg.box(x(tick), TOP, 1, height, "black" if tick == 1 else svg.PALE))
        shapes.append(svg.text(x(tick), TOP + height + 16, f"{tick:g}&#215;"))
    for i, suite in enumerate(rows):
        y = TOP + ROW * (i + 0.5)
        shapes += [
            svg.text(LABELS - 12, y - 3, f"{len(suite.speedups)} {suite.programs}", "end"),
            svg.text(LABELS - 12, y + 11, f"over {suite.rival}", "end"),
            *(svg.dot(x(speedup), y, svg.BLUE) for speedup in suite.speedups),
            svg.box(x(suite.mean) - 1, y - 12, 3, 24, svg.ORANGE),
        ]
    return svg.picture(LABELS + WIDTH + MARGIN, TOP + height + MARGIN, shapes)


if __name__ == "__main__":
    report.publish("headline", summary(), page=README)
    CHART.write_text(chart())
