"""What the caller of `export` or `compile` asks to be done with a source."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from hlo2cpp._names import KeyPath

Names = str | Iterable[str]
# Arguments, by name or position.
Selection = str | int | Iterable[str | int]


@dataclass(frozen=True)
class Options:
    # Where frozen arrays go. Unless they become constants, they remain arguments of the module.
    weights: Literal["constants", "file", "memory"] = "constants"
    source_lines: bool = True
    freeze: Sequence[str | int] = ()
    donate: Sequence[str | int] = ()
    state: Sequence[str | int] = ()
    # Its name, if it is one of a library's several. Only some of those need have each argument.
    function: str = ""
    # The names that the tensors of PyTorch's have, by their `id`, which some function changes.
    changing_tensors: Mapping[int, Sequence[KeyPath]] = field(default_factory=dict)
    # As the user gave them. Only `compile` has bounds and sizes.
    dynamic_shapes: Any = None
    bounds: Mapping[str, int] = field(default_factory=dict)
    sizes: Mapping[str, int] = field(default_factory=dict)
    # Whether a function on several devices becomes what each of them runs.
    partitions: bool = False

    @property
    def keeps_own_sizes(self) -> bool:
        """Whether the variables of a source that has some outlast its examples."""
        is_implied = self.dynamic_shapes is None and bool(self.bounds or self.sizes)
        return is_implied or self.dynamic_shapes is True


def listed(selection: Selection) -> list[str | int]:
    return [selection] if isinstance(selection, str | int) else list(selection)


def merged(keywords: Mapping[str, Any], kwargs: Mapping[str, Any] | None) -> dict[str, Any]:
    """The examples that were given as keywords, and those whose names are taken by options."""
    return dict(**keywords, **(kwargs or {}))
