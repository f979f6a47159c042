"""Writes each benchmark's part of a page, which lies between two marks, and reads it back."""

import platform
import re
import textwrap
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "docs/performance.md"
BEGIN, END = "<!-- benchmarks.{} writes from here -->", "<!-- to here -->"


def processor() -> str:
    fields = dict(re.findall(r"^(.+?)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE))
    if "model name" not in fields:
        return platform.machine()
    return f"{fields['model name']} (family {fields['cpu family']}, model {fields['model']})"


def paragraph(words: str) -> str:
    return textwrap.fill(words, 100, break_on_hyphens=False)


def setting(*versions: str) -> str:
    return paragraph("; ".join([processor(), *versions]) + ".")


def duration(seconds: float) -> str:
    return f"{seconds * 1e6:.0f} µs" if seconds < 1e-3 else f"{seconds * 1e3:.2f} ms"


def table(head: list[str], rows: list[list[str]]) -> str:
    rule = ["---"] + ["---:"] * (len(head) - 1)
    return "\n".join(f"| {' | '.join(row)} |" for row in [head, rule, *rows])


def split_at_marks(page: Path, benchmark: str) -> tuple[str, str, str]:
    """What lies before the benchmark's part, the part, and what lies after."""
    begin = BEGIN.format(benchmark)
    before, _, rest = page.read_text().partition(begin)
    part, found, after = rest.partition(END)
    if not found:
        raise SystemExit(f"error: {page} lacks the marks {begin} and {END}")
    return before + begin, part.strip(), END + after


def publish(benchmark: str, *paragraphs: str, page: Path = PAGE) -> None:
    print(*paragraphs, sep="\n\n")
    before, _, after = split_at_marks(page, benchmark)
    page.write_text("\n\n".join([before, *paragraphs, after]))


def published_rows(benchmark: str) -> list[dict[str, str]]:
    """The cells of the benchmark's first table, by their headings."""
    _, part, _ = split_at_marks(PAGE, benchmark)
    lines = next((each for each in part.split("\n\n") if each.startswith("|")), "").splitlines()
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]
    return [dict(zip(rows[0], row, strict=True)) for row in rows[2:]]
