"""Tells the hlo2cpp program what only Python knows of a module: its nesting, and its state."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from hlo2cpp._names import KeyPath, words

_PARAMETER = re.compile(
    r"^ *(?:ROOT )?%?(?P<name>\S+?)(?:\.\d+)? = (?!token)\S+ parameter\((?P<number>\d+)\).*", re.M
)
_METADATA = re.compile(r', metadata=\{(?:[^"}]|"(?:\\.|[^"\\])*")*\}')


def nesting(path: KeyPath) -> str:
    """The attribute for an instruction that is at this place, which it spells as JAX would."""
    keys = ["_".join(words(str(key))) or "unnamed" for key in path]
    steps = "".join(f"[{key}]" if key.isdigit() else f".{key}" for key in keys[1:])
    return f', metadata={{op_name="{keys[0]}{steps}"}}'


def entry_span(hlo: str) -> tuple[int, int]:
    """From the entry's first line up to its closing brace. XLA may print others after it."""
    begin = hlo.rindex("\nENTRY ")
    return begin, hlo.index("\n}", begin) + 1


def parameter_names(hlo: str) -> list[str]:
    """As the hlo2cpp program knows them. XLA may have respelled those that it was given."""
    return [line["name"] for line in _parameters(hlo)]


def with_nesting(hlo: str, paths: Sequence[KeyPath]) -> str:
    lines = _parameters(hlo)
    return _replaced(
        hlo,
        {m: _METADATA.sub("", m[0]) + nesting(path) for m, path in zip(lines, paths, strict=True)},
    )


def with_state(hlo: str, initial: Mapping[int, np.ndarray | None]) -> str:
    """Marks the parameters at these positions. Each starts as its array, or as zeros."""
    lines, edits = _parameters(hlo), {}
    for position, array in initial.items():
        data = b"" if array is None else array.tobytes()
        digits = data.hex() if data.count(0) < len(data) else ""
        mark = f'frontend_attributes={{hlo2cpp_state="1:{digits}"'
        before, has_others, after = lines[position][0].partition("frontend_attributes={")
        edits[lines[position]] = f"{before}{mark},{after}" if has_others else f"{before}, {mark}}}"
    return _replaced(hlo, edits)


def _parameters(hlo: str) -> list[re.Match[str]]:
    """The lines of the entry's arrays, in the order of their numbers."""
    return sorted(_PARAMETER.finditer(hlo, *entry_span(hlo)), key=lambda line: int(line["number"]))


def _replaced(text: str, edits: Mapping[re.Match[str], str]) -> str:
    parts, done = [], 0
    for match in sorted(edits, key=re.Match.start):
        parts += [text[done : match.start()], edits[match]]
        done = match.end()
    return "".join([*parts, text[done:]])
