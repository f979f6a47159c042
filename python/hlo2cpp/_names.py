"""Makes the names of a module's arguments and results from their places in pytrees."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

# The keys, attributes and indices that lead to a leaf. An argument's begins with its own name.
KeyPath = tuple[str | int, ...]


def key_path(keys: Iterable[Any]) -> KeyPath:
    """From the objects with which JAX and PyTorch each describe a path."""
    return tuple(
        key.idx if hasattr(key, "idx") else str(getattr(key, "name", getattr(key, "key", key)))
        for key in keys
    )


def words(text: str) -> list[str]:
    """What the hlo2cpp program compares names by. Beyond ASCII, each character is a word."""
    found = re.findall(r"[A-Za-z0-9]+|[^\0-\x7f]", text)
    return [word if word.isascii() else f"u{ord(word):04x}" for word in found]


def spell(path: KeyPath) -> str:
    return ".".join(map(str, path))


def identifiers(paths: Iterable[str]) -> list[str]:
    """Distinct names with the words of each path: `layers.0.w` is `layers_0_w`.

    Paths with the same words all take numbers, or the bare name would fit the array of each.
    """
    stems = list(map(_joined, paths))
    uses, taken = Counter(stems), set(stems)
    names = []
    for stem in stems:
        name, number = stem, 0
        while uses[stem] > 1 and name in taken:
            number += 1
            name = f"{stem}_{number}"
        taken.add(name)
        names.append(name)
    return names


def result_names(paths: Sequence[KeyPath], state: Sequence[str] = ()) -> list[str]:
    """Empty if positions alone tell them apart. The names of `state` follow, unchanged."""
    if not state and all(isinstance(key, int) for path in paths for key in path):
        return []
    stems = [spell(path) for path in paths]
    stems = [
        f"result.{stem}"
        if not stem or _joined(stem)[0].isdigit() or _joined(stem) in state
        else stem
        for stem in stems
    ]
    return [*identifiers([*stems, *state])[: len(stems)], *state]


def positional_result_names(count: int) -> list[str]:
    """What the hlo2cpp program calls results that have no names."""
    return ["result"] if count == 1 else [f"result[{i}]" for i in range(count)]


def _joined(path: str) -> str:
    return "_".join(words(path)) or "unnamed"
