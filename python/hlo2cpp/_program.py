"""What every kind of source becomes: an HLO module, and how Python values map to its buffers."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from hlo2cpp._call import Flatten

Arrays = list[np.ndarray]

_PARAMETER = re.compile(r"^ *(?:ROOT )?%?(\S+?)(?:\.\d+)? = (?!token)\S+ parameter\((\d+)\)", re.M)


def _by_position(args: Sequence[Any], kwargs: Mapping[str, Any]) -> Sequence[Any]:
    if kwargs:
        raise TypeError(f"a module takes its arguments by position, unlike {', '.join(kwargs)}")
    return args


def _one_or_tuple(results: Arrays) -> Any:
    return results[0] if len(results) == 1 else tuple(results)


@dataclass(frozen=True)
class Program:
    hlo: str
    # The value of each parameter, or None where only its shape is known. Empty if none was given.
    examples: Sequence[np.ndarray | None] = ()
    # The values of the parameters that a caller does not pass, by position.
    weights: dict[int, np.ndarray] = field(default_factory=dict)
    # The framework's results for the examples, by name. None if it has nothing to run on.
    evaluate: Callable[[], dict[str, np.ndarray]] | None = None
    # From a caller's arguments to one value for each parameter but the weights.
    flatten: Flatten = _by_position
    # From one array for each result to what the caller gets.
    unflatten: Callable[[Arrays], Any] = _one_or_tuple

    def parameter_names(self) -> list[str]:
        """As the hlo2cpp program knows them. XLA may have respelled those that it was given."""
        found = _PARAMETER.findall(self.hlo, self.hlo.rindex("\nENTRY "))
        return [name for name, _ in sorted(found, key=lambda parameter: int(parameter[1]))]
