"""Turns the products' results into their tables and their chart."""

from benchmarks import report
from benchmarks.gemm.suite import ONEDNN, OPENBLAS, OURS, PRODUCTS, TARGETS, XLA, Product, Results
from benchmarks.svg import BLUE, GREEN, GREY, ORANGE, PALE, box, picture, text

CHART = "products.svg"

COLOURS = {OURS: BLUE, OPENBLAS: ORANGE, ONEDNN: GREEN, XLA: GREY}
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


def table(title: str, results: Results) -> str:
    versions = "; ".join(f"{name} {version}" for name, version in results.versions.items())
    setting = (
        f"{results.processor}, with an f32 peak of {results.f32_peak:.1f} GFLOP/s. {versions}."
    )
    head = ["Product", OURS, "Of peak", *list(results.versions)[1:]]
    lines = report.table(head, [table_row(product, results) for product in PRODUCTS])
    return f"### {title}\n\n{report.paragraph(setting)}\n\n{lines}"


def panel(left: int, title: str, results: Results) -> list[str]:
    height = ROW * len(PRODUCTS)
    shapes = [text(left + PANEL / 2, TOP - 10, f"{title}: share of peak")]
    for percent in range(0, 101, 25):
        x = left + PANEL * percent / 100
        shapes += [box(x, TOP, 1, height, PALE), text(x, TOP + height + 16, f"{percent}%")]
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
    return picture(width, height, shapes)


def publish(all_results: dict[str, Results]) -> None:
    report.publish(
        "products",
        f"![Each contender's share of the peak, as in the tables below]({CHART})",
        *(table(TARGETS[target].title, results) for target, results in all_results.items()),
    )
    report.PAGE.with_name(CHART).write_text(chart(all_results))
