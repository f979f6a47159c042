"""Turns results into the tables and the chart of docs/performance.md."""

import textwrap
from pathlib import Path

from benchmarks.suite import ONEDNN, OPENBLAS, OURS, PRODUCTS, TARGETS, XLA, Product, Results

END = "<!-- to here -->"
CHART = "products.svg"

COLOURS = {OURS: "#0072b2", OPENBLAS: "#e69f00", ONEDNN: "#009e73", XLA: "#999999"}
# In pixels. A panel has a row for each product, and a row has a bar for each contender.
LABELS, PANEL, GAP, TOP, ROW, BAR = 175, 280, 40, 56, 28, 5


def table_row(product: Product, results: Results) -> list[str]:
    speeds = results.speeds[product.name]
    cells = [product.label, f"{speeds[OURS]:.1f}", f"{results.share_of_peak(product, OURS):.0%}"]
    for rival in list(results.versions)[1:]:
        if rival not in speeds:
            cells.append("")
            continue
        ratio = round(speeds[OURS] / speeds[rival], 2)
        emphasis = "**" if ratio < 1 else ""
        cells.append(f"{speeds[rival]:.1f} ({emphasis}{ratio:.2f}{emphasis})")
    return cells


def markdown(head: list[str], rows: list[list[str]]) -> str:
    rule = ["---"] + ["---:"] * (len(head) - 1)
    return "\n".join(f"| {' | '.join(row)} |" for row in [head, rule, *rows])


def table(title: str, results: Results) -> str:
    versions = "; ".join(f"{name} {version}" for name, version in results.versions.items())
    setting = (
        f"{results.processor}, with an f32 peak of {results.f32_peak:.1f} GFLOP/s. {versions}."
    )
    head = ["Product", OURS, "Of peak", *list(results.versions)[1:]]
    lines = markdown(head, [table_row(product, results) for product in PRODUCTS])
    return f"### {title}\n\n{textwrap.fill(setting, 100)}\n\n{lines}"


def text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}">{words}</text>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:g}" y="{y:g}" width="{width:.0f}" height="{height:g}" fill="{colour}"/>'


def panel(left: int, title: str, results: Results) -> list[str]:
    height = ROW * len(PRODUCTS)
    shapes = [text(left + PANEL / 2, TOP - 10, f"{title}: share of peak")]
    for percent in range(0, 101, 25):
        x = left + PANEL * percent / 100
        shapes += [box(x, TOP, 1, height, "#dddddd"), text(x, TOP + height + 16, f"{percent}%")]
    for row, product in enumerate(PRODUCTS):
        for i, name in enumerate(results.speeds[product.name]):
            width = PANEL * results.share_of_peak(product, name)
            shapes.append(box(left, TOP + ROW * row + BAR * (i + 1), width, BAR, COLOURS[name]))
    return shapes


def chart(all_results: dict[str, Results]) -> str:
    width, height = LABELS + (PANEL + GAP) * len(all_results), TOP + ROW * (len(PRODUCTS) + 1)
    shapes = []
    for i, (name, colour) in enumerate(COLOURS.items()):
        x = LABELS + 90 * i
        shapes += [box(x, 10, 10, 10, colour), text(x + 14, 19, name, "start")]
    for row, product in enumerate(PRODUCTS):
        shapes.append(text(LABELS - 8, TOP + ROW * row + 18, product.label, "end"))
    for i, (target, results) in enumerate(all_results.items()):
        shapes += panel(LABELS + (PANEL + GAP) * i, TARGETS[target].title, results)
    return svg(width, height, shapes)


def svg(width: int, height: int, shapes: list[str]) -> str:
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        ' font-family="sans-serif" font-size="12">'
    )
    return "\n".join([head, box(0, 0, width, height, "white"), *shapes, "</svg>\n"])


def replace_part(page: Path, benchmark: str, part: str) -> None:
    """Replaces what lies between a benchmark's marks."""
    begin = f"<!-- benchmarks.{benchmark} writes from here -->"
    before, _, rest = page.read_text().partition(begin)
    _, found, after = rest.partition(END)
    if not found:
        raise SystemExit(f"error: {page} lacks the marks {begin} and {END}")
    page.write_text("\n\n".join([before + begin, part, END + after]))


def rewrite(page: Path, all_results: dict[str, Results]) -> None:
    """Replaces the tables of products, and the chart beside the page."""
    parts = [
        f"![Each contender's share of the peak, as in the tables below]({CHART})",
        *(table(TARGETS[target].title, results) for target, results in all_results.items()),
    ]
    replace_part(page, "products", "\n\n".join(parts))
    page.with_name(CHART).write_text(chart(all_results))
