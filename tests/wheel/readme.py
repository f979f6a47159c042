"""The README's first example."""

import re
from pathlib import Path

from tests.cmake.project import snippets

ROOT = Path(__file__).resolve().parents[2]
OUTPUT = "0.381 0.482 0.498\n"


def snippet(language: str, containing: str = "") -> str:
    blocks = re.findall(rf"```{language}\n(.*?)```", (ROOT / "README.md").read_text(), re.S)
    return next(block for block in blocks if containing in block)


def write_example(folder: Path) -> None:
    (folder / "CMakeLists.txt").write_text(snippets("A first project")[0])
    (folder / "policy.py").write_text(snippet("python"))
    (folder / "app.cc").write_text(snippet("cpp"))
